import numpy as np
import pytest
from sklearn import datasets

from cluster_gui import cluster
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.workspace.examples import generate
from tests.algorithms.center_cases import watch_example
from tests.support import benchmark, blobs


@pytest.mark.parametrize(
    ("name", "k"),
    [
        ("s1", 15),
        ("s3", 15),
        ("hepta", 7),
        ("unbalance", 8),
        ("d31", 31),
        ("iris", 3),
        ("fifteen_blobs", 15),
        ("unequal_blobs", 5),
    ],
)
def test_benchmarks(name, k):
    assert estimate_k(benchmark(name)[0]) == k


def test_standardized_wine():
    points, _ = benchmark("wine")
    assert estimate_k((points - points.mean(axis=0)) / points.std(axis=0)) == 3


def test_the_ten_point_example():
    assert estimate_k(watch_example("ten points, nearest neighbor")[0].data.points) == 3


@pytest.mark.parametrize(("rows", "columns", "k"), [(300, 1, 3), (30, 4, 5), (50_000, 5, 40), (400, 200, 6)])
@pytest.mark.parametrize("unit", [1.0, 1e-9])
def test_separate_blobs_in_any_units(rows, columns, k, unit):
    assert estimate_k(blobs(rows, columns, k, seed=3)[0] * unit) == k


@pytest.mark.parametrize("columns", [1, 2, 8])
@pytest.mark.parametrize("seed", range(3))
def test_data_without_clusters_gets_few(columns, seed):
    assert estimate_k(np.random.default_rng(seed).normal(size=(2000, columns))) <= 5


@pytest.mark.parametrize("distinct", range(1, 8))
@pytest.mark.parametrize("copies", [1, 2, 10])
def test_never_more_than_the_distinct_points(distinct, copies):
    assert 1 <= estimate_k(np.repeat(blobs(distinct)[0], copies, axis=0)) <= distinct


@pytest.mark.parametrize("shape", ["moons", "rings", "spirals", "streaks", "noise"])
@pytest.mark.parametrize("rows", [200, 600, 5000])
def test_shapes_are_not_tiled(shape, rows):
    x, y, *_ = generate(shape, rows).columns
    assert estimate_k(np.column_stack([x.values, y.values])) <= 6


@pytest.mark.parametrize("name", ["aggregation", "chainlink", "target", "wine", "linked_rings"])
def test_benchmarks_that_are_not_round_get_a_handful(name):
    assert 2 <= estimate_k(benchmark(name)[0]) <= 7


def test_many_clusters_on_a_line_are_told_by_their_valleys():
    line = np.arange(2000) % 25 * 8 + np.random.default_rng(0).normal(size=2000)
    assert estimate_k(line[:, None]) == 25


@pytest.mark.parametrize(("shape", "count"), [("moons", 2), ("rings", 2), ("spirals", 2), ("blobs", 4)])
def test_single_linkage_counts_by_its_own_tree(shape, count):
    sizes = cluster(generate(shape, 600), "agglomerative", linkage="single").sizes
    assert np.count_nonzero(sizes > 100) == count
    assert len(sizes) == count


@pytest.mark.parametrize("name", ["nearest_neighbor", "one_pass"])
@pytest.mark.parametrize("shape", ["moons", "spirals", "streaks", "noise"])
def test_estimated_thresholds_do_not_tile_shapes(name, shape):
    assert cluster(generate(shape, 600), name).cluster_count <= 8


def test_handwritten_digits_get_about_ten():
    assert 8 <= estimate_k(datasets.load_digits().data) <= 14


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("columns", "spread"), [(30, 5), (200, 9)])
def test_overlapping_groups_in_many_columns(seed, columns, spread):
    points, _ = datasets.make_blobs(400, columns, centers=6, cluster_std=spread, random_state=seed)
    assert estimate_k(points) == 6

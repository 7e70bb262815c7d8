import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.driver import run
from tests.support import benchmark, blobs, groups, shared_file, watch

LINE = [0, 1, 2, 3, 10, 11, 12, 30]
ON_LINE = {"kernel": "cutoff", "cutoff": 1.5}


def transcription(points, cutoff, kernel, k, metric):
    distances = cdist(points, points, metric)
    near = distances <= cutoff * (1 + 1e-9)
    weights = np.exp(-((distances / cutoff) ** 2)) if kernel == "gaussian" else near * 1.0
    np.fill_diagonal(weights, 0)
    density = np.sort(weights).sum(axis=1)
    order = np.argsort(-density, kind="stable")
    delta, parent = distances.max(axis=1), np.full(len(points), -1)
    for rank, point in enumerate(order[1:], 1):
        denser = np.sort(order[:rank])
        parent[point] = denser[distances[point, denser].argmin()]
        delta[point] = distances[point, parent[point]]
    labels = np.full(len(points), -1)
    labels[np.argsort(-density * delta, kind="stable")[:k]] = range(k)
    for point in order:
        labels[point] = labels[point] if labels[point] >= 0 else labels[parent[point]]
    spanning = np.where(near & (labels[:, None] != labels), (density[:, None] + density) / 2, 0).max(axis=1)
    halo = density < [spanning[labels == label].max() for label in labels]
    return density, delta, labels, halo


@pytest.mark.parametrize("kernel", ["gaussian", "cutoff"])
@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_a_transcription_of_the_paper(seed, kernel):
    random = np.random.default_rng(seed)
    columns = [1, 2, 3, 12][seed % 4]
    points, _ = blobs(random.choice([40, 700]), columns, count=4, seed=seed, spread=4)
    points = np.round(points) if seed % 3 == 0 else points
    points[0] += 60
    metric = random.choice(["euclidean", "chebyshev"])
    settings = {"cutoff": 1.0 + columns, "kernel": kernel, "k": 4, "metric": metric}
    density, delta, labels, halo = transcription(points, **settings)
    result = cluster(points, "density_peaks", **settings)
    np.testing.assert_allclose(result.model.density, density, rtol=1e-8, atol=1e-30)
    np.testing.assert_allclose(result.model.delta, delta)
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_array_equal(cluster(points, "density_peaks", halo=True, **settings).labels < 0, halo)


def test_reproduces_the_published_script_on_aggregation():
    points, _ = benchmark("aggregation")
    _, clusters, cores = np.loadtxt(shared_file("oracles/density_peaks_aggregation.txt"), dtype=int).T
    for halo, expected in (False, clusters), (True, cores):
        labels = cluster(points, "density_peaks", cutoff=1.735655, k=7, halo=halo).labels
        assert sorted(groups(labels)) == sorted(groups(expected - 1))


@pytest.mark.parametrize("name", ["spiral", "three_arms"])
def test_recovers_the_spirals(name):
    points, classes = benchmark(name)
    assert adjusted_rand_score(classes, cluster(points, "density_peaks", k=3).labels) == 1


@pytest.mark.parametrize(("rows", "count"), [(40, 3), (600, 9), (20_000, 25)])
def test_finds_the_number_of_plain_blobs(rows, count):
    centers = [[10 * (index % 5), 10 * (index // 5)] for index in range(count)]
    assert (
        cluster(make_blobs(rows, centers=centers, random_state=0)[0], "density_peaks").cluster_count == count
    )


def test_a_few_repeated_values_are_the_clusters():
    assert cluster(np.repeat([0, 1, 5], 50_000), "density_peaks").sizes.tolist() == [50_000] * 3


def test_mirrored_points_tie_and_the_lower_row_is_the_denser():
    result = cluster([0.1, 0.2, 0.3, 0.4], "density_peaks", cutoff=0.15, k=1)
    assert result.model.parent.tolist() == [1, -1, 1, 2]


def test_the_box_picks_centers_and_far_sparse_points_are_noise():
    result = cluster(LINE, "density_peaks", min_density=1, min_delta=5, **ON_LINE)
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1, 1, -1]
    assert result.centers.tolist() == [[1], [11]]
    assert result.charts[0].corner == (1, 5)
    empty = cluster(LINE, "density_peaks", min_density=9, halo=True, **ON_LINE)
    assert (empty.noise_count, len(empty.notes)) == (8, 1)


def test_k_and_the_box_replace_each_other_and_reuse_the_graph():
    by_k = cluster(blobs(400, seed=3)[0], "density_peaks", k=3)
    [chart] = by_k.charts
    boxed = by_k.algorithm.with_values(**dict(zip(chart.parameters, chart.corner, strict=True)))
    assert boxed.k is None
    assert boxed.with_values(k=2).min_delta is None
    by_box = run(boxed, by_k.data, previous=by_k)
    assert by_box.unfinished is by_k.unfinished
    np.testing.assert_array_equal(by_box.centers, by_k.centers)
    with pytest.raises(UserError, match="not both"):
        cluster(LINE, "density_peaks", k=2, min_delta=1)


def test_a_cluster_that_is_all_halo_is_dropped():
    result = cluster([0, 0.1, 0.2, 0.3, 1.25], "density_peaks", kernel="cutoff", cutoff=1, k=2, halo=True)
    assert result.labels.tolist() == [0, 0, 0, 0, -1]
    assert len(result.centers) == 1
    assert "all halo" in result.notes[0]


def test_the_replay_shows_every_figure():
    result, scenes = watch("density_peaks", Dataset.of(np.c_[LINE]), k=2, **ON_LINE)
    captions = [str(scene.caption) for scene in scenes]
    assert captions[1] == "Other points within dc = 1.5: x1, x3. So ρ(x2) = 2."
    assert captions[8] == "x2 is the densest point, so δ is its greatest distance to any point: 29."
    assert captions[16].endswith("x2 (2 × 29 = 58), x6 (2 × 9 = 18).")
    assert scenes[16].table.values[:, 1].tolist() == [1, 29, 1, 1, 1, 9, 1, 18]
    assert captions[18] == "x3 has ρ = 2 and δ = 1. It follows x2, its nearest denser point, into cluster 1."
    np.testing.assert_array_equal(scenes[-1].labels, result.labels)


def test_a_wide_cutoff_counts_whole_leaves_rightly():
    points = np.round(blobs(2000, spread=4)[0], 1)
    density = cluster(points, "density_peaks", kernel="cutoff", cutoff=12.345, k=2).model.density
    np.testing.assert_array_equal(density, (cdist(points, points) <= 12.345).sum(axis=1) - 1)

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from tests.support import benchmark, blobs, shared_file


def test_the_estimated_radius_suits_the_benchmarks():
    scores = []
    for path in shared_file("benchmarks").glob("*.csv"):
        points, classes = benchmark(path.stem)
        scores.append(
            adjusted_rand_score(classes[classes > 0], cluster(points, "dbscan").labels[classes > 0])
        )
    assert np.mean(scores) >= 0.65


def noisy_blobs():
    points, classes = make_blobs(
        6000, 50, cluster_std=np.linspace(1, 4, 8), centers=8, center_box=(0, 100), random_state=0
    )
    points[:300], classes[:300] = np.random.default_rng(0).uniform(0, 100, (300, 50)), -1
    return points, classes


SHAPES = {
    "moons": make_moons(300, noise=0.06, random_state=2),
    "rings": make_circles(400, noise=0.04, factor=0.5, random_state=2),
    "more rows than the sample": make_moons(30_000, noise=0.06, random_state=4),
    "fifty columns": blobs(500, 50, 5, seed=1, spread=6),
    "rounded": (np.round(blobs(20_000, seed=1)[0]), blobs(20_000, seed=1)[1]),
    "one cluster a billion times tighter": (
        np.vstack([blobs(100, count=1)[0] * 1e-9, blobs(200, count=1)[0] + 50]),
        np.repeat([0, 1], [100, 200]),
    ),
    "unequal spreads among noise, in many columns": noisy_blobs(),
    "piles and an outlier": (np.repeat([0, 1, 500], [20, 20, 1]), np.repeat([0, 1, 2], [20, 20, 1])),
}


@pytest.mark.parametrize(("points", "classes"), SHAPES.values(), ids=SHAPES)
def test_the_estimated_radius_separates_plain_shapes(points, classes):
    assert adjusted_rand_score(classes, cluster(points, "dbscan").labels) > 0.95


@pytest.mark.parametrize("min_samples", [1, 2, 20, 500])
def test_the_radius_follows_min_samples(min_samples):
    points, classes = make_blobs(12_000, centers=[[0, 0], [9, 0], [4, 8]], random_state=0)
    assert adjusted_rand_score(classes, cluster(points, "dbscan", min_samples=min_samples).labels) > 0.95


def test_an_even_scatter_is_not_broken_up():
    assert cluster(np.random.default_rng(0).random((1500, 2)), "dbscan").cluster_count == 1

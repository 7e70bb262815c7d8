"""With nothing set but k, each method avoids its best known trap, on given tables and on fresh draws."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster

CASES = json.loads((Path(__file__).parents[1] / "data" / "first_clicks.json").read_text("utf-8"))
HALVES = np.repeat([0, 1], 60)


def repeated_rows(random):
    rows = np.append(np.arange(120), np.repeat(random.choice(60, 3, replace=False), 12))
    return (random.normal(size=(120, 2)) + 10 * HALVES[:, None])[rows], HALVES[rows]


def parallel_streaks(random):
    along, across = random.normal(0, 7, 120), random.normal(4 * HALVES, 0.4)
    return np.column_stack([along + across, along - across]) / 2**0.5, HALVES


def rare_flag(random):
    return np.column_stack(
        [random.normal(3 * HALVES[:, None], 1, (120, 2)), random.random(120) < 0.12]
    ), HALVES


def tied_answers(random):
    return random.normal(2 + 2 * HALVES[:, None], 0.8, (120, 4)).round().clip(1, 5), HALVES


def two_pairs_of_pieces(random):
    places = np.repeat([0, 12, 100, 112], random.integers(15, 35, 4))
    return random.normal(np.outer(places, [1, 0]), 0.4), places > 50


def moons(random):
    return datasets.make_moons(400, noise=0.05, random_state=random.integers(1000))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_given_tables(case):
    points = np.loadtxt(case["table"].splitlines()[1:], delimiter=",")
    known = np.zeros(len(points), int)
    for group, rows in enumerate(case["near_groups"]):
        known[np.array(rows) - 1] = group
    labels = cluster(points, case["algorithm"], **case["parameters"]).labels
    assert adjusted_rand_score(known, labels) >= case["adjusted_rand"]


@pytest.mark.parametrize(
    ("draw", "algorithm", "parameters", "least"),
    [
        (repeated_rows, "hdbscan", {}, 0.9),
        (parallel_streaks, "gaussian_mixture", {"k": 2}, 0.9),
        (rare_flag, "gaussian_mixture", {"k": 2}, 0.75),
        (tied_answers, "gaussian_mixture", {"k": 2}, 0.75),
        (two_pairs_of_pieces, "spectral", {"k": 2}, 1),
        (moons, "density_peaks", {}, 0.9),
    ],
)
def test_fresh_draws(draw, algorithm, parameters, least):
    draws = [draw(np.random.default_rng(seed)) for seed in range(20)]
    scores = [
        adjusted_rand_score(known, cluster(points, algorithm, **parameters).labels) for points, known in draws
    ]
    assert np.count_nonzero(np.array(scores) >= least) >= 19, np.round(scores, 2)


def test_a_far_stray_piece_is_no_cluster():
    points = np.concatenate([np.arange(30), 50 + np.arange(30), 500 + np.arange(4)])
    assert cluster(points, "spectral", k=2, n_neighbors=3).sizes.tolist() == [30, 34]


def test_medoids_from_samples_are_the_best_of_their_clusters():
    points, _ = datasets.make_blobs(6000, 12, centers=8, random_state=0)
    result = cluster(points, "kmedoids", k=8)
    clusters = [points[result.labels == label] for label in range(8)]
    least = sum(cdist(each, each).sum(axis=1).min() for each in clusters)
    assert result.model.total_distance == pytest.approx(least, rel=1e-3)


def test_dbscan_does_not_lump_a_real_table():
    assert cluster(datasets.load_wine().data, "dbscan", scale="zscore").cluster_count > 1


def test_fresh_draws_of_skewed_amounts_after_a_logarithm():
    known = np.repeat([0, 1, 2], 30)
    for seed in range(20):
        amounts = np.random.default_rng(seed).lognormal(np.log([[20, 2], [250, 16], [6000, 130]])[known], 0.4)
        amounts[-1] = 90_000, 2500
        labels = cluster(amounts, "kmeans", k=3, transform="log", scale="zscore").labels
        assert adjusted_rand_score(known, labels) >= 0.95

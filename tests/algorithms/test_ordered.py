from itertools import combinations

import numpy as np
import pytest

from cluster_gui import cluster
from cluster_gui.workspace.replay import record


def loss(points, cuts):
    return sum(part.var(axis=0).sum() * len(part) for part in np.split(points, cuts))


@pytest.mark.parametrize("seed", range(5))
def test_the_partition_is_the_best_of_all(seed):
    points, k = np.random.default_rng(seed).normal(size=(10, 2)), seed + 1
    best = min(combinations(range(1, 10), k - 1), key=lambda cuts: loss(points, cuts))
    result = cluster(points, "ordered", k=k)
    assert tuple(np.flatnonzero(np.diff(result.labels)) + 1) == best
    assert result.model.loss == pytest.approx(loss(points, best))


def test_a_level_that_returns_is_a_new_segment():
    series = np.repeat([0, 5, 0, 9], [30, 50, 20, 40]) + np.random.default_rng(0).normal(0, 0.7, 140)
    assert cluster(series, "ordered").sizes.tolist() == [30, 50, 20, 40]


def test_the_replay_tables_diameters_and_losses():
    scenes = record(cluster([1, 3, 8, 10], "ordered", k=2))
    assert scenes[0].table.values[3].tolist() == pytest.approx([53, 26, 2, 0])
    assert str(scenes[4].caption).endswith("L(4, 2) = L(2, 1) + D(3, 4) = 2 + 2 = 4.")


@pytest.mark.parametrize("drifts", [False, True])
def test_skipped_runs_of_starts_never_hold_the_best(drifts):
    values = np.random.default_rng(0).normal(size=900)
    values = values.cumsum() if drifts else values
    sums, squares = (np.append(0, each.cumsum()) for each in (values, values**2))
    lengths = np.arange(901) - np.arange(901)[:, None]
    diameters = squares - squares[:, None] - (sums - sums[:, None]) ** 2 / lengths.clip(1)
    diameters[lengths < 1] = np.inf
    losses = diameters[0]
    for k in range(2, 9):
        losses = (losses[:, None] + diameters).min(axis=0)
        assert cluster(values[:, None], "ordered", k=k).model.loss == pytest.approx(losses[-1], rel=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_many_stages_are_counted_but_a_drift_is_not_tiled(seed):
    noise = np.random.default_rng(seed).normal(size=360)
    assert cluster(np.repeat([0, 5, 1] * 4, 30) + noise / 4, "ordered").cluster_count == 12
    assert cluster(np.arange(360) + noise, "ordered").cluster_count <= 5

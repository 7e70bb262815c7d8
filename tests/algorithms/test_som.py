import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from cluster_gui import cluster
from cluster_gui.workspace.replay import record
from tests.support import blobs, groups


def test_the_net_follows_kohonens_rule_and_its_units_wards():
    points = blobs(40, 3, spread=4)[0]
    result = cluster(points, "som", rows=3, cols=4, epochs=5, k=4, seed=7)
    weights, random = record(result)[0].marks[1].positions.copy(), np.random.default_rng(7)
    random.integers(40, size=12)  # The start took these.
    places = np.argwhere(np.ones((3, 4)))
    for step, point in enumerate(points[np.concatenate([random.permutation(40) for _ in range(5)])]):
        rate, width = 0.5 * 0.04 ** (step / 200), 2 * 0.25 ** (step / 200)
        gaps = np.square(places - places[np.square(weights - point).sum(axis=1).argmin()]).sum(axis=1)
        weights += rate * np.exp(-gaps / (2 * width**2))[:, None] * (point - weights)
    np.testing.assert_allclose(result.model.units, weights, atol=1e-8)
    used, nearest = np.unique(
        np.square(points[:, None] - weights).sum(axis=2).argmin(axis=1), return_inverse=True
    )
    expected = fcluster(linkage(weights[used], "ward"), 4, "maxclust")[nearest] - 1
    assert sorted(groups(result.labels)) == sorted(groups(expected))


def test_a_chain_sorts_numbers_and_its_u_matrix_peaks_at_their_gap():
    numbers = np.append(np.linspace(0, 1, 30), np.linspace(9, 10, 30))
    result = cluster(numbers, "som", rows=1, cols=9, k=2)
    assert len(set(np.sign(np.diff(result.model.units[:, 0])))) == 1
    assert result.charts[0].gaps.argmax() == 4

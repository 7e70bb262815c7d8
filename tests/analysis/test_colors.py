import numpy as np
import pytest

from cluster_gui import cluster
from cluster_gui.analysis.colors import appearances, color_of
from cluster_gui.analysis.naming import match_slots


@pytest.mark.parametrize("seed", range(3))
def test_clusters_side_by_side_have_unlike_colors(seed):
    places = np.random.default_rng(seed).permutation(np.argwhere(np.ones((5, 5)))).astype(float)
    result = cluster(np.repeat(places, 3, axis=0), "kmeans", centers=places)
    slots = match_slots(result, {}, None)
    assert (slots[:7].tolist(), len(set(slots))) == (list(range(7)), 25)
    looks = appearances(np.array([*map(color_of, slots)]))[0]
    for one, other in np.argwhere(np.linalg.norm(places[:, None] - places, axis=2) == 1):
        assert np.linalg.norm(looks[one] - looks[other]) > 0.11

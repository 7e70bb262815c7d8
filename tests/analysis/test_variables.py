import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from cluster_gui import UserError
from cluster_gui.analysis.variables import cluster_variables
from cluster_gui.data.dataset import Dataset


@pytest.fixture
def points():
    """Features 1, 3 and 5 follow one factor, 5 inversely; 2 and 4 follow another; 6 is constant."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(200, 2))[:, [0, 1, 0, 1, 0]] * [1, 1, 1, 1, -1]
    return np.column_stack([factors + random.normal(size=(200, 5)) * [0.4, 0.4, 0.05, 0.4, 0.4], [0.1] * 200])


def test_opposite_features_are_alike(points):
    found = cluster_variables(Dataset.of(points * [1e-9, 1, 1e6, 1, 1, 1] + [0, 1.7e9, 0, 0, 0, 0]))
    assert found.features == ("V1", "V2", "V3", "V4", "V5")
    np.testing.assert_allclose(found.correlations, np.corrcoef(points[:, :5].T), atol=1e-6)
    assert found.groups(found.natural_height).tolist() == [0, 1, 0, 1, 0]
    assert found.representative(np.array([0, 2, 4])) == 2


def test_signed_distances_give_scipys_tree(points):
    found = cluster_variables(Dataset.of(points), "complete", signed=True)
    np.testing.assert_allclose(found.tree, linkage(pdist(points[:, :5].T, "correlation"), "complete"))


def test_one_varying_feature_is_refused(points):
    with pytest.raises(UserError, match="two features"):
        cluster_variables(Dataset.of(points[:, 4:]))

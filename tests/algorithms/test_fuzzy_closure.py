import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import UserError, cluster
from cluster_gui.files.reading import read_text
from cluster_gui.workspace.replay import record

SIMILARITIES = {
    "distance": lambda points: 1 - cdist(points, points) / cdist(points, points).max(),
    "correlation": np.corrcoef,
    "cosine": lambda points: 1 - cdist(points, points, "cosine"),
    "max_min": lambda points: cdist(
        points, points, lambda a, b: np.minimum(a, b).sum() / np.maximum(a, b).sum()
    ),
}


@pytest.mark.parametrize("rows", [12, 70])
@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_each_level_cuts_warshalls_closure(similarity, rows):
    points = np.random.default_rng(rows).random((rows, 5))
    closure = SIMILARITIES[similarity](points)
    for via in range(rows):
        closure = np.maximum(closure, np.minimum(closure[:, [via]], closure[via]))
    for level in np.quantile(closure, [0.1, 0.5, 0.8], method="nearest"):
        result = cluster(points, "fuzzy_closure", similarity=similarity, level=level)
        np.testing.assert_array_equal(result.labels[:, None] == result.labels, closure >= level - 1e-12)
    if rows == 12:
        last = next(scene for scene in record(result) if "is transitive" in str(scene.caption))
        np.testing.assert_allclose(last.table.values, closure, atol=1e-12)


def test_the_replay_names_the_way_between_two_rows():
    table = read_text("name,A,B,C\nA,1,0.8,0.2\nB,0.8,1,0.6\nC,0.2,0.6,1\n")
    scene = record(cluster(table, "fuzzy_closure", level=0.7))[1]
    assert str(scene.caption) == "1 pair rises. By way of B, r(A, C) goes from 0.2 to min(0.8, 0.6) = 0.6."


def test_max_min_refuses_negative_values():
    with pytest.raises(UserError, match="x2 has one"):
        cluster([[1, 2], [3, -1], [2, 2]], "fuzzy_closure", similarity="max_min")

import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

from cluster_gui import read_table, suggest
from cluster_gui.gui.pages.card import thumbnail
from cluster_gui.workspace.alternatives import Alternative
from cluster_gui.workspace.document import Document, View

POINTS, RINGS = make_circles(400, noise=0.04, factor=0.5, random_state=1)


@pytest.fixture
def newcomer(user):
    user.workspace.history.amend(Document())
    return user


@pytest.fixture
def table_of(tmp_path):
    def written(points):
        path = tmp_path / f"{len(points)}.csv"
        np.savetxt(path, points, delimiter=",", header="x,y", comments="")
        return path

    return written


def test_a_table_opens_on_the_first_suggestion_in_one_step_with_nothing_to_save(newcomer, table_of):
    workspace, panel = newcomer.workspace, newcomer.bench.algorithm
    newcomer.open(path := table_of(POINTS))
    assert adjusted_rand_score(RINGS, workspace.clustering.result.labels) == 1
    assert workspace.document.algorithm == suggest(read_table(path), scale="auto")[0].algorithm
    assert panel.picker.currentData() == workspace.document.algorithm.id()
    assert panel.summary.text().startswith("Suggested: 2 clusters with clear gaps")
    assert not workspace.keeper.unsaved
    newcomer.press("undo")
    assert not workspace.table.columns
    assert not workspace.history.can_undo
    newcomer.press("redo")
    assert adjusted_rand_score(RINGS, workspace.clustering.result.labels) == 1


def test_a_picked_algorithm_stays_for_the_next_table(newcomer, table_of):
    newcomer.open(table_of(POINTS))
    newcomer.use("agglomerative")
    assert not newcomer.bench.algorithm.summary.text().startswith("Suggested")
    newcomer.open(table_of(POINTS[:300]))
    assert newcomer.workspace.document.algorithm.id() == "agglomerative"


def test_an_exercise_gets_k_means_even_after_a_suggestion(newcomer, table_of):
    newcomer.open(table_of(POINTS))
    newcomer.open(table_of(POINTS[:50]))
    assert newcomer.workspace.document.algorithm == Document().algorithm


def test_equal_points_get_k_means(newcomer, table_of):
    newcomer.open(table_of(np.full((60, 2), 1.5)))
    assert newcomer.workspace.clustering.result.cluster_count == 1


def test_a_value_set_during_the_search_is_not_overruled(newcomer, table_of):
    workspace = newcomer.workspace
    workspace.open(workspace.document.opening(read_table(table_of(POINTS))))
    workspace.set_values({"k": 5})
    newcomer.wait()
    assert (workspace.document.algorithm.id(), workspace.clustering.result.cluster_count) == ("kmeans", 5)


def test_a_thumbnail_keeps_a_ring_round(user, table_of):
    user.open(table_of(POINTS))
    document = user.workspace.document
    alternative = Alternative(document, user.workspace.clustering)
    width, height = np.ptp(POINTS, axis=0)
    assert thumbnail(alternative, document, View()).aspect == pytest.approx(width / height)


def test_another_preparation_is_suggested_anew_until_a_method_is_picked(newcomer, table_of):
    workspace, panel = newcomer.workspace, newcomer.bench.algorithm
    newcomer.open(path := table_of(POINTS * [1, 50]))
    first = workspace.document
    for scale in ("none", "minmax"):
        workspace.set_preparation(scale=scale)
        newcomer.wait()
        assert workspace.document.algorithm == suggest(read_table(path), scale=scale)[0].algorithm
        assert panel.summary.text().startswith("Suggested")
    newcomer.press("undo")
    newcomer.press("undo")
    assert workspace.clustering.document is first
    newcomer.use("agglomerative")
    workspace.set_preparation(scale="none")
    newcomer.wait()
    assert workspace.clustering.result.algorithm.id() == "agglomerative"


def test_a_cut_that_is_moved_keeps_the_strays_as_noise(newcomer, table_of):
    workspace = newcomer.workspace
    newcomer.open(table_of(np.vstack([POINTS, [[3, 3], [-3, 4], [5, 0]]])))
    newcomer.use("agglomerative")
    for values in ({"linkage": "single", "k": None}, {"k": 3}):
        workspace.set_values(values)
        newcomer.wait()
    result = workspace.clustering.result
    assert result.cluster_count == 3
    assert result.noise_count >= 3

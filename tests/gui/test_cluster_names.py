"""A name stays with the points that it was given to."""

from dataclasses import replace

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.workspace.alternatives import gallery_alternative
from cluster_gui.workspace.edits import add_rows, move_rows, remove_rows
from tests.gui.test_window import IRIS

PLACES = [0, 100, 210, 330, 460]


def five_groups(user, former_ks=()):
    """Of four rows each, named after their places."""
    user.paste(str([[place + step, step % 2] for place in PLACES for step in range(4)]))
    user.choose(user.bench.data.scale, "none")
    for k in (*former_ks, 5):
        user.set("k", k)
    for group, place in enumerate(PLACES):
        name(user, 4 * group, f"at {place}")
    return names(user)


def name(user, row, text):
    model = user.bench.clusters.list.model()
    model.setData(model.index(int(user.workspace.clustering.row_labels[row]), 0), text)
    user.wait()


def names(user):
    clustering = user.workspace.clustering
    return [clustering.name(cluster) for cluster in clustering.row_labels]


def edit(user, change, *arguments):
    user.workspace.edit_table(lambda document: change(document.table, *arguments))
    user.wait()


def test_names_return_with_their_clusters(user):
    given = five_groups(user)
    user.press("shuffle")
    user.set("k", 1)
    user.press("undo")
    assert names(user) == given


def test_names_return_after_another_table(user):
    given = five_groups(user)
    for _ in range(3):
        user.press("shuffle")
    user.open(IRIS)
    user.press("undo")
    assert names(user) == given


def test_a_new_cluster_does_not_inherit_an_erased_ones_name(user):
    given = five_groups(user)
    x, y = (column.name for column in user.workspace.document.table.columns)
    user.workspace.set_runs_on_change(False)
    edit(user, remove_rows, np.arange(4))
    edit(user, add_rows, {x: np.arange(900.0, 904), y: np.zeros(4)})
    user.press("run")
    assert names(user)[:16] == given[4:] and names(user)[-1].startswith("Cluster")


def test_a_name_moves_with_its_points(user):
    given = five_groups(user)
    edit(user, move_rows, np.arange(4), {user.workspace.document.table.columns[0].name: 900.0})
    edit(user, remove_rows, np.array([19]))
    assert names(user) == given[:19]


def test_names_survive_a_deletion_where_the_first_columns_repeat(user):
    rows = [f"{step % 2},{step // 2},{place + step}" for place in PLACES for step in range(4)]
    user.paste("\n".join(["a,b,c", *rows]))
    user.workspace.change(user.workspace.document.with_preparation(scale="none").with_values(k=5))
    user.wait()
    name(user, 8, "middle")
    edit(user, remove_rows, np.arange(4))
    assert [row for row, text in enumerate(names(user)) if text == "middle"] == [4, 5, 6, 7]


def test_a_name_follows_one_of_many_clusters(user):
    user.paste(str([[10 * row, 0] for row in range(90)]))
    user.use("one_pass", threshold=1)
    name(user, 80, "ours")
    user.press("shuffle")
    assert names(user).index("ours") == 80


def test_names_of_a_reopened_project_return(user, name_file):
    given, path = five_groups(user), name_file("named.cluster")
    user.press("save")
    user.open(next(path.parent.glob("named*")))
    user.press("shuffle")
    user.set("k", 1)
    user.set("k", 5)
    assert names(user) == given


def test_names_are_redone_on_the_same_clusters(user):
    given = five_groups(user, former_ks=(1, 2, 3, 4))
    while user.workspace.document.algorithm.k != 1:
        user.workspace.undo()
    user.wait()
    while user.workspace.document.algorithm.k != 5:
        user.workspace.redo()
    user.wait()
    while user.workspace.history.can_redo:
        user.press("redo")
    assert names(user) == given


def test_a_card_made_before_the_naming_keeps_names_in_place(user):
    five_groups(user)
    document = user.workspace.document
    unnamed = replace(document, names={})
    alternative = gallery_alternative(replace(unnamed, algorithm=find_algorithm("agglomerative")(k=5)), None)
    alternative = replace(
        alternative,
        clustering=replace(alternative.clustering, slots=np.roll(alternative.clustering.slots, 1)),
    )
    user.bench.suggestions.adopt(alternative)
    assert names(user)[::4] == [f"at {place}" for place in PLACES]


def test_names_of_a_project_saved_without_a_result_return(user, name_file):
    given, path = five_groups(user, former_ks=(1, 2, 3, 4)), name_file("named.cluster")
    user.workspace.set_runs_on_change(False)
    edit(user, remove_rows, np.array([0]))
    user.press("shuffle")
    user.press("save")
    user.open(next(path.parent.glob("named*")))
    assert names(user) == given[1:]


def test_a_name_takes_one_line_again_when_the_panel_is_widened(user):
    five_groups(user)
    name(user, 0, "Mid-market seekers of good deals")
    listed, line = user.bench.clusters.list, int(user.workspace.clustering.row_labels[0])
    plain = listed.rowHeight((line + 1) % 5)
    assert listed.rowHeight(line) > plain
    user.bench.setSizes([276, 600, 490])
    user.wait()
    assert listed.rowHeight(line) == plain

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster, read_table
from cluster_gui.core.table import Role
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import add_rows, move_rows
from cluster_gui.workspace.examples import example_groups, generate
from cluster_gui.workspace.history import History
from cluster_gui.workspace.replay import record
from tests.support import blobs

EXAMPLES = [example for group in example_groups().values() for example in group]


def test_history_drops_old_tables_beyond_its_budget_but_not_shared_ones():
    document = Document(generate("blobs", 1000))
    history = History(document, byte_budget=20_000)
    for k in range(1, 6):
        history.push(history.current.with_values(k=k))
    for _ in range(5):
        history.undo()
    assert history.current is document
    for _ in range(5):
        history.push(history.current.with_table(move_rows(history.current.table, np.array([0]), {"x": 1})))
    steps = 0
    while history.can_undo:
        history.undo()
        steps += 1
    assert steps == 2


def test_given_centers_and_k_never_contradict():
    document = Document().with_values(k=3).with_values(centers=[[0, 0], [1, 1]])
    assert document.algorithm.k is None
    assert document.with_values(k=4).algorithm.centers is None


def test_added_rows_leave_other_cells_empty(tmp_path):
    (tmp_path / "t.csv").write_text("id,city,a,b,class\n007,Rome,1,2,old\n008,Oslo,3,4,old\n", "utf-8")
    table = add_rows(read_table(tmp_path / "t.csv"), {"a": np.array([5.0]), "b": np.array([6.0])}, "new")
    assert [column.cell(2) for column in table.columns] == ["", "", "5", "6", "new"]
    assert table.columns[0].cell(0) == "007"


def test_a_name_follows_its_cluster():
    first = cluster_document(Document(generate("blobs", 200)).with_values(k=4))
    named = first.naming({int(first.row_labels[0]): "ours"})
    again = cluster_document(named.with_preparation(row_order=3).with_values(seed=9), first)
    assert again.name(again.row_labels[0]) == "ours"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: str(example.name))
def test_examples_do_what_their_names_say(example):
    document = example.load()
    result = cluster_document(document).result
    assert result.cluster_count > 1
    if (verdict := str(example.name).split()[-1]) in ("wins", "fails"):
        [known] = document.table.having(Role.CLASS)
        agreement = adjusted_rand_score(known.numbers, result.labels)
        assert agreement > 0.95 if verdict == "wins" else agreement < 0.6


def test_a_replay_keeps_to_its_budget_and_ends_on_the_result():
    result = cluster(blobs(20_000)[0], "one_pass", threshold=8)
    full, thinned = record(result), record(result, byte_budget=500_000)
    assert sum(scene.labels.nbytes for scene in thinned.steps) <= 500_000
    assert 10 < len(thinned) < len(full) / 4
    np.testing.assert_array_equal(thinned[3].labels, full[3 * thinned.stride].labels)
    np.testing.assert_array_equal(thinned[-1].labels, result.labels)
    assert (full[0].labels != full[-2].labels).any()

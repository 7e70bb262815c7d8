from dataclasses import replace

import numpy as np

from cluster_gui.files.memory import as_table
from cluster_gui.workspace import runs as module
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import remove_rows
from cluster_gui.workspace.runs import Runs, run_name
from tests.support import blobs

DOCUMENT = Document(as_table(blobs(40)[0]))


def names_after(*documents, gesture=None):
    runs = Runs()
    for document in documents:
        runs.record(cluster_document(document), gesture)
    listed = runs.of(documents[-1])
    return [run_name(run, listed) for run in listed]


def test_a_drag_a_repeat_and_an_edit_of_the_points_add_no_run():
    assert names_after(*(DOCUMENT.with_values(k=k) for k in (2, 3, 4)), gesture=object()) == [
        "k-means, k = 4"
    ]
    assert names_after(DOCUMENT, DOCUMENT.with_values(k=3)) == ["k-means, k = 3"]
    assert names_after(DOCUMENT, DOCUMENT.with_table(remove_rows(DOCUMENT.table, np.array([39])))) == [
        "k-means, k = 3"
    ]


def test_names_say_what_differs():
    three = DOCUMENT.with_values(k=3)
    assert names_after(three, three.with_preparation(scale="zscore").with_values(seed=4)) == [
        "k-means, Seed 4, z-score, k = 3",
        "k-means, k = 3",
    ]


def test_what_sets_a_run_apart_comes_first_as_a_narrow_list_cuts_off_the_rest():
    first = DOCUMENT.with_values(k=3, seed=4)
    scaled = first.with_preparation(scale="zscore")
    names = names_after(first, scaled, scaled.with_preparation(row_order=1))
    assert [name.split(", ")[1] for name in names] == ["order 1", "z-score", "Seed 4"]


def test_another_table_starts_afresh_and_memory_is_bounded(monkeypatch):
    assert len(names_after(DOCUMENT.with_values(k=2), replace(DOCUMENT, lineage=object()))) == 1
    monkeypatch.setattr(module, "BYTE_BUDGET", 1)
    assert len(names_after(*(DOCUMENT.with_values(k=k) for k in range(1, 6)))) == 2

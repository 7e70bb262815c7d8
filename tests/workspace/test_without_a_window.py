"""The workspace on its own, with a queue in place of an event loop."""

import os
import queue
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.workspace import live_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.edits import remove_rows
from cluster_gui.workspace.examples import generate
from cluster_gui.workspace.jobs import any_busy
from cluster_gui.workspace.keeping import FileChanged, read_work, write_work
from cluster_gui.workspace.project.contents import load_project, save_project
from cluster_gui.workspace.recovery import orphans
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class Owner:
    """The thread that owns a workspace. Its clock moves only when a test lets time pass."""

    def __init__(self):
        self._due, self._later = queue.SimpleQueue(), []

    def post(self, call, seconds):
        (self._later.append if seconds else self._due.put)(call)

    def settle(self):
        while any_busy() or not self._due.empty():
            self._due.get(timeout=180)()

    def pass_time(self):
        waiting, self._later = self._later, []
        for call in waiting:
            call()
        self.settle()


@pytest.fixture
def owner():
    return Owner()


@pytest.fixture
def workspace(owner, tmp_path):
    made = Workspace(owner.post, tmp_path / "recovery")
    made.open(Document(generate("blobs", 60)).with_values(k=4))
    owner.settle()
    yield made
    made.shut_down()


def erase(workspace, *rows):
    workspace.edit_table(lambda document: remove_rows(document.table, np.array(rows)))


def save(workspace, path, known=None):
    stamp = write_work(workspace.project, path, known)
    workspace.keeper.note_saved(workspace.project, path, stamp)
    return stamp


def test_it_needs_no_qt():
    program = "import sys, cluster_gui.workspace.workspace; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_result_is_never_stale(workspace, owner):
    seen = []
    stop = workspace.observe(Topic.RESULT, lambda: seen.append(workspace.clustering.result.cluster_count))
    for k in (2, 3, 5):
        workspace.set_values({"k": k})
        assert workspace.clustering is None
    owner.settle()
    stop()
    workspace.undo()
    owner.settle()
    assert seen == [5] and workspace.clustering.result.cluster_count == 3


def test_without_running_on_change_it_waits_for_run(workspace, owner):
    workspace.set_runs_on_change(False)
    workspace.set_values({"k": 2})
    assert not workspace.runner.busy and "Press Run" in str(workspace.problem)
    workspace.run()
    owner.settle()
    assert workspace.clustering.result.cluster_count == 2


def test_a_use_of_the_result_waits_for_its_run_but_for_no_other(workspace, owner):
    used = []
    for k in (2, 3):
        workspace.set_values({"k": k})
        workspace.with_result(lambda clustering, k=k: used.append((k, clustering.result.cluster_count)))
    owner.settle()
    assert used == [(3, 3)]


def test_the_selection_follows_its_rows_through_erasing_and_undo(workspace):
    workspace.select(np.array([10, 20]))
    erase(workspace, 0, 1, 20)
    assert workspace.selection.tolist() == [8]
    workspace.undo()
    assert workspace.selection.tolist() == [10, 20]
    workspace.open(Document(generate("moons", 60)))
    assert not len(workspace.selection)


def test_settings_are_remembered_while_their_units_hold(workspace):
    workspace.choose_algorithm("dbscan")
    workspace.set_values({"eps": 120, "min_samples": 7})
    workspace.choose_algorithm("kmeans")
    assert workspace.document.algorithm.k == 4
    workspace.choose_algorithm("dbscan")
    assert workspace.document.algorithm.eps == 120
    workspace.choose_algorithm("kmeans")
    workspace.change(workspace.document.with_preparation(scale="zscore"))
    workspace.choose_algorithm("dbscan")
    assert (workspace.document.algorithm.eps, workspace.document.algorithm.min_samples) == (None, 7)


def test_the_replay_plays_to_the_result(workspace, owner):
    player = workspace.player
    player.toggle()
    for step in range(len(player.replay) - 1):
        assert player.step == step and player.playing and workspace.scene
        owner.pass_time()
    assert not player.playing and workspace.scene is None


def test_steps_taken_while_the_replay_is_recorded_add_up(workspace, owner):
    player = workspace.player
    player.load(workspace.clustering, may_record=False)
    player.go(0)
    player.move(1)
    assert player.waiting
    owner.settle()
    assert player.step == 1


def test_running_out_of_memory_is_a_plain_refusal(workspace, owner, monkeypatch):
    monkeypatch.setattr(live_document, "cluster_document", lambda *_: np.empty(2**59))
    workspace.run()
    owner.settle()
    assert "not enough memory" in workspace.problem


def test_unsaved_work_has_a_recovery_copy_until_it_is_saved(workspace, owner, tmp_path):
    erase(workspace, 3)
    owner.settle()
    owner.pass_time()
    [copy] = workspace.keeper.folder.glob("*/*.cgproj")
    assert len(load_project(copy).document.table) == 59 and orphans(workspace.keeper.folder) == []
    save(workspace, tmp_path / "a.cgproj")
    assert not workspace.keeper.unsaved and not copy.exists()


def test_a_file_that_was_only_touched_or_removed_is_saved_again(workspace, tmp_path):
    stamp = save(workspace, path := tmp_path / "a.cgproj")
    os.utime(path, (1e9, 1e9))
    stamp = save(workspace, path, stamp)
    path.unlink()
    assert save(workspace, path, stamp) == read_work(path)[1].stamp


def test_a_change_that_keeps_the_files_time_is_noticed(workspace, tmp_path):
    stamp = save(workspace, path := tmp_path / "a.cgproj")
    before = path.stat()
    other = replace(workspace.project, view=View(x="y", y="x"))
    save_project(other, path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(FileChanged):
        save(workspace, path, stamp)


@pytest.mark.parametrize("known", [True, False])
def test_a_change_while_the_project_is_written_is_not_replaced(workspace, tmp_path, known):
    stamp = save(workspace, path := tmp_path / "a.cgproj")
    meddling = Monitor(lambda _: path.write_bytes(b"saved by another window"))
    with pytest.raises(FileChanged), monitored(meddling):
        save(workspace, path, stamp if known else None)
    assert path.read_bytes() == b"saved by another window" and list(tmp_path.glob("*.cgproj")) == [path]

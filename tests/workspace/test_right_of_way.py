from queue import SimpleQueue
from threading import Event

import pytest

from cluster_gui.core.progress import checkpoint
from cluster_gui.workspace import right_of_way
from cluster_gui.workspace.jobs import Worker
from cluster_gui.workspace.right_of_way import RightOfWay


@pytest.fixture
def mail(monkeypatch):
    """What is posted to an owner who is too busy to look."""
    calls = SimpleQueue()
    monkeypatch.setattr(right_of_way, "_PATIENCE_SECONDS", 0.0)
    monkeypatch.setattr(Worker, "give_way", RightOfWay(lambda call, _: calls.put(call)).give)
    return calls


def start_a_job():
    ended = Event()
    Worker(lambda *_: None).start(lambda: (checkpoint(), ended.set()), print)
    return ended


def test_a_job_pauses_until_its_busy_owner_answers(mail, monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_PAUSE_SECONDS", 60.0)
    ended = start_a_job()
    answer = mail.get(timeout=10)
    assert not ended.wait(0.05)
    answer()
    assert ended.wait(10)


def test_a_job_goes_on_without_an_owner_who_never_answers(mail):
    assert start_a_job().wait(10)
    assert mail.qsize() == 1

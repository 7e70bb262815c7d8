import errno
import os
import stat
import subprocess
import sys
import time

import psutil
import pytest

from cluster_gui.core.errors import Cancelled, UserError
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.files.saving import replacing, same_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "结果.csv"
    path.write_bytes(b"old")
    return path


def untouched(path):
    return list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


def test_the_file_changes_only_at_the_end(old):
    with replacing(old) as temporary:
        temporary.write_bytes(b"new")
        assert (temporary.suffix, old.read_bytes()) == (".csv", b"old")
    assert list(old.parent.iterdir()) == [old] and old.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("number", "message"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "open"), (errno.EIO, "reports")]
)
def test_a_failed_write_names_its_cause_and_keeps_the_old_file(old, number, message):
    with pytest.raises(UserError, match=message), replacing(old) as temporary:
        temporary.write_bytes(b"ne")
        raise OSError(number, os.strerror(number))
    assert untouched(old)


def test_a_cancelled_write_keeps_the_old_file(old):
    with pytest.raises(Cancelled), monitored(Monitor(cancelled=True)), replacing(old) as temporary:
        temporary.write_bytes(b"new")
    assert untouched(old)


def test_a_read_only_file_is_kept(old):
    old.chmod(stat.S_IREAD)
    with pytest.raises(UserError, match="read-only"), replacing(old):
        pass
    assert untouched(old)


def test_a_folder_or_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match="name of a folder"), replacing(tmp_path):
        pass
    with pytest.raises(UserError, match="does not exist"), replacing(tmp_path / "absent" / "a.csv"):
        pass


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with replacing(link) as temporary:
        temporary.write_bytes(b"new")
    assert link.is_symlink() and old.read_bytes() == b"new" and stat.S_IMODE(old.stat().st_mode) == 0o600
    assert same_file(link, old)


def test_other_spellings_are_the_same_file(old):
    assert same_file(old, old.parent / ".." / old.parent.name / old.name)
    assert same_file(old.with_name("new"), old.parent / "." / "new")
    assert not same_file(old, old.with_name("new"))


WRITER = """
import pathlib, sys
from cluster_gui.files.saving import replacing
with replacing(pathlib.Path(sys.argv[1])) as temporary:
    print(flush=True)
    sys.stdin.read()
"""


def test_the_next_save_removes_what_a_killed_one_left_but_nothing_else(old):
    def save():
        with replacing(old) as temporary:
            temporary.write_bytes(b"new")
        return set(old.parent.iterdir())

    kept = {old, old.with_name(".~cluster-gui-notes.csv"), old.with_name(".~lock.a.csv#")}
    elsewhere = old.with_name(".~cluster-gui-00000000-999999999-00000000.csv")
    for path in {*kept, elsewhere}:
        path.touch()
    command = [sys.executable, "-c", WRITER, old.with_name("other.csv")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        (partial,) = save() - kept - {elsewhere}
        psutil.Process(pid := int(partial.name.split("-")[3])).kill()  # On Windows, a child of the launcher.
    while psutil.pid_exists(pid):
        time.sleep(0.01)
    assert save() == {*kept, elsewhere}
    for path in {*kept, elsewhere}:
        os.utime(path, (0, 0))
    assert save() == kept

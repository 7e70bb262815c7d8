import importlib
import os
import pkgutil
import subprocess
import sys

import psutil
import pytest

from cluster_gui.core.resources import PACKAGE
from cluster_gui.kernels import precompiled
from cluster_gui.kernels.cache import cache_folder
from cluster_gui.kernels.jit import HAS_OWN_DISPATCHER, Kernel
from cluster_gui.workspace import rehearsal, warmup

pytestmark = pytest.mark.skipif(not HAS_OWN_DISPATCHER, reason="plain njit has no warm-up")


def all_kernels():
    modules = [
        importlib.import_module(module.name)
        for package in warmup._PACKAGES_WITH_KERNELS
        for module in pkgutil.walk_packages([str(PACKAGE / package)], f"cluster_gui.{package}.")
    ]
    return {value for module in modules for value in vars(module).values() if isinstance(value, Kernel)}


def with_callees(kernel):
    function = kernel.__wrapped__
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    callees = [each for each in named if isinstance(each, Kernel) and each is not kernel]
    return {kernel}.union(*map(with_callees, callees))


def unrehearsed_kernels():
    rehearsal.rehearse()
    kernels = all_kernels()
    compiled = set().union(*(with_callees(kernel) for kernel in kernels if kernel.dispatcher.signatures))
    return sorted(f"{kernel.__module__}.{kernel.__name__}" for kernel in kernels - compiled)


def python(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code], cwd=PACKAGE.parent, stdout=subprocess.PIPE, text=True, **options
    )


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "缓存"))
    cache_folder.cache_clear()
    yield tmp_path / "缓存"
    cache_folder.cache_clear()


def test_the_rehearsal_calls_every_kernel():
    """In a process of its own, where no other test has called any."""
    check = python("from tests.workspace.test_warmup import *; print(*unrehearsed_kernels())")
    assert check.communicate()[0].split() == []
    assert check.returncode == 0


def test_a_finished_warm_up_is_not_repeated(empty_cache, monkeypatch):
    monkeypatch.setattr(rehearsal, "rehearse", lambda: None)
    warmup.warm_up()
    assert warmup.start_warm_up() is None


def test_precompiled_kernels_need_no_warm_up(empty_cache, monkeypatch):
    monkeypatch.setattr(rehearsal, "rehearse", lambda: None)
    warmup.warm_up()
    elsewhere = empty_cache.rename(empty_cache.with_name("安装"))
    assert not warmup.is_warm()
    monkeypatch.setattr(precompiled, "PRECOMPILED", elsewhere)
    assert warmup.is_warm()


def test_nothing_starts_without_a_folder_to_keep_it_in(empty_cache):
    empty_cache.write_bytes(b"")
    assert warmup.start_warm_up() is None


def test_the_warm_up_ends_with_its_window_and_stays_due(empty_cache):
    code = "from cluster_gui.workspace.warmup import *; print(start_warm_up().pid, flush=True); input()"
    window = python(code, stdin=subprocess.PIPE, env=os.environ)
    compiler = psutil.Process(int(window.stdout.readline()))
    window.communicate("\n")
    while not psutil.wait_procs([compiler], 0.1)[0] and compiler.status() != psutil.STATUS_ZOMBIE:
        pass
    assert not list(empty_cache.glob("*/complete-*"))


def test_a_warm_up_counts_only_for_its_processor(empty_cache, monkeypatch):
    monkeypatch.setattr(rehearsal, "rehearse", lambda: None)
    warmup.warm_up()
    code = "from cluster_gui.workspace.warmup import is_warm; print(is_warm())"
    checks = [python(code, env=os.environ | other) for other in ({}, {"NUMBA_CPU_NAME": "generic"})]
    assert [check.communicate()[0].strip() for check in checks] == ["True", "False"]


def test_an_upgrade_of_bytecode_alone_is_warmed_up_again(tmp_path, monkeypatch):
    (tmp_path / "kernels" / "__pycache__").mkdir(parents=True)
    monkeypatch.setattr(warmup, "PACKAGE", tmp_path)
    digests = []
    for name, content in [("a.pyc", b"old"), ("a.pyc", b"new"), ("__pycache__/b.pyc", b"any")]:
        (tmp_path / "kernels" / name).write_bytes(content)
        digests.append(warmup._source_digest.__wrapped__())
    assert digests[0] != digests[1] == digests[2]


def test_preloading_waits_for_a_finished_warm_up(empty_cache, monkeypatch):
    """Or it would compile in the window's own process."""
    loads = []
    monkeypatch.setattr(rehearsal, "rehearse", lambda: None)
    monkeypatch.setattr(rehearsal, "rehearse_opening", lambda: loads.append(warmup.is_warm()))
    warmup.preload()
    warmup.warm_up()
    warmup.preload()
    assert loads == [True]

import os
import sys
from types import ModuleType

import numpy as np
import pytest

from cluster_gui.kernels import cache, precompiled
from cluster_gui.kernels.jit import HAS_OWN_DISPATCHER, inline_kernel, kernel, summing_kernel

pytestmark = pytest.mark.skipif(not HAS_OWN_DISPATCHER, reason="this numba runs on plain njit")


def doubled(values):
    return np.full(1, 2 * values[0])


def forget():
    cache.cache_folder.cache_clear()


def was_loaded():
    """Calls the kernel as a new process would."""
    fresh = kernel(doubled)
    assert fresh(np.array([1.5])).tolist() == [3.0]
    return bool(fresh.dispatcher._cache_hits)


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "缓存"))
    forget()
    yield tmp_path / "缓存"
    forget()


def test_a_kernel_is_compiled_once():
    assert [was_loaded(), was_loaded()] == [False, True]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:500] + bytes(99) + data[599:]]
)
def test_a_damaged_file_is_replaced(root, damage):
    was_loaded()
    [file] = root.glob("*/doubled-*")
    file.write_bytes(damage(file.read_bytes()))
    assert [was_loaded(), was_loaded()] == [False, True]


def test_kernels_run_where_nothing_can_be_written(root):
    root.write_bytes(b"")
    assert [was_loaded(), was_loaded()] == [False, False]


@pytest.mark.parametrize("whole", [True, False])
def test_a_precompiled_kernel_is_only_read_and_a_damaged_one_is_compiled_for_the_user(
    root, monkeypatch, whole
):
    was_loaded()
    monkeypatch.setattr(precompiled, "PRECOMPILED", root.rename(root.with_name("安装")))
    forget()
    [file] = precompiled.PRECOMPILED.glob("*/doubled-*")
    if not whole:
        file.write_bytes(b"")
    os.utime(file, (1e9, 1e9))
    assert [was_loaded(), was_loaded()] == [whole, True]
    assert file.stat().st_mtime == 1e9
    assert bool(list(root.glob("*/doubled-*"))) != whole


@pytest.mark.parametrize(
    ("lacking", "level"),
    [("avx512f", "x86-64-v3"), ("avx2", "x86-64-v2"), ("bmi2", "x86-64-v2"), ("avx sse4.2", "generic")],
)
def test_the_level_is_the_best_that_the_processor_can_run(lacking, level):
    names = "avx avx2 avx512f bmi bmi2 f16c fma lzcnt movbe popcnt sse4.2"
    assert precompiled.best_level({name: name not in lacking.split() for name in names.split()}) == level


MODULE = """
from typing import NamedTuple
from cluster_gui.kernels.jit import kernel

MESSAGE = "Too few rows."
STEP = 1.0

class Pair(NamedTuple):
    low: float
    high: float

@kernel
def callee(value):
    return value + STEP

@kernel
def caller(pair):
    'What it does.'
    return 10 * callee(pair.low)
"""


@pytest.mark.parametrize(
    ("old", "new", "answer", "loaded"),
    [
        ("Too few rows.", "Add rows.", 20, True),
        ("What it does.", "What it is.", 20, True),
        ("STEP = 1.0", "\n\n# A comment.\nSTEP = 1.0", 20, True),
        ("STEP = 1.0", "STEP = 2.0", 30, False),
        ("value + STEP", "value - STEP", 0, False),
        ("10 * ", "100 * ", 200, False),
        ("low: float\n    high", "high: float\n    low", 60, False),
    ],
)
def test_only_an_edit_that_reaches_a_kernel_compiles_it_again(monkeypatch, old, new, answer, loaded):
    def call(source):
        monkeypatch.setitem(sys.modules, "edited", module := ModuleType("edited"))
        exec(source, vars(module))
        return module.caller(module.Pair(1.0, 5.0)), bool(module.caller.dispatcher._cache_hits)

    assert call(MODULE) == (20, False)
    assert call(MODULE.replace(old, new)) == (answer, loaded)


def test_only_our_own_long_unused_kernels_are_removed(root):
    was_loaded()
    [used] = root.glob("*/doubled-*")
    stale = cache.cache_folder() / "gone.kernel"
    old, recent = (root / f"compiled-{letter * 16}" / "a.kernel" for letter in "ab")
    foreign = root / "compiled-notes" / "a.kernel"
    for file in (stale, old, recent, foreign):
        file.parent.mkdir(exist_ok=True)
        file.touch()
    for file in (used, stale, old, foreign):
        os.utime(file, (1e9, 1e9))
    was_loaded()
    cache.remove_unused_kernels()
    assert set(root.glob("*/*")) == {used, recent, foreign}
    assert not old.parent.exists()


@inline_kernel
def plus(value, step):
    return value + step


def test_constant_arguments_share_one_compilation(root):
    assert kernel(lambda value: plus(value, 1) * plus(value, 2))(3) == 20
    assert len(list(root.glob("*/plus-*"))) == 1


@inline_kernel
def rounded(value, large):
    return (value + large) - large


def test_a_helper_is_strict_in_a_strict_kernel_whichever_was_compiled_first():
    def loose(value, large):
        return rounded(value, large)

    def strict(value, large):
        return rounded(value, large)

    assert summing_kernel(loose)(0.25, 1e17) == 0.25
    assert kernel(strict)(0.25, 1e17) == 0.0
    assert rounded(0.25, 1e17) == 0.0

"""A numba dispatcher that compiles less, and its cache. This is the only user of numba's private API.

Numba's own cache is discarded by any edit of a kernel's file, misses edits to a callee in another file,
fails on a damaged file or a full disk, and lets two processes give one file name to two signatures.
"""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

import numpy as np
from numba import types
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.targetconfig import ConfigStack

from cluster_gui.kernels import instructions, lanes
from cluster_gui.kernels.cache import cache_folder, digest
from cluster_gui.kernels.precompiled import kernel_folders, target_precompiled_level


class LeanDispatcher(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self.declared_options = dict(options)
        self._cache = _KernelCache(function, self.declared_options)
        self._copies: dict[str, LeanDispatcher] = {}

    @classmethod
    def of(cls, function: Callable[..., Any], options: dict[str, Any], *, allocates: bool) -> Self:
        return cls(function, options | {"nopython": True, "no_cfunc_wrapper": True, "_nrt": allocates})

    @property
    def _numba_type_(self) -> Any:
        """What other kernels call: a copy without the entry from Python, which is slow to compile.

        The copy counts references only if its caller does, and an inlined one has its caller's arithmetic.
        """
        options = self.targetoptions | {"no_cpython_wrapper": True}
        if (caller := ConfigStack.top_or_none()) is not None:
            options["_nrt"] &= caller.nrt
            if options["forceinline"]:
                options["fastmath"] = (
                    dict.fromkeys(sorted(caller.fastmath.flags), True) if caller.fastmath else False
                )
        key = repr(options)
        if key not in self._copies:
            self._copies[key] = LeanDispatcher(self.py_func, options)
        return types.Dispatcher(self._copies[key])

    def get_call_template(self, arguments: Any, keywords: dict[str, Any]) -> Any:
        """Numba's choice of a signature, but not a new one for each constant that another kernel passes."""
        plain = {name: types.unliteral(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(map(types.unliteral, arguments)), plain)


class _KernelCache:
    """What numba asks of a cache. Each signature is one file, which appears whole or not at all."""

    def __init__(self, function: Callable[..., Any], options: object) -> None:
        self._function, self._options = function, options

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._file_name(signature)
        for folder in kernel_folders():
            try:
                stored = zlib.decompress((folder / name).read_bytes())  # Verifies a checksum.
            except (OSError, zlib.error):
                continue
            with suppress(OSError):
                os.utime(cache_folder() / name)
            # Loading needs only the memory manager. The rest of the compiler is slow to import.
            rtsys.initialize(context)
            return CompileResult._rebuild(context, *pickle.loads(stored))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        path = cache_folder() / self._file_name(signature)
        draft = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            draft.write_bytes(zlib.compress(dumps(compiled._reduce()), 1))
            draft.replace(path)

    def _file_name(self, signature: Any) -> str:
        key = digest(fingerprint(self._function), self._options, _essence(signature), processor())
        return f"{self._function.__name__}-{key}.kernel"


def processor() -> object:
    """What kernels are compiled for: this machine's processor, or the one that NUMBA_CPU_NAME names."""
    target_precompiled_level()
    return cpu_target.target_context.codegen().magic_tuple()


@cache
def fingerprint(function: FunctionType) -> str:
    """A digest of a kernel's code and of all that it reaches: other kernels, constants and named tuples."""

    def described(code: CodeType) -> object:
        constants = [
            described(each) if isinstance(each, CodeType) else _essence(each)
            for each in code.co_consts
            if not isinstance(each, str) or each != function.__doc__
        ]
        reached = [_essence(function.__globals__.get(name)) for name in code.co_names]
        return code.co_code, code.co_names, code.co_varnames, constants, reached

    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    given = _essence((function.__defaults__, enclosed))
    return digest(function.__module__, function.__qualname__, described(function.__code__), given)


def _essence(value: object) -> object:
    """What the compiler takes from a value, in a form that prints alike in every process."""
    match value:
        case object(dispatcher=LeanDispatcher() as callee):
            return fingerprint(callee.py_func), callee.declared_options
        case types.BaseNamedTuple():
            return _essence((value.instance_class, value.types))
        case type():
            return value.__module__, value.__qualname__, getattr(value, "_fields", ())
        case FunctionType(__module__=lanes.__name__):
            return value.__name__, _instructions_digest()
        case ModuleType() | FunctionType():
            return value.__name__
        case np.ndarray():
            return value.dtype.str, value.tolist()
        case frozenset():
            return sorted(map(repr, value))
        case tuple() | list():
            return _essence(type(value)), list(map(_essence, value))
    return repr(value)


@cache
def _instructions_digest() -> str:
    return digest(Path(instructions.__file__).read_bytes())

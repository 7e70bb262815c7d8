"""The decorators that compile kernels: without the GIL, and cached on disk."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

from cluster_gui.kernels.cache import NUMBA_VERSION, cache_folder
from cluster_gui.kernels.precompiled import target_precompiled_level

Function = TypeVar("Function", bound=Callable[..., Any])

# `dispatcher.py` compiles and loads several times faster than `njit`, but through numba's private API.
HAS_OWN_DISPATCHER = NUMBA_VERSION.startswith("0.68.")

# Numba fills in an option that is left out from whichever caller happens to be compiled first.
_OPTIONS = {"nogil": True, "error_model": "numpy", "forceinline": False, "fastmath": False}
_LOOSE_ARITHMETIC = {"contract": True, "reassoc": True, "nsz": True}


class Kernel:
    """A compiled function. Numba is imported at its first use, which saves a fifth of the launch."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any], *, allocates: bool) -> None:
        update_wrapper(self, function)
        self._function, self._options, self._allocates = function, options, allocates

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.dispatcher(*arguments, **keywords)

    @cached_property
    def dispatcher(self) -> Any:
        import numba

        from cluster_gui.kernels import instructions  # noqa: F401 (it registers itself)

        target_precompiled_level()
        if HAS_OWN_DISPATCHER:
            from cluster_gui.kernels.dispatcher import LeanDispatcher

            return LeanDispatcher.of(self._function, self._options, allocates=self._allocates)
        numba.config.CACHE_DIR = str(cache_folder())
        return numba.njit(self._function, cache=True, **self._options)

    @property
    def _numba_type_(self) -> Any:
        """What numba takes it for when another kernel calls it."""
        return self.dispatcher._numba_type_


def _compile(function: Function, *, allocates: bool = True, **options: Any) -> Function:
    return cast(Function, Kernel(function, _OPTIONS | options, allocates=allocates))


def kernel(function: Function) -> Function:
    """Compiled with strict IEEE arithmetic, so that equal distances are equal wherever they are computed."""
    return _compile(function)


def inline_kernel(function: Function) -> Function:
    """A small helper of inner loops. Like a `borrowing_kernel`, it neither creates nor returns an array."""
    return _compile(function, allocates=False, forceinline=True)


def borrowing_kernel(function: Function) -> Function:
    """A kernel that creates no array, and so need not count references to the many that it passes on."""
    return _compile(function, allocates=False)


def fusing_kernel(function: Function) -> Function:
    """A kernel that may fuse a product with a sum. Last digits change, so tell ties by `is_nearer`."""
    return _compile(function, fastmath={"contract": True})


def summing_kernel(function: Function) -> Function:
    """A kernel that may reorder arithmetic, so that sums use vector instructions. Not for deciding ties."""
    return _compile(function, fastmath=_LOOSE_ARITHMETIC)

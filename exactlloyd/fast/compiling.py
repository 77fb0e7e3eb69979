"""How kernels are compiled: once, into numba's cache, and with a word to the waiting user."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba import njit
from numba.core import event

_uncached: set[Callable[..., Any]] = set()


def _kernel(function: Callable[..., Any], **options: Any) -> Any:
    jit = partial(njit, nogil=True, error_model="numpy", **options)
    try:
        return jit(cache=True)(function)
    except RuntimeError:  # numba can write neither beside the package nor in the home folder.
        _uncached.add(function)
        return jit()(function)


compiled: Any = _kernel
reordered: Any = partial(_kernel, fastmath={"reassoc"})
"""For kernels whose error bounds hold for sums in any order, which can then be vectorised."""
inlined: Any = njit(inline="always", error_model="numpy")


@cache
def _announce() -> None:
    how_often = (
        "in every process, unless NUMBA_CACHE_DIR names a writable folder"
        if _uncached
        else "and only the first time"
    )
    logging.getLogger("exactlloyd").warning(
        "exactlloyd: compiling fast code. This takes a few seconds, %s.", how_often
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("exactlloyd."):
            _announce()

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

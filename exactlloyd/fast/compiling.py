"""How kernels are compiled: once, into numba's cache, and with a word to the waiting user."""

import logging
from functools import cache
from typing import Any

from numba import njit
from numba.core import event

compiled: Any = njit(cache=True, nogil=True, error_model="numpy")
reordered: Any = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
"""For kernels whose error bounds hold for sums in any order, which can then be vectorised."""
inlined: Any = njit(inline="always", error_model="numpy")


@cache
def _announce() -> None:
    logging.getLogger("exactlloyd").warning(
        "exactlloyd: compiling fast code. This takes a few seconds, and only the first time."
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("exactlloyd."):
            _announce()

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

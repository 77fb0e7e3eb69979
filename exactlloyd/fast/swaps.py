"""A float filter for PAM's swaps."""

from collections.abc import Callable, Sequence

import numpy as np

from exactlloyd.core.planes import MAX_BITS
from exactlloyd.fast.margins import U64 as U

_BLOCK = 1 << 16  # Distances a pass, so that they stay in the cache.


class SwapFilter:
    """Rounded distances between all points. Raises OverflowError if floats cannot hold them."""

    def __init__(
        self, column: Callable[[int], Sequence[int]], weights: Sequence[int], roots: bool
    ) -> None:
        n = len(weights)
        self._table, self._weights = np.empty((n, n)), np.array(weights, dtype=np.float64)
        for j in range(n):
            self._table[j] = column(j)
        if max(self._table.max(), self._weights.max()) > 2.0**MAX_BITS:
            raise OverflowError
        if roots:
            np.sqrt(self._table, out=self._table)

    def shortlist(
        self, kept: Sequence[Sequence[int]], candidates: Sequence[int]
    ) -> list[tuple[int, int]]:
        """Pairs (place in `kept`, candidate), in order, among which every cheapest pair is.

        A pair's cost is the loss of those kept medoids with that candidate. Its n terms are not
        negative, and each has at most four roundings, so it errs by a relative (n + 4)u to first
        order. Comparing two costs doubles that, and doubling again covers the rest. Whole
        numbers cannot underflow.
        """
        table, n = self._table, len(self._table)
        costs, step = np.empty((len(kept), n)), max(1, _BLOCK // n)
        nearest = [table[list(medoids)].min(axis=0, initial=np.inf) for medoids in kept]
        for start in range(0, n, step):
            block = table[start : start + step]
            for row, reach in zip(costs, nearest, strict=True):
                row[start : start + step] = np.minimum(block, reach) @ self._weights
        costs = costs[:, list(candidates)]
        close = np.argwhere(costs <= costs.min() * (1 + 4 * (n + 4) * U))
        return [(place, candidates[at]) for place, at in close.tolist()]

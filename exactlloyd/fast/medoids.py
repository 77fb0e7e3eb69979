"""A float filter for the Euclidean medoid."""

from collections.abc import Sequence

import numpy as np

from exactlloyd.core.points import Row

U = 2.0**-53
_BLOCK = 1 << 16  # Distances a pass, so that they stay in the cache.


def medoid_shortlist(rows: Sequence[Row], weights: Sequence[int]) -> list[int]:
    """Indices among which every medoid certainly is.

    Shift exactly so that row 0 is the origin, and let R bound every norm. Rounding the points
    moves a distance by at most 2uR, and computing it costs a relative (d + 4)u of at most 2R.
    Rounding m weights and adding m products in any order costs a relative (m + 2)u. So a sum
    errs by at most 2(m + d + 7)uR·Σw to first order, and doubling covers the rest. Whole
    numbers cannot underflow.
    """
    shifted = np.array(rows, dtype=object)
    shifted -= shifted[0].copy()
    if max(int(abs(shifted).max()), sum(weights)).bit_length() > 300:
        return list(range(len(rows)))
    columns, masses = shifted.T.astype(np.float64, order="C"), np.array(weights, dtype=np.float64)
    d, m = columns.shape
    sums, step = np.empty(m), max(1, _BLOCK // m)
    for start in range(0, m, step):
        squares = np.zeros((min(step, m - start), m))
        for column in columns:
            gap = column[start : start + step, None] - column
            squares += np.square(gap, out=gap)
        sums[start : start + step] = np.sqrt(squares, out=squares) @ masses
    reach = np.sqrt(np.square(columns).sum(axis=0).max())
    error = 4 * (m + d + 7) * U * reach * masses.sum()
    shortlist: list[int] = np.flatnonzero(sums <= sums.min() + 2 * error).tolist()
    return shortlist

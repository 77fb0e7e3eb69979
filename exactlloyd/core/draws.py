"""Seeded draws with exactly the stated probabilities, and the same on every platform.

A draw is a real number u in [0, 1), whose binary digits are the SHAKE-256 stream of its key. As
many digits are read as it takes to place u.
"""

from bisect import bisect_right
from collections.abc import Sequence


def leading_bits(key: str, size: int) -> int:
    """The first `size` bytes of u."""
    from hashlib import shake_256

    return int.from_bytes(shake_256(key.encode()).digest(size))


def draw_below(key: str, count: int) -> int:
    """⌊u·count⌋: each of 0 … count − 1 with probability exactly 1/count."""
    size = 16
    while True:
        low = leading_bits(key, size) * count
        if low >> 8 * size == (low + count - 1) >> 8 * size:
            return low >> 8 * size
        size *= 2


def draw_index(key: str, running_totals: Sequence[int]) -> int:
    """An index, with probability proportional to its step in the running totals."""
    return bisect_right(running_totals, draw_below(key, running_totals[-1]))

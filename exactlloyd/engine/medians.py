"""Medians on the line."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate


def median_interval(values: Sequence[int], weights: Sequence[int]) -> tuple[int, int]:
    """The least and greatest minimisers of Σ w|x − c|: at most half the weight lies each side."""
    order = sorted(range(len(values)), key=values.__getitem__)
    doubled = list(accumulate([2 * weights[i] for i in order]))
    total = doubled[-1] // 2
    return values[order[bisect_left(doubled, total)]], values[order[bisect_right(doubled, total)]]

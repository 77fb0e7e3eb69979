"""A float filter for k-means on the line: where the clusters of an optimum can end.

It is the recurrence F(j, b) = min over a of F(j − 1, a) + cost(a, b), but it keeps the span of
every a that rounding cannot rule out. That span holds the exact best a, so it may narrow the
choices of other b just as the exact one would.

Nothing is subtracted, so every error is relative, however far the values are from zero or from
each other. The inputs are whole numbers, each rounded once, and cannot underflow. By induction
over `_joined`, a block of m values has at most m roundings in any term of its weight and width,
3m in its first moments, 5m in its second and 8m in its pair sum. So a computed F has at most
9n + 1 + k ≤ 11n, and a best a computes to within a factor ((1 + u)/(1 − u))¹¹ⁿ < 1 + 31nu of
the least computed value.
"""

from collections.abc import Sequence
from operator import sub
from typing import Any

import numpy as np

from exactlloyd.core.budget import Budget
from exactlloyd.fast.compiling import compiled
from exactlloyd.fast.margins import U64 as U

_ROWS = 1 << 13  # Values of b in one compiled call, so that Ctrl-C is heard.

Block = tuple[float, float, float, float, float, float, float]
"""Consecutive values x, from l up to the next block's first value r.

Σw, r − l, Σw(x − l), Σw(x − l)², Σw(r − x), Σw(r − x)², and Σww′(x − x′)² over pairs. The last
divided by the first is the loss about the mean.
"""


def floats_suffice(values: Sequence[int], weights: Sequence[int]) -> bool:
    """Whether no pair sum can overflow."""
    return ((values[-1] - values[0]) * sum(weights)).bit_length() < 500


def possible_ends(
    values: Sequence[int], weights: Sequence[int], k: int, budget: Budget
) -> list[range] | None:
    """For each of the k runs of an optimum, a range that holds its end; None if time ran out."""
    n = len(values)
    widths = np.array([*map(sub, values[1:], values), 0], dtype=np.float64)
    tree = _tree(np.array(weights, dtype=np.float64), widths)
    least = np.zeros(n + 1)
    spans = []
    for j in range(1, k + 1):
        first, last = (j if j < k else n), n - k + j
        reached = np.empty(n + 1)
        span = np.empty((n + 2, 2), dtype=np.int32)
        span[first - 1], span[last + 1] = j - 1, (last - 1 if j > 1 else 0)
        for level in reversed(range((last - first + 1).bit_length())):
            stride = 1 << level
            rows = np.arange(first - 1 + stride, last + 1, 2 * stride)
            for at in range(0, len(rows), _ROWS):
                _narrow(tree, least, reached, span, rows[at : at + _ROWS], stride, last)
                if at and budget.spent:
                    return None
        budget.report(f"placed cluster {j} of {k}")
        if budget.spent:
            return None
        least = reached
        spans.append(span)
    ends = [range(n, n + 1)]
    for span in spans[:0:-1]:
        choices = span[ends[-1].start : ends[-1].stop]
        ends.append(range(choices[:, 0].min(), choices[:, 1].max() + 1))
    return ends[::-1]


@compiled
def _joined(left: Block, right: Block) -> Block:
    w, g, s, q, t, v, p = left
    W, G, S, Q, T, V, P = right
    return (
        w + W,
        g + G,
        s + S + g * W,
        q + Q + g * (2 * S + g * W),
        t + T + G * w,
        v + V + G * (2 * t + G * w),
        p + P + w * Q + 2 * t * S + v * W,
    )


@compiled
def _block(tree: Any, i: int) -> Block:
    return tree[i, 0], tree[i, 1], tree[i, 2], tree[i, 3], tree[i, 4], tree[i, 5], tree[i, 6]


def _tree(weights: Any, widths: Any) -> Any:
    """Row n + i is value i alone, and row i joins rows 2i and 2i + 1."""
    n = len(weights)
    tree = np.zeros((2 * n, 7))
    tree[n:, 0], tree[n:, 1] = weights, widths
    tree[n:, 4], tree[n:, 5] = weights * widths, weights * widths * widths
    while n > 1:
        half = (n + 1) // 2
        children = tree[2 * half : 2 * n]
        tree[half:n] = np.transpose(_joined.py_func(children[::2].T, children[1::2].T))
        n = half
    return tree


@compiled
def _narrow(
    tree: Any, least: Any, reached: Any, span: Any, rows: Any, stride: int, last: int
) -> None:
    """Fill in `reached` and `span` for each b in `rows`, from the spans a stride to each side."""
    n = len(tree) // 2
    slack = 1 + 32 * n * U
    totals = np.empty(n)
    for b in rows:
        low, high = span[b - stride, 0], min(span[min(b + stride, last + 1), 1], b - 1)
        head = tail = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        i, j = n + high + 1, n + b
        while i < j:
            if i & 1:
                head = _joined(head, _block(tree, i))
            if j & 1:
                tail = _joined(_block(tree, j - 1), tail)
            i, j = (i + 1) >> 1, j >> 1
        run, best = _joined(head, tail), np.inf
        for a in range(high, low - 1, -1):
            run = _joined(_block(tree, n + a), run)
            totals[a] = least[a] + run[6] / run[0]
            best = min(best, totals[a])
        while totals[low] > best * slack:
            low += 1
        while totals[high] > best * slack:
            high -= 1
        reached[b], span[b, 0], span[b, 1] = best, low, high

"""The best k medoids, by a Lagrangian bound over the sets of k points.

Give each point i any price p(i), and let a medoid j gain g(j) = Σ max(0, p(i) − cost(i, j)). Then
every set of medoids loses at least Σp minus its gains. Good prices leave few sets to try, and bad
ones only cost time.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import accumulate
from math import comb, isqrt
from operator import mul, sub

from exactlloyd.core.budget import Budget
from exactlloyd.core.distances import gaps, weighted_total
from exactlloyd.core.errors import InvalidInput
from exactlloyd.core.points import Row
from exactlloyd.core.roots import Exact

MAX_PLACES = 2_000
_BITS = 32  # Costs are held in units of 2⁻³², and Euclidean ones rounded down.
_MOST_ROUNDS, _STALLED = 1_000, 12

Table = list[list[int]]
"""table[j][i] is what point i pays at medoid j."""


def best_medoids(
    rows: Sequence[Row], weights: Sequence[int], k: int, distance: str, budget: Budget
) -> tuple[list[int], Exact]:
    """The best k of more than k distinct rows that were found, and a bound below every loss."""
    if len(rows) > MAX_PLACES:
        raise InvalidInput(
            f"points: there are {len(rows):,} distinct ones; "
            f"the k-medoids optimum takes at most {MAX_PLACES:,}"
        )

    def costs(medoid: Row) -> list[int]:
        line = gaps(rows, medoid, distance)
        root = distance == "euclidean"
        return list(
            map(mul, weights, [isqrt(g << 2 * _BITS) if root else g << _BITS for g in line])
        )

    def exact_loss(medoids: list[int]) -> Exact:
        nearest = _least([gaps(rows, rows[j], distance) for j in medoids])
        return weighted_total(nearest, weights, distance, 1)

    table = list(map(costs, rows))
    prices, best = _prices(table, k, budget)
    gains = _gains(table, prices)
    loss, rounding = exact_loss(best), sum(weights) if distance == "euclidean" else 0
    limit = [_loss(table, best) + rounding]
    for medoids in _rivals(gains, sum(prices), k, limit):
        if (rounded := _loss(table, medoids)) < limit[0] and (rival := exact_loss(medoids)) < loss:
            best, loss, limit[0] = medoids, rival, rounded + rounding
        budget.report(f"k = {k}: trying the sets of medoids that the bound leaves")
        if budget.spent:
            return best, Fraction(max(0, sum(prices) - sum(nlargest(k, gains))), 1 << _BITS)
    return best, loss


def _least(lines: list[list[int]]) -> list[int]:
    return list(map(min, zip(*lines, strict=True)))


def _loss(table: Table, medoids: list[int]) -> int:
    return sum(_least([table[j] for j in medoids]))


def _gains(table: Table, prices: list[int]) -> list[int]:
    return [sum([gain for gain in map(sub, prices, line) if gain > 0]) for line in table]


def _prices(table: Table, k: int, budget: Budget) -> tuple[list[int], list[int]]:
    """Prices raised by subgradient steps, and the best medoids met on the way."""
    n = len(table)
    best = [min(range(n), key=lambda j: sum(table[j]))]
    prices = table[best[0]]
    while len(best) < k:
        best.append(max(range(n), key=prices.__getitem__))
        prices = _least([prices, table[best[-1]]])
    ceiling = sum(prices)
    prices = [price // 2 for price in prices]
    kept, floor, halvings, stalled = prices, 0, 0, 0
    for _ in range(min(_MOST_ROUNDS, comb(n, min(k, n - k, 30)) // n + 1)):
        gains = _gains(table, prices)
        medoids = nlargest(k, range(n), gains.__getitem__)
        if (loss := _loss(table, medoids)) < ceiling:
            best, ceiling = medoids, loss
        bound = sum(prices) - sum([gains[j] for j in medoids])
        if bound > floor:
            kept, floor, stalled = prices, bound, 0
        elif (stalled := stalled + 1) % _STALLED == 0:
            halvings += 1
        slopes = [1 - sum([table[j][i] < p for j in medoids]) for i, p in enumerate(prices)]
        step = (2 * (ceiling - bound) >> halvings) // (sum(map(mul, slopes, slopes)) or 1)
        budget.report(f"k = {k}: the bound has reached {floor / ceiling:.2%} of the best loss")
        if not any(slopes) or (ceiling - floor) << 20 < ceiling or halvings > 12 or budget.spent:
            break
        prices = [price + step * slope for price, slope in zip(prices, slopes, strict=True)]
    return kept, best


def _rivals(gains: list[int], total: int, k: int, limit: list[int]) -> Iterator[list[int]]:
    """Every set of k medoids whose bound is below limit[0], which may fall meanwhile."""
    order = sorted(range(len(gains)), key=gains.__getitem__, reverse=True)
    running = [0, *accumulate(gains[j] for j in order)]
    pending: list[tuple[list[int], int, int]] = [([], 0, total)]
    while pending:
        chosen, at, bound = pending.pop()
        end = at + k - len(chosen)
        if end > len(order) or bound - running[end] + running[at] >= limit[0]:
            continue
        if len(chosen) == k:
            yield chosen
        else:
            pending.append((chosen, at + 1, bound))
            pending.append(([*chosen, order[at]], at + 1, bound - gains[order[at]]))

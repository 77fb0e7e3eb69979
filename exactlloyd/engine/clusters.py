"""The labels of a run in progress, with each cluster's weight and Σx, in plain integers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import add, mul, sub
from typing import NamedTuple

from exactlloyd.core.distances import gap_table, gaps, nearest_centres, weighted_total
from exactlloyd.core.errors import InvalidInput, quoted
from exactlloyd.core.points import Centre, Row, lowest_terms
from exactlloyd.core.problem import Problem
from exactlloyd.core.roots import Exact, exact_sum
from exactlloyd.core.rules import TIES
from exactlloyd.engine.medians import median_interval
from exactlloyd.engine.records import Move, Tie

UNLABELLED = -1


class Change(NamedTuple):
    """The labels at the end of a round, and how they differ from the round before."""

    labels: Sequence[int]
    moves: Sequence[Move]
    weighty: bool
    """Whether a point of positive weight moved."""


class ClusterSums:
    """All that squared distance needs to know: Σ‖x‖², and each cluster's weight and Σx."""

    squares: int

    def __init__(self, problem: Problem) -> None:
        self.problem, self.points, self.k = problem, problem.points, problem.k
        tie = problem.rules.tie
        self._tie = TIES[tie] if isinstance(tie, str) else tie
        self.weight_scale = 1 if problem.weights is None else problem.weights.scale
        self.sizes: list[int] = [0] * self.k
        self.sums: list[Row] = [(0,) * self.points.d] * self.k
        self.touched: set[int] = set()
        """The clusters whose members changed since their best centres were last found."""

    def unit(self, distance: str) -> int:
        """What a loss on the grid must be divided by."""
        return self.weight_scale * self.points.scale ** (2 if distance == "sqeuclidean" else 1)

    def mean(self, j: int) -> Centre:
        return lowest_terms(self.sums[j], self.sizes[j])

    def squared_loss(self, centres: Sequence[Centre | None]) -> Fraction:
        """Σ‖x − c‖², expanded as Σ‖x‖² − 2c·Σx + m‖c‖². In rationals nothing cancels badly."""
        top, bottom = self.squares, 1
        for centre, m, s in zip(centres, self.sizes, self.sums, strict=True):
            if m and centre:
                p, q = centre
                gain = sum(map(mul, p, p))
                if p is not s or q != m:  # At the mean s/m the gain is just ‖s‖²/m.
                    gain, q = 2 * q * sum(map(mul, p, s)) - m * gain, q * q
                top, bottom = top * q - gain * bottom, bottom * q
        return Fraction(top, bottom * self.unit("sqeuclidean"))

    def break_tie(self, point: int, nearest: tuple[int, ...], old: int) -> int:
        choice = self._tie(nearest, None if old == UNLABELLED else old)
        if choice not in nearest:
            raise InvalidInput(
                f"the tie rule chose {quoted(choice)} for point {point + 1}; "
                f"it must return one of the nearest centres, {nearest}"
            )
        return int(choice)


class Clusters(ClusterSums):
    """The plain way: every distance is computed in integers."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._rows = self.points.rows
        weights = problem.weights
        self._weights = [1] * len(self._rows) if weights is None else [w for (w,) in weights.rows]
        self._weighted = self._rows
        if weights is not None:
            pairs = zip(self._weights, self._rows, strict=True)
            self._weighted = [tuple([w * x for x in row]) for w, row in pairs]
        self.squares = sum([sum(map(mul, a, b)) for a, b in zip(self._rows, self._weighted)])  # noqa: B905
        self._labels = [UNLABELLED] * len(self._rows)
        self._closed: tuple[int, ...] = ()

    @cached_property
    def counted(self) -> Sequence[int]:
        """The points of positive weight."""
        return [i for i, w in enumerate(self._weights) if w]

    def members(self, j: int) -> list[int]:
        """The points of positive weight in cluster j, in order."""
        return [i for i in self.counted if self._labels[i] == j]

    def counts(self) -> list[int]:
        counts = [0] * self.k
        for i in self.counted:
            counts[self._labels[i]] += 1
        return counts

    def weights_at(self, indices: Iterable[int]) -> list[int]:
        return [self._weights[i] for i in indices]

    def relabel(self, indices: Iterable[int], labels: Iterable[int]) -> None:
        sizes, sums = self.sizes, self.sums
        for i, new in zip(indices, labels, strict=True):
            old, self._labels[i] = self._labels[i], new
            if old != new and (w := self._weights[i]):
                if old != UNLABELLED:
                    sizes[old] -= w
                    sums[old] = tuple(map(sub, sums[old], self._weighted[i]))
                    self.touched.add(old)
                sizes[new] += w
                sums[new] = tuple(map(add, sums[new], self._weighted[i]))
                self.touched.add(new)

    def reassign(self, centres: Sequence[Centre]) -> Sequence[Tie]:
        """Give each point a nearest centre, and return the ties."""
        ties, movers, targets = [], [], []
        distance = self.problem.rules.distance
        for i, nearest in enumerate(nearest_centres(self._rows, centres, distance)):
            new = nearest[0]
            if len(nearest) > 1:
                ties.append(Tie(i, nearest))
                new = self.break_tie(i, nearest, self._labels[i])
            if new != self._labels[i]:
                movers.append(i)
                targets.append(new)
        self.relabel(movers, targets)
        return tuple(ties)

    def close_round(self) -> Change:
        before, self._closed = self._closed, tuple(self._labels)
        if not before or before == self._closed:
            return Change(self._closed, (), False)
        pairs = enumerate(zip(before, self._closed, strict=True))
        moves = tuple([Move(i, old, new) for i, (old, new) in pairs if old != new])
        return Change(self._closed, moves, any(self._weights[move.point] for move in moves))

    def median(self, j: int) -> Centre:
        """The midpoint of the box of medians."""
        members = self.members(j)
        weights, columns = self.weights_at(members), zip(*self.points.rows_at(members), strict=True)
        return lowest_terms(tuple(sum(median_interval(c, weights)) for c in columns), 2)

    def farthest(self, centres: Sequence[Centre]) -> int:
        """The first point of positive weight that is farthest from its nearest centre."""
        nearest = list(map(min, gap_table(self._rows, centres, self.problem.rules.distance)))
        return max(self.counted, key=nearest.__getitem__)

    def loss(self, centres: Sequence[Centre | None], distance: str) -> Exact:
        """The current labels' loss about these centres."""
        if distance == "sqeuclidean":
            return self.squared_loss(centres)
        groups: list[list[int]] = [[] for _ in centres]
        for i in self.counted:
            groups[self._labels[i]].append(i)
        return exact_sum(
            weighted_total(
                gaps(self.points.rows_at(group), centre[0], distance, centre[1]),
                self.weights_at(group),
                distance,
                centre[1] * self.unit(distance),
            )
            for group, centre in zip(groups, centres, strict=True)
            if group and centre
        )

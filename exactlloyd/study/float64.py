"""The loop as a textbook program runs it: in float64, with every sum taken left to right.

Nothing here decides an exact result. Searches and vetting compare it with the exact run.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count
from math import floor, sqrt
from operator import add, sub
from statistics import median

from exactlloyd.core.draws import draw_below
from exactlloyd.core.problem import Problem
from exactlloyd.core.rules import Rules

Vector = tuple[float, ...]
Labels = tuple[int, ...]


def _total(terms: Iterable[float]) -> float:
    return reduce(add, terms)  # From Python 3.12, `sum` compensates for rounding.


def gap(x: Vector, c: Vector, distance: str) -> float:
    if distance == "manhattan":
        return _total(map(abs, map(sub, x, c)))
    square = _total([u * u for u in map(sub, x, c)])
    return sqrt(square) if distance == "euclidean" else square


def centre_of(group: Sequence[Vector], rules: Rules) -> Vector:
    if rules.update == "medoid":
        centre = min(group, key=lambda c: _total([gap(x, c, rules.distance) for x in group]))
    elif rules.update == "median":
        centre = tuple(map(median, zip(*group, strict=True)))
    else:
        centre = tuple([_total(column) / len(group) for column in zip(*group, strict=True)])
    if rules.round_centres is None:
        return centre
    ten = 10.0**rules.round_centres
    return tuple([floor(v * ten + 0.5) / ten for v in centre])


def float_run(problem: Problem) -> tuple[Labels, bool]:
    """The last labels, and whether a state repeated before the run stopped."""
    path, cycles = float_path(problem)
    return path[-1], cycles


def float_path(problem: Problem) -> tuple[list[Labels], bool]:
    """`float_run`, with the labels of every round."""
    rules = problem.rules
    points = [tuple(map(float, x)) for x in problem.points]
    centres = tuple([tuple(map(float, c)) for c in problem.centres or ()])
    labels = problem.labels or assigned(points, centres, [None] * len(points), rules)
    loss = total_loss(points, labels, centres, rules.loss) if centres else None
    seen, path = set(), [labels]
    for number in count(1):
        if (labels, centres) in seen or number - 1 == rules.max_rounds:
            break
        seen.add((labels, centres))
        before = {"labels": labels, "centres": centres}
        centres, held = _updated(points, labels, centres, problem, number)
        old_loss = total_loss(points, held, centres, rules.loss) if loss is None else loss
        path.append(labels := assigned(points, centres, held, rules))
        loss = total_loss(points, labels, centres, rules.loss)
        stops = {
            "labels": labels == before["labels"],
            "centres": centres == before["centres"],
            "loss": loss >= old_loss,
        }
        if stops[rules.stop]:
            return path, False
    return path, (labels, centres) in seen


def total_loss(
    points: Sequence[Vector], labels: Labels, centres: Sequence[Vector], distance: str
) -> float:
    return _total([gap(x, centres[z], distance) for x, z in zip(points, labels, strict=True)])


def assigned(
    points: Sequence[Vector], centres: Sequence[Vector], old: Sequence[int | None], rules: Rules
) -> Labels:
    tie = rules.tie_rule
    labels = []
    for x, label in zip(points, old, strict=True):
        line = [gap(x, c, rules.distance) for c in centres]
        least = min(line)
        nearest = tuple([j for j, value in enumerate(line) if value == least])
        labels.append(tie(nearest, label) if len(nearest) > 1 else nearest[0])
    return tuple(labels)


def _updated(
    points: list[Vector], labels: Labels, old: Sequence[Vector], problem: Problem, number: int
) -> tuple[tuple[Vector, ...], Labels]:
    """The next centres, and the labels once the empty rule has acted."""
    rules, held, clusters = problem.rules, list(labels), range(problem.k)

    def members(j: int) -> list[int]:
        return [i for i, z in enumerate(held) if z == j]

    def centre(j: int) -> Vector:
        return centre_of([points[i] for i in members(j)], rules)

    centres = {j: centre(j) for j in set(labels)}
    for j in [j for j in clusters if j not in centres]:
        largest = max(clusters, key=held.count)
        if rules.empty == "zero":
            centres[j] = (0.0,) * len(points[0])
        elif rules.empty == "random":
            centres[j] = points[draw_below(f"{rules.seed} empty {number} {j}", len(points))]
        elif rules.empty == "farthest":
            gaps = [min(gap(x, c, rules.distance) for c in centres.values()) for x in points]
            centres[j] = points[gaps.index(max(gaps))]
        elif rules.empty == "split" and held.count(largest) > 1:
            ordered = sorted(members(largest), key=points.__getitem__)
            for i in ordered[(len(ordered) + 1) // 2 :]:
                held[i] = j
            centres[largest], centres[j] = centre(largest), centre(j)
        else:
            centres[j] = old[j]
    return tuple([centres[j] for j in clusters]), tuple(held)

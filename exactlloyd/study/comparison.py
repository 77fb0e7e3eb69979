"""Two clusterings of the same points, compared up to the numbering of their clusters."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from math import comb
from typing import Any

from exactlloyd.core.errors import InvalidInput, quoted
from exactlloyd.core.roots import Exact
from exactlloyd.engine.records import Run


@dataclass(frozen=True, slots=True)
class Comparison:
    """True when the groups are the same. The last three fields need two runs, and else are None."""

    same_groups: bool
    renaming: dict[Hashable, Hashable]
    """For each group that both have, its label in the first and in the second."""
    only_first: tuple[tuple[int, ...], ...]
    """The groups that the second lacks."""
    only_second: tuple[tuple[int, ...], ...]
    split_pairs: int
    """The pairs of points that one has together and the other apart."""
    same_centres: bool | None = None
    loss_difference: Exact | None = None
    """The second loss less the first."""
    parting_round: int | None = None
    """The first round whose groups differ, if any does. A finished run stays as it ended."""

    def __bool__(self) -> bool:
        return self.same_groups


def compare(first: Any, second: Any) -> Comparison:
    """Compare two runs, other results with labels, or lists of labels of any kind.

    >>> compare([0, 0, 1], ["b", "b", "a"]).renaming
    {0: 'b', 1: 'a'}
    """
    a, b = _labels(first, "first"), _labels(second, "second")
    if len(a) != len(b):
        raise InvalidInput(
            f"the first clustering has {len(a)} labels and the second {len(b)}; "
            "compare clusterings of the same points"
        )
    both, sizes_a, sizes_b = Counter(zip(a, b, strict=True)), Counter(a), Counter(b)
    renaming = {x: y for (x, y), size in both.items() if size == sizes_a[x] == sizes_b[y]}
    split = _pairs(sizes_a) + _pairs(sizes_b) - 2 * _pairs(both)
    others = _groups(a, set(renaming)), _groups(b, set(renaming.values()))
    if not (isinstance(first, Run) and isinstance(second, Run)):
        return Comparison(not split, renaming, *others, split)
    if first.points is not second.points and first.points != second.points:
        raise InvalidInput("the runs have different points; compare runs on the same points")
    same_centres = sorted(first.centres) == sorted(second.centres)
    return Comparison(
        not split, renaming, *others, split, same_centres, second.loss - first.loss,
        _parting_round(first, second),
    )  # fmt: skip


def _labels(clustering: Any, which: str) -> list[Hashable]:
    labels = getattr(clustering, "labels", clustering)
    if not isinstance(labels, str | bytes | Mapping | Set) and isinstance(labels, Iterable):
        listed = labels.tolist() if hasattr(labels, "tolist") else list(labels)
        if listed and all(isinstance(z, Hashable) and z is not None and z == z for z in listed):
            return listed
    raise InvalidInput(
        f"the {which} clustering, {quoted(labels)}, will not do; give a run, or one label a point"
    )


def _pairs(sizes: Counter[Any]) -> int:
    return sum(comb(size, 2) for size in sizes.values())


def _groups(labels: list[Hashable], shared: set[Hashable]) -> tuple[tuple[int, ...], ...]:
    groups: dict[Hashable, list[int]] = {}
    for i, label in enumerate(labels):
        if label not in shared:
            groups.setdefault(label, []).append(i)
    return tuple(map(tuple, groups.values()))


def _parting_round(first: Run, second: Run) -> int | None:
    for number in range(max(len(first.rounds), len(second.rounds))):
        a, b = (run.rounds[min(number, run.round_count)].labels for run in (first, second))
        if not len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True))):
            return number
    return None

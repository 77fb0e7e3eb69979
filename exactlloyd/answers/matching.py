"""Pair typed items with expected ones, in any order, as well as they can be paired."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Typed = TypeVar("Typed")
Wanted = TypeVar("Wanted")


def best_pairing(
    typed: Sequence[Typed], expected: Sequence[Wanted], status: Callable[[Typed, Wanted], str]
) -> tuple[str, tuple[int | None, ...]]:
    """The best status that all pairs can reach, and each typed item's partner.

    Taking each item's best partner is not enough: 1.66 can be both 1.655 and 1.667.
    """
    known: dict[tuple[int, int], str] = {}
    partner: dict[int, int] = {}  # Expected to typed.
    allowed: set[str] = set()

    def fits(i: int, j: int) -> bool:
        if (i, j) not in known:
            known[i, j] = status(typed[i], expected[j])
        return known[i, j] in allowed

    waiting, reached = list(range(len(typed))), "wrong"
    for level in ("exact", "rounded", "imprecise", "ambiguous"):
        allowed.add(level)
        waiting = [i for i in waiting if not _place(i, set(range(len(expected))), partner, fits)]
        if not waiting:
            reached = level if len(typed) == len(expected) else "wrong"
            break
    chosen = {i: j for j, i in partner.items()}
    return reached, tuple(map(chosen.get, range(len(typed))))


def _place(
    i: int, untried: set[int], partner: dict[int, int], fits: Callable[[int, int], bool]
) -> bool:
    """Kuhn's augmenting path, with free partners first."""
    for j in sorted(sorted(untried), key=partner.__contains__):
        if j in untried and fits(i, j):
            untried.remove(j)
            if j not in partner or _place(partner[j], untried, partner, fits):
                partner[j] = i
                return True
    return False

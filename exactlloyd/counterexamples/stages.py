"""The plan of a search: its stages in order, each with the scope that it covers.

Every stage is bounded by a count, never by the clock, so a search is the same on every machine.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exactlloyd.counterexamples.cases import Case, Space
from exactlloyd.counterexamples.climbing import climbs
from exactlloyd.counterexamples.grids import MARGIN, SQUARE, on_a_line, on_the_square

EXAMPLES = 1000
CLIMBS = 250


class Stage(NamedTuple):
    method: str
    scope: str
    cases: Iterable[Case]
    exhaustive: bool = False
    """If so, a case stands for every numbering of its clusters."""


def stages(space: Space, effort: int, scale_free: bool) -> Iterator[Stage]:
    """`scale_free` says that the property ignores shifting, scaling and reflecting a problem."""
    rules = space.rules
    scale_free = scale_free and rules.round_centres is None
    similar = scale_free and rules.empty == "keep" and rules.update != "medoid"
    # With fewer cases to a size, the same work reaches a larger one.
    last = 8 + effort + similar + (space.start == "labels")
    yield _line(space, range(2, last - 1), similar)
    if min(space.max_n, space.max_k, space.max_d) > 1:
        most, side = min(space.max_n, len(SQUARE)), 3 + 2 * MARGIN
        scope = (
            f"up to {most} distinct points of a 3×3 grid, up to rotation and reflection, in every "
            f"partition that centres on the {side}×{side} grid around it produce without ties"
        )
        yield Stage("enumeration on a square", scope, on_the_square(space, most), True)
    yield _line(space, range(last - 1, last + 1), similar)

    from exactlloyd.counterexamples.strategies import sampled

    scope = f"up to {EXAMPLES * effort:,} tie-rich examples from Hypothesis"
    yield Stage("Hypothesis", scope, sampled(space, EXAMPLES * effort, rules.seed))
    mismatched = (rules.distance == "manhattan") != (rules.objective == "manhattan")
    if mismatched and space.max_n >= 4 and min(space.max_k, space.max_d) > 1:
        scope = f"{CLIMBS * effort:,} climbs towards a guessed cycle of two rounds"
        yield Stage("hill climbing", scope, climbs(space, CLIMBS * effort, rules.seed))


def _line(space: Space, sizes: range, similar: bool) -> Stage:
    scope = (
        f"every start on a line with values 0 to r, for {sizes[0]} ≤ n + k + r ≤ {sizes[-1]}"
        + (", up to shift, scale and reflection" if similar else "")
    )
    return Stage("enumeration on a line", scope, on_a_line(space, sizes, similar), True)

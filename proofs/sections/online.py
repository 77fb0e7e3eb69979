"""Section: online updates."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

import exactlloyd as el
from proofs.cases import grid_starts, labellings
from proofs.claims import Claim, Section
from proofs.evidence import exhaustive, symbolic, witness

m, old, x, t = sympy.symbols("m old x t")


def _running_mean(slip: int) -> Iterator[Any]:
    yield old + (x - old) / (m + 1 + slip) - (m * old + x) / (m + 1)


def _stall(slip: int) -> Iterator[Any]:
    gap = (t + 2 + slip) / (2 * (t + 1))
    yield gap.subs(t, 0) - 1
    yield gap - (1 - 1 / (t + 1) ** 2) * gap.subs(t, t - 1)


def _full_batch_is_lloyd(start: dict[str, Any]) -> bool:
    step = el.online(**start, batch_size=len(start["points"]), rate=1)
    return step.centres == el.run(**start).rounds[1].centres


def _stalled_centre() -> list[object]:
    return [el.online([1], [0], passes=99, rate=lambda step: Fraction(1, (step + 1) ** 2)).centres]


SECTION = Section(
    "Online updates",
    "These move a centre after each point or small batch, without a pass over all the points.",
    [
        Claim(
            "running-mean",
            "When x joins a cluster, the mean becomes μ + (x − μ)/(m + 1).",
            "m counts the points before x joins. If it is 0, the old μ drops out",
            evidence=[
                symbolic(
                    "That equals (mμ + x)/(m + 1).",
                    _running_mean,
                    outside="that mμ is the old sum, in each coordinate",
                    control="m is counted after x joins",
                ),
                exhaustive(
                    "el.online ends on the mean, for every sequence of 4 points from {0, 1, 2}.",
                    lambda: labellings(4, 3),
                    lambda points: el.online(points, [7]).centres == (el.mean(points).centre,),
                ),
            ],
        ),
        Claim(
            "mini-batch-step",
            "A mini-batch moves μ to (1 − η)μ + η·(the mean of the batch's points nearest to μ).",
            "0 ≤ η ≤ 1",
            "conditional",
            """A centre with no such point must be left alone. With η = 1 and all the points it is
            Lloyd's update, but in general a step can raise F.""",
            evidence=[
                exhaustive(
                    "With η = 1 and one batch, el.online matches el.run from the grid's centres.",
                    lambda: (start for start in grid_starts() if "centres" in start),
                    _full_batch_is_lloyd,
                ),
                witness(
                    "With points 0, 2, centre 1, the batch {0} and η = 1/2, F goes `2, 5/2`.",
                    lambda: [
                        [s.loss for s in el.online([0, 2], [1], batches=[[0]], rate=0.5).steps]
                    ],
                ),
            ],
        ),
        Claim(
            "decaying-rate-converges",
            "Letting η decay makes the mini-batch centres converge to where they should.",
            "η tends to 0",
            "conditional",
            """Decay is not enough: if it is too quick, a centre stalls short of the mean. The usual
            further conditions are Ση = ∞, Ση² < ∞ and unbiased batches. That these suffice is not
            checked here.""",
            evidence=[
                symbolic(
                    """With one point at 1, a centre at 0 and η = 1/(t + 1)² at step t, that
                    step leaves the two (t + 2)/(2(t + 1)) apart.""",
                    _stall,
                    outside="induction on t, and that this tends to 1/2",
                    control="t + 3 in the numerator",
                ),
                witness("After 99 such steps the centre is at `99/200`.", _stalled_centre),
            ],
        ),
    ],
)

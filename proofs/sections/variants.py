"""Section: the rest of what exactlloyd.theorems promises."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import z3

import exactlloyd as el
from exactlloyd.core.rules import DISTANCES, EMPTIES, RELOCATE, SHIFT, STOPS, TIES, UPDATES, Rules
from exactlloyd.theorems import guarantees
from proofs.cases import Keywords
from proofs.claims import Claim, Section
from proofs.evidence import computed, exhaustive, sampled, solved
from proofs.sections.termination import SAMPLE, STOPPING_TIES, keeps, under


def _rounding_is_best(slip: int) -> Iterator[Any]:
    mean, rounded, rival = z3.Reals("mean rounded rival")
    close = z3.Abs(mean - rounded) <= z3.Q(5 + slip, 10)
    elsewhere = z3.Abs(rival - rounded) >= 1
    yield z3.Implies(z3.And(close, elsewhere), (rounded - mean) ** 2 <= (rival - mean) ** 2)


def _weighted(source: Random) -> Keywords:
    problem = under()(source)
    others = [source.choice((0, 1, 3, Fraction(1, 2))) for _ in problem["points"][1:]]
    return problem | {"weights": [1, *others]}


def _anchored(source: Random) -> Keywords:
    problem = under(("keep",), update=["medoid"], distance=DISTANCES)(source)
    return problem | {"centres": list(dict.fromkeys(problem["points"]))[: len(problem["centres"])]}


def _rule_sets() -> Iterator[tuple[Rules, bool]]:
    ties: list[Any] = [*TIES, lambda nearest, old: nearest[0]]
    empties, stops = (*EMPTIES, RELOCATE), (*STOPS, SHIFT)
    for *names, decimals, anchored in product(
        ties, empties, DISTANCES, UPDATES, DISTANCES, stops, (None, 1), (False, True)
    ):
        yield Rules.of(*names, round_centres=decimals), anchored  # type: ignore[misc]


def _proved_here(rules: Rules, anchored: bool) -> set[str]:
    """The hypotheses of this chapter's claims, restated without reference to `guarantees`."""
    tie, empty, exact = rules.tie_name, rules.empty, rules.round_centres is None
    means = rules.update == "mean" and rules.distance != "manhattan"
    medians = (rules.update, rules.distance) == ("median", "manhattan")
    medoids = rules.update == "medoid" and anchored and tie == "keep"
    chain = exact and (means or medians or medoids)
    progress = chain and tie in STOPPING_TIES and (tie == "keep" or means or empty != "split")
    progress = progress and empty in EMPTIES
    on_grid = not exact and means and tie in STOPPING_TIES and empty in ("keep", "zero")
    proved = {
        "descent": chain and rules.loss == rules.objective,
        "strict-descent": progress and tie == "keep" and empty != "split",
        "progress": progress,
        "termination": (progress or on_grid) and (empty, rules.stop) != ("random", "centres"),
        "fixed-point": rules.stop == "labels" and empty not in ("random", RELOCATE) and tie in TIES,
    }
    return {name for name, holds in proved.items() if holds}


SECTION = Section(
    "Other weights and updates",
    "The same proofs reach further. A run lists what is promised of it in `run.guaranteed`.",
    [
        Claim(
            "weighted-termination",
            """The invariants hold with weights, where only points of positive weight count as
            changing label, and each label enters the sum times its point's weight.""",
            """no weight is negative. For `termination` under `keep` with `random` and stopping on
            labels, none is 0 either""",
            proof="""The decomposition holds with weights, and a positive weight keeps a strict step
            strict. So the arguments apply to the points of positive weight.

            A point of weight 0 moves no centre, but can delay the stop. Once the other labels have
            settled so have the centres, and these tie rules then change its label at most once
            more. The exception is `random`, whose empty centres go on moving. In a round without
            progress each lands on another centre. Under `lowest` or `highest` it loses that tie, or
            it would have taken the point that it landed on. Under `keep` two such centres can pass
            a point of weight 0 back and forth.""",
            evidence=[
                sampled(
                    f"{SAMPLE}, with weights 0, 1/2, 1 and 3.",
                    300,
                    _weighted,
                    keeps("descent", "progress", "termination"),
                )
            ],
        ),
        Claim(
            "medians-terminate",
            "The same invariants hold for k-medians, with the Manhattan loss as J and W.",
            "Manhattan assignment. For `progress` under `lowest` or `highest`, no `split`",
            proof="""The chain needs only that the update gives a best centre, and that reassignment
            minimises the same terms. The one use of the mean's uniqueness was for splits under
            `lowest` and `highest`, which are left out here.

            For the same reason, means may be paired with unsquared Euclidean assignment, which
            picks the same centres. `descent` then concerns the squared loss only.""",
            evidence=[
                sampled(
                    f"{SAMPLE}, without splits.",
                    200,
                    under(update=["median"], empty=EMPTIES[:3]),
                    keeps("descent", "progress", "termination"),
                ),
                sampled(
                    "The same under keep, with splits.",
                    100,
                    under(("keep",), update=["median"], empty=["split"]),
                    keeps("descent", "progress", "termination"),
                ),
                computed(
                    """The update must match the loss. With a mean and Manhattan distance, the
                    points 0, 0, 1 and the centre 0 go from `1` to `4/3`.""",
                    lambda: [r.loss for r in el.run([0, 0, 1], [0], distance="manhattan").rounds],
                ),
            ],
        ),
        Claim(
            "medoids-terminate",
            "The same invariants hold for alternating k-medoids, under each distance.",
            """the tie rule `keep`, and an anchored start: no cluster is empty, and any given centre
            is a member of its own cluster""",
            proof="""A medoid is best only among the members, so the two ends of the chain need each
            centre to be a member. The update makes it one. That member is at distance 0 from its
            centre, so under `keep` it stays. By induction every state is anchored, and no cluster
            is ever empty.""",
            evidence=[
                sampled(
                    f"{SAMPLE}, and start on distinct points.",
                    200,
                    _anchored,
                    keeps("descent", "progress", "termination"),
                )
            ],
        ),
        Claim(
            "rounded-centres-terminate",
            "Rounding each mean to a fixed number of decimals cannot cause a cycle.",
            """rounding to nearest, Euclidean assignment, the tie rule `keep`, `lowest` or
            `highest`, and the empty rule `keep` or `zero`""",
            proof="""By the decomposition, no centre with that many decimals costs less than the
            rounded mean. Let V(z) be the loss about rounded means. If every centre that gains a
            point has that form, the chain and the arguments for `progress` hold with V for W.

            Only a starting centre that has been kept can lack the form. Once it gains a point it is
            rounded, and never returns. So this does not happen within a cycle, and `termination`
            follows. The checker's W is about the exact means, so nothing is promised of it.""",
            evidence=[
                solved(
                    "No value with that many decimals is nearer to a mean than its rounding is.",
                    _rounding_is_best,
                    control="rounding may move a value by 0.6",
                ),
                sampled(
                    f"{SAMPLE}, rounded to 0 or 1 decimals.",
                    200,
                    under(round_centres=(0, 1), empty=EMPTIES[:2]),
                    keeps("termination"),
                ),
            ],
        ),
        Claim(
            "relocation-descends",
            "`descent` also holds under `relocate`, scikit-learn's rule for empty clusters.",
            "any tie rule. No other invariant is promised",
            proof="""That rule moves single points into empty clusters, and then takes the best
            centres. A moved point now costs 0, and the cluster that it left could have kept its
            old centre. So J(s, C′) ≤ J(z, C), and reassignment is as before.""",
            evidence=[
                sampled(f"{SAMPLE}.", 200, under(tuple(TIES), empty=[RELOCATE]), keeps("descent"))
            ],
        ),
        Claim(
            "promises-are-proved",
            "Every invariant that exactlloyd promises for a set of rules is proved above.",
            "positive weights",
            evidence=[
                exhaustive(
                    """theorems.guarantees is compared with these claims' hypotheses, for every tie
                    rule, empty rule, distance, update, loss and stop rule, rounded or not and
                    anchored or not.""",
                    _rule_sets,
                    lambda case: guarantees(*case) <= _proved_here(*case),
                )
            ],
        ),
    ],
)

"""Which rules guarantee which invariants. The arguments are in proofs/README.md."""

from functools import cache

from exactlloyd.core.rules import RELOCATE, Rules

INVARIANTS = {
    "descent": "J never increases",
    "strict-descent": "W strictly decreases on any label change",
    "progress": "the tie rule's own quantity decreases on any label change",
    "termination": "no state repeats",
    "fixed-point": "the end is a fixed point",
}

DECREASING = {
    "keep": "(W, number of empty clusters)",
    "lowest": "(W, sum of labels)",
    "highest": "(W, minus the sum of labels)",
}
"""What `progress` compares, in dictionary order. Each label counts with its point's weight."""


def guarantees(rules: Rules, anchored: bool = False) -> frozenset[str]:
    """The invariants that hold for every input under these rules.

    A medoid is only the best among its cluster's members, so the medoid update needs an
    `anchored` start: no cluster is empty, and any centre is a member of its own cluster.
    """
    rounded = rules.round_centres is not None
    return _guarantees(
        rules.tie_name, rules.empty, rules.distance, rules.update, rules.loss, rules.stop,
        rules.objective, rounded, anchored,
    )  # fmt: skip


@cache
def _guarantees(
    tie: str,
    empty: str,
    distance: str,
    update: str,
    loss: str,
    stop: str,
    objective: str,
    rounded: bool,
    anchored: bool,
) -> frozenset[str]:
    held = set()
    if stop == "labels" and empty not in ("random", RELOCATE) and tie != "function":
        held.add("fixed-point")  # The update depends on the labels alone.
    # Squaring does not change which centre is nearest.
    matched = (distance == "manhattan") == (objective == "manhattan")
    # Under `keep` an anchored medoid is at distance 0 from its centre, so it stays a member.
    if not matched or (update == "medoid" and not (anchored and tie == "keep")):
        return frozenset(held)
    if rounded:
        if update == "mean" and tie in DECREASING and empty in ("keep", "zero"):
            held.add("termination")  # A rounded mean is a best centre on its grid.
        return frozenset(held)
    if loss == objective:
        held.add("descent")
    if empty == RELOCATE:  # A point alone costs nothing, so J falls; but W may stay level.
        return frozenset(held)
    if tie == "keep" and empty != "split":
        held.add("strict-descent")
    # Two halves can have different medians at no gain, which breaks the argument by label sums.
    if tie == "keep" or (tie in DECREASING and (update, empty) != ("median", "split")):
        held.add("progress")
        if stop != "centres" or empty != "random":
            held.add("termination")
    return frozenset(held)

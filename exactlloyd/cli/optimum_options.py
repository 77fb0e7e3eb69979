"""Options that `optimum` and `elbow` share."""

from typing import Any

from exactlloyd.cli.study_options import named_option
from exactlloyd.core.errors import one_of

_OBJECTIVES = {"mean": "k-means", "median": "k-median", "medoid": "k-medoids"}

objective_option = named_option(
    "--objective",
    "What to minimise.  [default: k-means]",
    (*_OBJECTIVES.values(), "k-center"),
)
distance_option = named_option("--distance", "What the loss measures.  [default: the objective's]")


def aim(objective: str | None, stated: dict[str, Any]) -> dict[str, Any]:
    """The keywords, with the objective: the option's, or else that of a problem file's update."""
    update = one_of("update", stated.pop("update", "mean"), _OBJECTIVES)
    return {**stated, "objective": objective or _OBJECTIVES[update]}

"""`exactlloyd objective`."""

from typing import Any

import click

from exactlloyd.cli.options import (
    data_options,
    keywords,
)
from exactlloyd.cli.output import format_option, print_json, print_text
from exactlloyd.cli.study_options import (
    centres_option,
    labels_option,
    named_option,
)
from exactlloyd.files.problems import DATA_KEYS


@click.command()
@data_options
@centres_option
@labels_option
@named_option(
    "--kind", "The objective.  [default: k-means]", ("k-means", "k-median", "k-medoids", "k-center")
)
@named_option("--distance", "For all but k-means.  [default: euclidean]")
@format_option()
def command(kind: str | None, output_format: str, **given: Any) -> None:
    """Evaluate an objective for given centres, labels or both.

    \b
    Example:
      exactlloyd objective --points "0,2,9" --centres "11/3" --kind k-median
    """
    from exactlloyd.cli.listings import Roster, shown
    from exactlloyd.study.objectives import objective, read_kind, total_weight

    # A problem file's distance belongs to its run, so only the option counts here.
    stated = keywords(given, (*DATA_KEYS, "centres", "labels"))
    Roster.take(stated)
    kind, distance = read_kind(kind or "k-means", given["distance"])
    loss = objective(**stated, kind=kind, distance=distance)
    share = loss / total_weight(stated["points"], stated.get("weights"), stated.get("floats"))
    if output_format == "json":
        print_json({"kind": kind, "distance": distance, "loss": loss, "per_point": share})
    else:
        print_text(f"{kind} objective, {distance} distance: {shown(loss)}")
        print_text(f"per {'unit of weight' if 'weights' in stated else 'point'}: {shown(share)}")

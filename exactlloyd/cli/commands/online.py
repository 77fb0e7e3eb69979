"""`exactlloyd online`."""

from typing import Any

import click

from exactlloyd.cli.options import data_options, keywords, named_option, tie_option
from exactlloyd.cli.output import format_option, print_json, print_text, progress
from exactlloyd.cli.study_options import centres_option
from exactlloyd.files.problems import DATA_KEYS


@click.command()
@data_options
@centres_option
@click.option(
    "--counts", metavar="LIST", help="How many points each centre holds already.  [default: 0]"
)
@click.option(
    "--members",
    metavar="LIST",
    help="Start from these points, which count as members: names, or numbers from 1.",
)
@click.option("-k", "--k", "k", type=int, help="Start from the first k points as members.")
@click.option(
    "--rate",
    metavar="RATE",
    help='Such as "1/2", "1/(t+1)" or a list with one rate a step.  [default: running mean]',
)
@click.option("--batch-size", type=int, help="Points a step.  [default: 1]")
@click.option(
    "--batch", "batches", metavar="LIST", multiple=True, help="The points of one step. Repeatable."
)
@click.option(
    "--passes", type=int, default=1, show_default=True, help="How often to go through them."
)
@click.option(
    "--seed", type=int, help="Shuffle each pass with this seed.  [default: keep the order]"
)
@tie_option
@named_option("--distance", "What nearest means.  [default: sqeuclidean]")
@format_option()
def command(
    counts: str | None,
    members: str | None,
    rate: str | None,
    batch_size: int | None,
    batches: tuple[str, ...],
    passes: int,
    output_format: str,
    **given: Any,
) -> None:
    """Move the centres after each point or mini-batch.

    \b
    Example:
      exactlloyd online --points "0,2,3,9,10" --centres "0,3" --batch-size 2 --rate 1/2
    """
    from exactlloyd.cli.listings import Roster, places, print_table, shown
    from exactlloyd.engine.online import online
    from exactlloyd.engine.records import groups_of
    from exactlloyd.files.inline import parse_list

    stated = keywords(given, (*DATA_KEYS, "centres", "k", "seed", "tie", "distance"))
    roster = Roster.take(stated)
    with progress() as report:
        result = online(
            **stated,
            counts=None if counts is None else parse_list(counts, "--counts"),
            members=None if members is None else roster.indices(members, "--members"),
            rate=parse_list(rate, "--rate") if rate and "," in rate else rate,
            batch_size=batch_size,
            batches=[roster.indices(batch, "--batch") for batch in batches] or None,
            passes=passes,
            progress=report,
        )
    if output_format == "json":
        steps = [
            {
                **{key: getattr(step, key) for key in ("batch", "assigned", "centres", "counts")},
                "ties": [tie._asdict() for tie in step.ties],
                "shifts": [shift._asdict() for shift in step.shifts],
            }
            for step in result.steps
        ]
        print_json(
            {
                "centres": result.centres,
                "labels": result.labels,
                "loss": result.loss,
                "steps": steps,
            }
        )
        return
    rows = (
        (
            step.number,
            "; ".join(
                f"{roster.listed([step.batch[at] for at in group])} → c{j}"
                for j, group in enumerate(groups_of(step.assigned, len(step.centres)), 1)
                if group
            ),
            places((shift.rate,) for shift in step.shifts),
            places(step.centres),
            roster.listed([tie.point for tie in step.ties]),
        )
        for step in result.steps
    )
    print_table(("step", "assigned", "rates", "centres", "tied"), rows, len(result.steps))
    print_text(f"centres: {places(result.centres)}\nloss F: {shown(result.loss)}")
    if (held := result.held_loss) is not None:
        print_text(f"loss J, with each point where it last joined: {shown(held)}")

"""`exactlloyd pam`."""

from typing import Any

import click

from exactlloyd.cli.options import data_options, k_option, keywords, named_option
from exactlloyd.cli.output import format_option, print_json, print_text, progress
from exactlloyd.cli.study_options import centres_option, matrix_option
from exactlloyd.core.errors import InvalidInput
from exactlloyd.files.problems import DATA_KEYS


@click.command()
@data_options
@matrix_option
@centres_option
@click.option(
    "--medoids", metavar="LIST", help="Start from these points: names, or numbers from 1."
)
@k_option
@named_option("--distance", "What the loss adds up.  [default: euclidean]")
@click.option(
    "--swap",
    "swaps",
    metavar="OUT,IN",
    multiple=True,
    help="Also give the loss of this swap at the start. Repeatable.",
)
@click.option("--all-swaps", is_flag=True, help="Also give the loss of every swap at the start.")
@click.option("--max-rounds", type=int, help="Stop after this many swaps.")
@format_option()
def command(
    matrix: bool,
    medoids: str | None,
    swaps: tuple[str, ...],
    all_swaps: bool,
    output_format: str,
    **given: Any,
) -> None:
    """Swap medoids while that lowers the loss (PAM).

    \b
    Example:
      exactlloyd pam --points "1,2,3,8,9,10,25" --medoids "1,2" --swap "1,7"
    """
    from exactlloyd.cli.listings import Roster, places, print_table, shown
    from exactlloyd.study.pam import Swap, pam

    stated = keywords(given, (*DATA_KEYS, "centres", "k", "distance", "max_rounds"))
    roster = Roster.take(stated, matrix)
    if medoids is not None:
        stated["medoids"] = roster.indices(medoids, "--medoids")
    named = [roster.indices(swap, "--swap") for swap in swaps]
    if any(len(pair) != 2 for pair in named):
        raise InvalidInput(
            '--swap: give the medoid that leaves and the point that enters, like "1,7"'
        )
    with progress() as report:
        result = pam(**stated, progress=report)
    start = result.rounds[0]
    tried = {Swap(*pair): start.swapped(*pair).loss for pair in named}
    tried |= start.swap_costs() if all_swaps else {}

    if output_format == "json":
        print_json(
            {
                **{
                    key: getattr(result, key)
                    for key in ("medoids", "centres", "labels", "loss", "settled")
                },
                "rounds": [
                    {
                        "medoids": step.medoids,
                        "loss": step.loss,
                        "swap": step.swap and step.swap._asdict(),
                    }
                    for step in result.rounds
                ],
                "swaps": [
                    {**swap._asdict(), "loss": loss, "change": loss - start.loss}
                    for swap, loss in tried.items()
                ],
            }
        )
        return
    if tried:
        print_text("Swaps from the start:")
        costs = (
            (*map(roster.name, swap), shown(loss), shown(loss - start.loss))
            for swap, loss in tried.items()
        )
        print_table(("out", "in", "loss", "change"), costs, len(tried))
        print_text("Best swaps:")
    rows = (
        (
            number,
            " → ".join(map(roster.name, step.swap or ())),
            roster.listed(step.medoids),
            shown(step.loss),
        )
        for number, step in enumerate(result.rounds)
    )
    print_table(("round", "swap", "medoids", "loss"), rows, len(result.rounds))
    print_text(
        "No single swap lowers the loss." if result.settled else "Stopped; a swap still pays."
    )
    if result.centres is not None:
        print_text(f"centres: {places(result.centres)}")
    print_text(f"clusters: {roster.clusters(result.labels, len(result.medoids))}")

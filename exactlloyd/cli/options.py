"""The options that state a problem, shared by every command that takes one.

A command stacks the groups that it needs, and gathers their values with `**given`:

    @click.command()
    @data_options
    @start_options
    @rule_options
    def command(**given):
        problem = pose(**keywords(given))
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import click

from exactlloyd.cli.output import print_note
from exactlloyd.core.floats import READINGS
from exactlloyd.core.rules import DISTANCES, EMPTIES, PRESETS, STOPS, TIES, UPDATES
from exactlloyd.files.sources import gather
from exactlloyd.files.sources import input_paths as input_paths

Command = TypeVar("Command", bound=Callable[..., Any])


def _stacked(*decorators: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _named(flag: str, choices: Collection[str], purpose: str) -> Any:
    """The library validates the choice, so that files and options get the same message."""
    return click.option(flag, metavar=f"[{'|'.join(choices)}]", help=purpose)


data_options = _stacked(
    click.argument("file", required=False, type=click.Path(allow_dash=True, readable=False)),
    click.option("--points", metavar="LIST", help='Such as "0,2,3" or "A(1,2), B(3,4)".'),
    click.option("--names", metavar="LIST", help="A name for each point."),
    click.option("--weights", metavar="LIST|FILE", help="A weight for each point."),
    _named("--floats", READINGS, "How to read an array's floats. Text is read as written."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number."),
    click.option(
        "--columns", metavar="LIST", help="The coordinates' columns: headings or numbers."
    ),
    click.option("--ignore", "--exclude", "ignore", metavar="LIST", help="Columns to leave out."),
    click.option("--name-column", metavar="COLUMN", help="The column of names."),
    click.option("--weight-column", metavar="COLUMN", help="The column of weights."),
    click.option("--header/--no-header", default=None, help="Whether the table has a header."),
)
"""FILE or --points, and how to read them. Gives points, names, weights and floats."""

k_option = click.option("-k", "--k", "k", type=int, help="The number of clusters.")
seed_option = click.option(
    "--seed", type=int, help="The seed of every random choice.  [default: 0]"
)

start_options = _stacked(
    click.option(
        "--centres", "--centers", "centres", metavar="LIST|FILE", help="Start from these centres."
    ),
    click.option("--labels", metavar="LIST|FILE", help="Start from these labels, counted from 0."),
    k_option,
    click.option("--init", metavar="NAME", help="How to choose k centres.  [default: k-means++]"),
    seed_option,
)

rule_options = _stacked(
    _named("--preset", PRESETS, "A set of rules, which the options below override."),
    _named("--tie", TIES, "Where a tied point goes.  [default: keep]"),
    _named("--empty", EMPTIES, "Where an empty cluster's centre goes.  [default: keep]"),
    _named("--update", UPDATES, "What a cluster's centre is.  [default: mean]"),
    _named("--distance", DISTANCES, "What nearest means.  [default: the update's own]"),
    _named("--loss", DISTANCES, "What the loss adds up.  [default: the distance]"),
    _named("--stop", STOPS, "Stop when this no longer changes.  [default: labels]"),
    click.option("--max-rounds", type=int, help="Stop after this many rounds."),
    click.option(
        "--round-centres",
        "--round-centers",
        "round_centres",
        type=int,
        help="Round each new centre to this many decimals.",
    ),
)


def keywords(given: Mapping[str, Any], only: Collection[str] | None = None) -> dict[str, Any]:
    """The keywords for `pose`: those of FILE, overridden by the options that were given.

    `only` keeps just some, for a command that has no use for a problem file's start or rules.
    """
    source = gather(given)
    if source.columns is not None:
        print_note(source.columns.sentence())
    return {key: value for key, value in source.keywords.items() if only is None or key in only}

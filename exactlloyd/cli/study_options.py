"""Options that the commands about objectives and starts share."""

from collections.abc import Collection
from typing import Any, NoReturn

import click

from exactlloyd.cli.output import finish, print_note
from exactlloyd.core.errors import InvalidInput
from exactlloyd.core.rules import DISTANCES

centres_option = click.option(
    "--centres", "--centers", "centres", metavar="LIST|FILE", help="The centres to start from."
)
labels_option = click.option("--labels", metavar="LIST|FILE", help="The labels, counted from 0.")
matrix_option = click.option(
    "--matrix", is_flag=True, help="Read the input as a square matrix of distances."
)
budget_option = click.option(
    "--budget", type=float, default=60, show_default=True, help="Give up after this many seconds."
)


def named_option(flag: str, purpose: str, choices: Collection[str] = DISTANCES) -> Any:
    return click.option(flag, metavar=f"[{'|'.join(choices)}]", help=purpose)


def required_k(stated: dict[str, Any]) -> Any:
    """Take k out of a problem's keywords."""
    if "k" not in stated:
        raise InvalidInput("the number of clusters is missing; give -k")
    return stated.pop("k")


def finish_search(complete: bool, advice: str = "raise --budget") -> NoReturn:
    if not complete:
        print_note(f"Incomplete: the search was cut short; {advice} for the rest.")
    finish("holds" if complete else "undecided")

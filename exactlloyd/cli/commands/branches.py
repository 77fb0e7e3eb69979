"""`exactlloyd branches`."""

from typing import Any

import click

from exactlloyd.cli.options import data_options, keywords, rule_options, start_options
from exactlloyd.cli.output import finish, format_option, print_json, print_text, progress
from exactlloyd.cli.study_options import budget_option, finish_search


@click.command()
@data_options
@start_options
@rule_options
@click.option(
    "--limit", type=int, default=10_000, show_default=True, help="The most branches to find."
)
@budget_option
@format_option()
def command(limit: int, budget: float, output_format: str, **given: Any) -> None:
    """List every way that a run's ties can go.

    Each branch names the tie rules that yield it, so --tie plays no part. Exits with 1 if some
    branch cycles.

    \b
    Example:
      exactlloyd branches --points "6,12,18,24,30,42,48" --centres "10,20"
    """
    from exactlloyd.cli.listings import MOST_LISTED, Roster, places, shown
    from exactlloyd.files.results import run_data
    from exactlloyd.study.branches import tie_branches

    stated = keywords(given)
    roster = Roster.take(stated)
    with progress() as report:
        found = tie_branches(
            **stated, names=roster.names, limit=limit, budget=budget, progress=report
        )
    if output_format == "json":
        branches = [
            {"tie_rules": b.rules, "choices": [c._asdict() for c in b.choices], **run_data(b.run)}
            for b in found
        ]
        print_json({"complete": found.complete, "branches": branches})
    else:
        for number, branch in enumerate(found.branches[:MOST_LISTED], 1):
            run = branch.run
            print_text(
                f"Branch {number} of {len(found):,}: {', '.join(branch.rules) or 'no named rule'}"
            )
            for step in run.rounds:
                tied = (f"{roster.name(i)} → c{step.labels[i] + 1}" for i, _ in step.ties)
                if choices := ", ".join(tied):
                    print_text(f"  ties in round {step.number}: {choices}")
            print_text(f"  {run.outcome} in round {run.round_count}, loss {shown(run.loss)}")
            print_text(f"  centres {places(run.centres)}; clusters {roster.sets(run.groups)}")
        if len(found) > MOST_LISTED:
            print_text(f"… and {len(found) - MOST_LISTED:,} more; --format json has them all")
    if found.complete and any(branch.run.outcome == "cycle" for branch in found):
        finish("fails")
    finish_search(found.complete, "raise --budget or --limit")

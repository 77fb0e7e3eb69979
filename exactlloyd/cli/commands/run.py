"""`exactlloyd run`: one exact run, as a trace, a summary or JSON."""

import sys
from typing import TYPE_CHECKING, Any

import click

from exactlloyd.cli.options import data_options, input_paths, rule_options, start_options
from exactlloyd.cli.output import finish, format_option, print_json, print_text, progress

if TYPE_CHECKING:
    from exactlloyd.engine.records import Run


@click.command()
@data_options
@start_options
@rule_options
@click.option(
    "--check",
    type=click.Choice(["auto", "full", "sums"], case_sensitive=False),
    default="auto",
    help="Recheck every point in every round, or only the clusters' sums.  [default: by size]",
)
@click.option(
    "--trace/--summary",
    default=None,
    help="Print every round, or the result.  [default: a trace, unless the run is large]",
)
@click.option("--certificate", metavar="FILE", help="Save a certificate for `exactlloyd verify`.")
@click.option("--labels-out", metavar="FILE", help="Save the final labels as CSV, counted from 0.")
@format_option()
def command(
    check: str,
    trace: bool | None,
    certificate: str | None,
    labels_out: str | None,
    output_format: str,
    **given: Any,
) -> None:
    """Run Lloyd's algorithm exactly, checking every round.

    Give the points in FILE or after --points, and a start: --centres, --labels or -k. Options
    override the file. Exits with 1 on a cycle or a failed invariant.

    \b
    Examples:
      exactlloyd run --points "0,2,3,9,10" --centres "0,3"
      exactlloyd run data.csv -k 3 --labels-out labels.csv
    """
    from exactlloyd.engine.api import pose
    from exactlloyd.engine.loop import solve
    from exactlloyd.files.results import json_text, labels_csv, run_data
    from exactlloyd.files.sources import gather
    from exactlloyd.files.writing import check_outputs, write_file

    if given["file"] is None and given["points"] is None and not sys.stdin.isatty():
        given["file"] = "-"
    outputs = [path for path in (certificate, labels_out) if path is not None]
    check_outputs(outputs, input_paths(given))

    with progress() as report:
        source = gather(given)
        run = solve(pose(**source.keywords), check, progress=report)

    if certificate is not None:
        write_file(certificate, json_text(run.certificate()) + "\n")
    if labels_out is not None:
        write_file(labels_out, labels_csv(run))
    if "-" not in outputs:
        columns = source.columns
        if output_format == "json":
            print_json(run_data(run) | ({"columns": columns.roles()} if columns else {}))
        else:
            print_text((f"{columns.sentence()}\n" if columns else "") + _account(run, trace))
    finish("fails" if run.violations else "holds")


def _account(run: "Run", traced: bool | None) -> str:
    from exactlloyd.render.trace import is_large, summary, trace

    if traced is None:
        traced = not is_large(run)
    return trace(run) if traced else summary(run)

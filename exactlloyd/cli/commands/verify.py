"""`exactlloyd verify`: replay a saved certificate with the independent checker."""

import click

from exactlloyd.cli.output import finish, format_option, print_json, print_text
from exactlloyd.core.errors import InvalidInput


@click.command()
@click.argument("file")
@format_option()
def command(file: str, output_format: str) -> None:
    """Check every point in every round of a saved certificate.

    Exits with 0 if it is a true run, even one that reports failed invariants; with 1 if it is
    false, 2 if it cannot be read, and 3 if it uses a rule that the checker does not know.

    \b
    Example:
      exactlloyd run --points "0,2,3,9,10" --centres "0,3" --certificate proof.json
      exactlloyd verify proof.json
    """
    from exactlloyd.engine.certificates import verify
    from exactlloyd.files.text import MAX_DATA_BYTES, place_of, read_bytes
    from exactlloyd.theorems import INVARIANTS

    data = read_bytes(file, MAX_DATA_BYTES)
    try:
        verdict = verify(data)
    except InvalidInput as error:
        raise InvalidInput(f"{place_of(file)}: {error}") from None
    if output_format == "json":
        print_json(
            {
                "status": verdict.status,
                "reason": verdict.reason,
                "violations": verdict.violations,
                "findings": [finding._asdict() for finding in verdict.findings],
            }
        )
    else:
        print_text(f"{verdict.status}: {verdict.reason}")
        for number, name in verdict.findings:
            print_text(
                f"As the certificate reports, {name} fails in round {number}: "
                f"it is false that {INVARIANTS[name]}."
            )
    finish(verdict.status)

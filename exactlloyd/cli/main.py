"""The `exactlloyd` command: it finds its subcommands, and turns errors into exit statuses."""

import codecs
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from exactlloyd.cli import commands
from exactlloyd.cli.output import printable
from exactlloyd.core.errors import CheckFailed, InvalidInput

BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

_ASCII = {"≈": "~", "−": "-", "√": "sqrt", "≤": "<=", "≥": ">=", "→": "->", "…": "..."}


class Commands(click.Group):
    """Each module of `commands` is a subcommand, imported only when it is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = map(os.path.splitext, os.listdir(commands.__path__[0]))
        return sorted(n.replace("_", "-") for n, end in files if end == ".py" and n[0].isalpha())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:  # Left to click, this would exit with 1: "a check failed".
            _leave(CLOSED_PIPE)

    def main(self, *args: Any, **settings: Any) -> NoReturn:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # The caller closed it.
                setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (open until exit)
        codecs.register_error("exactlloyd", _respelled)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="exactlloyd")
        try:
            sys.exit(super().main(*args, **{**settings, "standalone_mode": False}) or 0)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            _leave(BAD_INPUT)
        except click.ClickException as error:
            context = getattr(error, "ctx", None)
            advice = f" See '{context.command_path} --help'." if context else ""
            _leave(BAD_INPUT, error.format_message() + advice)
        except InvalidInput as error:
            _leave(BAD_INPUT, str(error))
        except OSError as error:
            _leave(BAD_INPUT, f"{error.filename or 'input or output'}: {error.strerror or error}")
        except MemoryError:
            _leave(BAD_INPUT, "there is not enough memory; try a smaller problem")
        except (click.Abort, KeyboardInterrupt):
            _leave(INTERRUPTED, "interrupted")
        except CheckFailed as error:
            _leave(INTERNAL_ERROR, str(error))
        except Exception:
            sys.excepthook(*sys.exc_info())
            _leave(INTERNAL_ERROR, "this is a bug in exactlloyd; please report it with the input")


def _respelled(error: Any) -> tuple[str, int]:
    """What is printed for a character that the console's encoding lacks."""
    character = error.object[error.start]
    return _ASCII.get(character, ascii(character)[1:-1]), error.start + 1


def _leave(status: int, message: str = "") -> NoReturn:
    with suppress(OSError):
        if message:
            click.echo(f"exactlloyd: {printable(' '.join(message.split()))}", err=True)
    try:
        sys.stdout.flush()
    except OSError:  # Python flushes again as it exits, and would print a complaint of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


@click.group("exactlloyd", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactlloyd", message="%(package)s %(version)s")
def main() -> None:
    """k-means in exact arithmetic, with the termination proof checked at every step.

    \b
    Example:
      exactlloyd run --points "0,2,3,9,10" --centres "0,3"

    Every command exits with 0 (holds), 1 (a check failed, or a cycle or counterexample was
    found), 2 (bad input) or 3 (undecided).
    """

"""A predicate or tie rule named as FILE.py:FUNCTION. The file runs as any script of yours would."""

import runpy
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from typing import Any

from exactlloyd.core.errors import InvalidInput, quoted


def source_of(reference: str) -> str:
    """The file in FILE.py:FUNCTION or FILE.py; empty for any other text."""
    paths = (reference.rpartition(":")[0], reference)
    return next((path for path in paths if path.lower().endswith(".py")), "")


def function_at(reference: str) -> Callable[..., Any]:
    """The function, with its errors turned into messages and its printing kept off the results."""
    path = source_of(reference)
    name = reference[len(path) + 1 :]

    def guarded(function: Callable[..., Any], *arguments: object) -> Any:
        try:
            with redirect_stdout(sys.stderr):
                return function(*arguments)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise InvalidInput(
                f"{reference} raised {cause}; correct that file or its name"
            ) from None

    function = guarded(runpy.run_path, path).get(name)
    if not callable(function):
        raise InvalidInput(f"{path} has no function {quoted(name)}; name one, as in {path}:my_rule")
    return wraps(function)(lambda *arguments: guarded(function, *arguments))

"""Writing a file whole or not at all, and never over an input."""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from exactlloyd.core.errors import InvalidInput
from exactlloyd.files.text import FilePath


def check_output(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse a path that cannot be written, or is one of the inputs under any name."""
    if os.path.isdir(path or "."):
        raise InvalidInput(f"{path or '.'} is a folder; name a file to write")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InvalidInput(f"{path}: its folder does not exist; create it, or choose another")
    if os.path.isfile(path):
        if any(_is_same(path, 0 if source == "-" else source) for source in inputs):
            raise InvalidInput(f"{path} is an input of this command; write to another file")
        if not os.access(path, os.W_OK):
            raise InvalidInput(f"{path} is read-only; write to another file")


def check_outputs(paths: Sequence[FilePath], inputs: Sequence[FilePath]) -> None:
    """Refuse, before any work is done, outputs that would fail or would overwrite each other."""
    for path in paths:
        check_output(path, inputs)
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InvalidInput("two outputs go to the same file; give each its own")


def write_file(path: FilePath, content: str | bytes, inputs: Iterable[FilePath] = ()) -> None:
    """Text is written as UTF-8, with its line ends as they are. "-" is standard output."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    check_output(path, inputs)
    if path == "-" or _is_same(path, 1):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device.
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}; choose another") from None


def _is_same(path: FilePath, other: FilePath | int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.stat(other))
    except OSError:
        return False


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".exactlloyd-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

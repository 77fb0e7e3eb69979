"""Reading a file, or standard input, as bytes or as text."""

import io
import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass

from exactlloyd.core.errors import InvalidInput

FilePath = str | os.PathLike[str]
"""A file's path, or "-" for standard input."""

MAX_BYTES = 50 * 2**20
MAX_DATA_BYTES = 2**30
"""The limit for points and certificates, which may be far larger than other files."""
ENCODINGS = ["utf_8", "utf_16", "cp950", "cp1252"]


@dataclass(frozen=True, slots=True)
class Text:
    """A file's text, with its line ends untouched, and how it was stored."""

    text: str
    encoding: str = "utf_8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """Other text, stored in the same way."""
        return self.bom + text.encode(self.encoding)


def place_of(path: FilePath) -> str:
    """What messages call this file."""
    return "standard input" if path == "-" else str(path)


def read_bytes(path: FilePath, limit: int = MAX_BYTES) -> bytes:
    data = io.BytesIO()
    try:
        size = 0 if path == "-" else os.path.getsize(path)
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            # In pieces: one read of `limit` bytes would reserve them all, even for a small file.
            while size <= limit and data.write(file.read(1 << 20)):
                size = data.tell()
    except OSError as error:
        raise InvalidInput(f"{place_of(path)}: {error.strerror}; check the path") from None
    if size > limit:
        raise InvalidInput(
            f"{place_of(path)} is larger than the limit of {limit >> 20} MB; split it"
        )
    return data.getvalue()


def decode(data: bytes, place: str) -> Text:
    from charset_normalizer import from_bytes

    # No threshold: mathematics looks like noise to the detector, which is only to rank.
    matches = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise InvalidInput(f"{place} is not text in a known encoding; save it as UTF-8 text")
    encoding = match.encoding
    if encoding == "utf_16":
        encoding += "_be" if data[0] == 0xFE else "_le"
    return Text(str(match), encoding, "\ufeff".encode(encoding) if match.bom else b"")


def read_text(path: FilePath, limit: int = MAX_BYTES) -> Text:
    return decode(read_bytes(path, limit), place_of(path))

"""CSV, TSV and XLSX files as rows of text cells. No cell's text is changed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

from exactlloyd.core.errors import InvalidInput, quoted
from exactlloyd.files.text import FilePath, decode, place_of, read_bytes

SEPARATORS = "\t;,|"
"""In order of preference: commas inside cells are far commoner than tabs or semicolons."""

_SAMPLE_ROWS = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\r?\n')


class Row(NamedTuple):
    number: int
    """Counted from 1, as a spreadsheet shows it."""
    cells: tuple[str, ...]
    kinds: Mapping[int, str] = MappingProxyType({})
    """By column, the workbook cells that were not text: "number", "date", "error", or "formula"
    for a formula that was saved without its value."""

    def cell(self, column: int) -> str:
        """Empty past the end of a short row."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    """The rows that hold anything, titles and headers included. They may differ in length."""

    place: str
    rows: list[Row]
    separator: str | None = None
    """None for a workbook."""


def read_table(path: FilePath, sheet: str | None = None) -> Table:
    """`sheet` is a sheet's name or number, and is needed if several sheets hold data."""
    return parse_table(read_bytes(path), place_of(path), sheet)


def parse_table(data: bytes, place: str, sheet: str | None = None) -> Table:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidInput(f"{place} is an old or locked workbook; save it as .xlsx or .csv")
    if is_workbook(data):
        from exactlloyd.files.workbooks import workbook_table

        return workbook_table(data, place, sheet)
    if sheet is not None:
        raise InvalidInput(f"{place} is not a workbook, so it has no sheet {quoted(sheet)}")
    return text_table(decode(data, place).text, place)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def text_table(text: str, place: str, separator: str | None = None) -> Table:
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() - 1 :], declared[1]
    separator = separator or max(SEPARATORS, key=lambda mark: _regularity(text, mark))
    rows, number = [], 0
    try:
        for number, cells in enumerate(_records(text, separator, strict=True), 1):
            if "".join(cells).strip():
                rows.append(Row(number, tuple(cells)))
    except csv.Error as error:
        raise InvalidInput(
            f"{place}, row {number + 1}: {error}; check that its quotation marks are paired"
        ) from None
    if not rows:
        raise InvalidInput(f"{place} is empty; give it at least one row")
    return Table(place, rows, separator)


def _records(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)


def _regularity(text: str, separator: str) -> tuple[int, bool]:
    """How many rows this separator splits, and splits alike. With no evidence, a comma wins."""
    records = _records(text[: csv.field_size_limit()], separator, strict=True)
    widths: Counter[int] = Counter()
    try:
        for cells in islice(records, _SAMPLE_ROWS):
            if len(cells) > 1 and not cells[0].startswith("#"):
                widths[len(cells)] += 1
    except csv.Error:
        pass  # The rows before it still count; `text_table` reports the error if it is real.
    return widths.total() + max(widths.values(), default=0), not widths and separator == ","

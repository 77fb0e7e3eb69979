"""From a file and typed values to the keywords of `pose`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exactlloyd.core.errors import InvalidInput
from exactlloyd.files.problems import KEYS, read_problem, spelled_out
from exactlloyd.files.tables import read_table


@dataclass(frozen=True, slots=True)
class Source:
    keywords: dict[str, Any]
    columns: Any = None


def input_paths(given: Mapping[str, Any]) -> list[str]:
    """The files that these options read, which no output may overwrite."""
    return [given[key] for key in ("file", "centres", "labels", "weights") if given.get(key)]


def gather(given: Mapping[str, Any]) -> Source:
    typed = {key: given[key] for key in KEYS if given.get(key) is not None}
    path, stated = given.get("file"), {}
    if path is None and "points" not in typed:
        raise InvalidInput("there are no points; give a file, or --points")
    if path is not None and path.endswith((".toml", ".json")):
        stated = read_problem(path)
    elif path is not None:
        stated = {"points": [row.cells for row in read_table(path).rows]}
    return Source(spelled_out(stated | typed, "options"))

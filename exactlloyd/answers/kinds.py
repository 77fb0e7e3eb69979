"""For each kind of answer, how one reading is compared with the expected value."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exactlloyd.answers import expected as wanted
from exactlloyd.answers.expected import Member, Point
from exactlloyd.answers.intervals import interval_of, is_range
from exactlloyd.answers.layout import Item, Nest, bare, laid_out, leaves, members, restating
from exactlloyd.answers.matching import best_pairing
from exactlloyd.answers.precision import Precision, number_status, worst
from exactlloyd.answers.readings import Reading
from exactlloyd.answers.syntax import Ambiguous, Number, Symbol, Unreadable
from exactlloyd.core.errors import quoted

Numbers = tuple[Number, ...]


class Comparison(NamedTuple):
    status: str
    fits: bool
    """The reading has the expected shape, so no less likely reading need be tried."""
    typed: Any
    matched: tuple[int | None, ...] = ()
    brackets: str = ""


@dataclass(frozen=True, slots=True)
class Context:
    precision: Precision
    names: Mapping[str, Point]
    text: str

    def status(self, typed: Numbers | str, expected: Member) -> str:
        """Of one point, given by its coordinates or its name."""
        if isinstance(typed, str) or isinstance(expected, str):
            return "exact" if typed == expected else "wrong"
        if len(typed) != len(expected):
            return "wrong"
        pairs = zip(typed, expected, strict=True)
        return worst([number_status(a, b, self.precision) for a, b in pairs])


def _number(item: Item) -> Number:
    item = bare(item)
    if isinstance(item, Symbol):
        raise Unreadable(f"{quoted(item.text) if item.text else 'a formula in it'} is not a number")
    if isinstance(item, Nest):
        for leaf in leaves(item):
            _number(leaf)
        raise Ambiguous("it has a list where one number belongs")
    return item


def _key(name: str) -> str:
    """x_1, X1, x_{1} and x₁ are one name."""
    return re.sub(r"[\\_{}\s]", "", unicodedata.normalize("NFKC", name)).casefold()


def _in_order(item: Item, names: Sequence[str] = ()) -> tuple[Item, ...]:
    """A list's members; if each has a label, as in "y = 2, x = 1", in the labels' order."""
    item = bare(item)
    if not isinstance(item, Nest) or not all(item.labels) or not item.items:
        return members(item)
    keys = [_key(label) for label in item.labels]
    order = [_key(name) for name in names]
    if sorted(keys) != sorted(order):
        order = sorted(keys, key=lambda key: (len(key), key))
        is_series = len({key.rstrip("0123456789") for key in keys}) == 1 and keys[0][0].isalpha()
        if keys != order and not (is_series or set(keys) <= set("xyz")):
            raise Ambiguous("its labels are in an unknown order")
    if len(set(keys)) < len(keys):
        raise Ambiguous("it gives one label two values")
    return tuple(item.items[keys.index(key)] for key in order)


def _coordinates(item: Item) -> Numbers:
    return tuple(map(_number, _in_order(item)))


def _committed(reading: Reading) -> Item:
    """The values of a reading that offers no choice among them."""
    item = laid_out(reading.node)
    if reading.joins & {"or", "to"}:
        if all(isinstance(leaf, Symbol) for leaf in leaves(item)):
            raise Unreadable("it holds no value")
        raise Ambiguous("it offers more than one answer")
    return item


def number(reading: Reading, expected: Any, context: Context) -> Comparison:
    item = laid_out(reading.node)
    if isinstance(item, Nest):
        if any(label[:1].isdigit() for label in item.labels):
            raise Ambiguous("a colon or an arrow joins two numbers")
        values = [_number(leaf) for leaf in leaves(item)]
        if reading.joins == {"or"} and len(values) == 2:  # "22/3 or 7.33" is one value twice.
            item = restating(*values)
            status = number_status(_number(item), expected, context.precision)
            return Comparison("ambiguous" if status == "wrong" else status, True, item)
        if len(values) != 1 and item.brackets and not reading.joins:
            return Comparison("wrong", False, None)
        if len(values) > 1:
            raise Ambiguous("it gives more than one value")
    typed = _number(item)
    return Comparison(number_status(typed, expected, context.precision), True, typed)


def point(reading: Reading, expected: Point, context: Context) -> Comparison:
    item = bare(_committed(reading))
    if isinstance(item, Symbol) and context.names:
        typed = _member(item, context, ())
    else:
        typed = _coordinates(item)
    status = context.status(typed, expected)
    if isinstance(item, Nest) and item.brackets == "{}" and not all(item.labels):
        status = worst([status, "ambiguous"])  # A set has no first coordinate.
    return Comparison(status, len(typed) == len(expected), typed)


def _rows(item: Item, width: int) -> tuple[Numbers, ...]:
    """A list of points. A flat list is one point, except on the line."""
    item = bare(item)
    if width > 1 and not any(isinstance(bare(row), Nest) for row in members(item)):
        return (_coordinates(item),)
    return tuple(map(_coordinates, members(item)))


def _shape(rows: Sequence[Sequence[object]]) -> list[int]:
    return [len(row) for row in rows]


def _ungrouped(typed: Sequence[Numbers], expected: Sequence[Point]) -> bool:
    return len(typed) == 1 < len(expected) and len(typed[0]) == sum(_shape(expected))


def centres(reading: Reading, expected: Sequence[Point], context: Context) -> Comparison:
    item = bare(_committed(reading))
    if context.names and all(isinstance(bare(centre), Symbol) for centre in members(item)):
        typed: Sequence[Any] = tuple(_member(centre, context, ()) for centre in members(item))
    else:
        typed = _rows(item, len(expected[0]))
    if _ungrouped(typed, expected):
        raise Ambiguous("it does not say which coordinates belong together")
    status, matched = best_pairing(typed, expected, context.status)
    return Comparison(status, _shape(typed) == _shape(expected), typed, matched)


def table(reading: Reading, expected: Sequence[Point], context: Context) -> Comparison:
    item = bare(_committed(reading))
    lines = [members(bare(row)) for row in _in_order(item, list(context.names))]
    if len(lines) > 1 and all(isinstance(cell, Symbol) for cell in lines[0]):
        lines.pop(0)  # The heading.
    if all(len(line) > 1 and isinstance(line[0], Symbol) for line in lines):
        heads = tuple(line[0].text for line in lines if isinstance(line[0], Symbol))
        rows = tuple(Nest(line[1:], ("",) * len(line[1:])) for line in lines)
        lines = [members(row) for row in _in_order(Nest(rows, heads), list(context.names))]
    typed = tuple(tuple(map(_number, line)) for line in lines)
    turned = tuple(zip(*typed, strict=True)) if len(set(_shape(typed))) == 1 else ()
    if _shape(typed) != _shape(expected) == _shape(turned):
        typed, turned = turned, ()
    if _shape(typed) != _shape(expected):
        if _ungrouped(turned, expected):
            raise Ambiguous("it does not say where its rows end")
        return Comparison("wrong", False, typed)
    status = worst(map(context.status, typed, expected))
    if status == "wrong" and _shape(turned) == _shape(expected):
        if worst(map(context.status, turned, expected)) != "wrong":
            raise Ambiguous("it is right only if rows and columns are exchanged")
    return Comparison(status, True, typed)


def _label(item: Item) -> str:
    item = bare(item)
    if isinstance(item, Symbol) and item.text:
        return _key(item.text)
    value = _number(item)
    if value.restated or value.form not in ("integer", "decimal", "words"):
        raise Unreadable("a label is a whole number or a name")
    return str(value.value)


def _renamed(labels: Sequence[object]) -> list[int]:
    first: dict[object, int] = {}
    return [first.setdefault(label, len(first)) for label in labels]


def labels(reading: Reading, expected: Sequence[object], context: Context) -> Comparison:
    item = bare(_committed(reading))
    items = _in_order(item, list(context.names))
    if isinstance(item, Nest) and not any(item.labels):  # A long list wraps over lines.
        wrapped = (members(x) if isinstance(x, Nest) and not x.brackets else (x,) for x in items)
        items = tuple(x for line in wrapped for x in line)
    typed = tuple(map(_label, items))
    if len(typed) == 1 < len(expected):  # 00011, whose zeros the number has lost, or AAABB.
        run = re.search(r"(?:\d+|\b[A-Ha-h]+)(?=\W*$)", unicodedata.normalize("NFKC", context.text))
        typed = tuple(run[0].casefold()) if run and _is_run(run[0], typed[0]) else typed
    fits = len(typed) == len(expected)
    words = [label for label in typed if label.isalpha() and len(label) > 1]
    if words and (not fits or len(set(typed)) == len(typed)):
        raise Unreadable(f"{quoted(words[0])} is not a label")
    return Comparison("exact" if _renamed(typed) == _renamed(expected) else "wrong", fits, typed)


def _is_run(run: str, label: str) -> bool:
    return run.casefold().lstrip("0") == label.lstrip("0")


def _spelled(name: str, known: Sequence[str]) -> str | None:
    """The one known name that a typed name stands for."""
    alike = [name] if name in known else [other for other in known if _key(other) == _key(name)]
    return alike[0] if len(alike) == 1 else None


def _member(item: Item, context: Context, known: Sequence[str]) -> Numbers | str:
    item = bare(item)
    if not isinstance(item, Symbol):
        if known:
            raise Unreadable("it has numbers where names belong")
        return _coordinates(item)
    name = _spelled(item.text, [*known, *context.names])
    if name is None:
        # A name like the real ones is a wrong point. Anything else may be a word.
        if any(len(other) == len(_key(item.text)) <= 3 for other in (*known, *context.names)):
            return item.text
        raise Unreadable(f"{quoted(item.text)} is not the name of a point")
    if name in context.names:
        return tuple(Number(value, item.start, item.end) for value in context.names[name])
    return name


def _collection(item: Item, expected: Sequence[Member], context: Context) -> tuple[Any, ...]:
    """The points in one list, by value or by name."""
    known = [name for name in expected if isinstance(name, str)]
    item = bare(item)
    if isinstance(item, Symbol) and not _spelled(item.text, [*known, *context.names]):
        if item.text and set(item.text) <= {*known, *context.names}:  # ABC
            item = Nest(tuple(Symbol(x, item.start, item.end) for x in item.text), ())
    in_space = any(not isinstance(other, str) and len(other) > 1 for other in expected)
    if in_space and members(item) and all(isinstance(x, Number) for x in members(item)):
        return (_coordinates(item),)
    return tuple(_member(x, context, known) for x in members(item))


def partition(
    reading: Reading, expected: Sequence[Sequence[Member]], context: Context
) -> Comparison:
    item = bare(_committed(reading))
    points = [x for group in expected for x in group]
    groups = members(item)
    if isinstance(item, Nest) and not any(isinstance(x, Nest) for x in groups):
        is_run = any(isinstance(x, Symbol) for x in groups) and len(groups) < len(points)
        if not (all(item.labels) or (is_run and not item.brackets)):
            if not item.brackets and len(expected) > 1:
                _collection(item, points, context)
                raise Ambiguous("it does not say where its groups end")
            groups = (item,)
    elif len(expected) == 1 and all(isinstance(x, Nest) and x.brackets == "()" for x in groups):
        groups = (item,) if any(len(x) > 1 for x in points if not isinstance(x, str)) else groups
    typed = tuple(_collection(group, points, context) for group in groups)
    # An empty cluster may be written or left out.
    padding = len(typed) - len(expected)
    status, matched = best_pairing(
        [*typed, *[()] * -padding],
        [*expected, *[()] * padding],
        lambda a, b: best_pairing(a, b, context.status)[0] if len(a) == len(b) else "wrong",
    )
    matched = tuple(j if j is not None and j < len(expected) else None for j in matched)
    return Comparison(status, sum(_shape(typed)) == len(points), typed, matched[: len(typed)])


def set_(reading: Reading, expected: Sequence[Member], context: Context) -> Comparison:
    if is_range(reading):
        return Comparison("ambiguous" if "to" in reading.joins else "wrong", False, None)
    item = laid_out(reading.node)
    listed = _collection(item, expected, context)
    typed = tuple({_identity(x): x for x in listed}.values())
    status, matched = best_pairing(typed, expected, context.status)
    outer = bare(item)
    is_pair = isinstance(outer, Nest) and outer.brackets in ("[]", "()") and len(typed) == 2
    if is_pair and all(isinstance(x, Number) for x in members(outer)) and status != "wrong":
        raise Ambiguous("its brackets may mean an interval")
    return Comparison(status, len(typed) == len(expected), typed, matched)


def _identity(member: Numbers | str) -> object:
    if isinstance(member, str):
        return member
    return tuple((x.value, *(link.value for link in x.restated)) for x in member)


def names(reading: Reading, expected: Sequence[str], context: Context) -> Comparison:
    typed = _collection(_committed(reading), expected, Context(context.precision, {}, ""))
    status = "exact" if list(typed) == list(expected) else "wrong"
    return Comparison(status, len(typed) == len(expected), typed)


def interval(reading: Reading, expected: Point, context: Context) -> Comparison:
    ends, brackets = interval_of(reading)
    typed = tuple(map(_number, ends))
    if len(typed) == 1 and expected[0] == expected[1]:
        typed, brackets = typed * 2, "[]"
    status = context.status(typed, expected)
    if brackets != "[]":
        status = worst([status, "wrong" if brackets else "ambiguous"])
    return Comparison(status, len(typed) == 2, typed, brackets=brackets)


class Kind(NamedTuple):
    prepare: Callable[[Any, Mapping[str, Point]], Any]
    compare: Callable[[Reading, Any, Context], Comparison]


def _points(value: Any, known: Mapping[str, Point]) -> list[Member]:
    return [wanted.member(x, known) for x in wanted.listed(value)]


KINDS = {
    "number": Kind(lambda value, _: wanted.exact(value), number),
    "point": Kind(lambda value, _: wanted.point(value), point),
    "centres": Kind(lambda value, _: wanted.rows(value), centres),
    "labels": Kind(lambda value, _: [str(x) for x in wanted.listed(value)], labels),
    "partition": Kind(lambda value, k: [_points(x, k) for x in wanted.listed(value)], partition),
    "interval": Kind(lambda value, _: wanted.ends(value), interval),
    "set": Kind(lambda value, known: list(dict.fromkeys(_points(value, known))), set_),
    "names": Kind(lambda value, _: [str(x) for x in wanted.listed(value)], names),
    "table": Kind(lambda value, _: wanted.rows(value), table),
}

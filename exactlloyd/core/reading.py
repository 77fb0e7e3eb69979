"""The door for points, centres, weights and labels, in whatever form a caller holds them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from itertools import chain
from math import isfinite
from typing import Any

from exactlloyd.core.errors import InvalidInput, one_of, quoted, whole_number
from exactlloyd.core.floats import READINGS, is_float, read_floats
from exactlloyd.core.points import Point, Points
from exactlloyd.core.rationals import exact_text, rational

_ARRAY_SIZE = 200  # From this many values, an array is quicker read whole.
_LIST_SIZE = 20_000  # From this many, a list repays importing numpy.


def read_points(values: Any, floats: str | None = None, noun: str = "point") -> Points:
    """Exact points from numbers or rows of numbers, an array or a data frame.

    `floats` is "decimal", "binary", or None to take decimals when every float is a short one.
    """
    if floats is not None:
        floats = None if floats == "auto" else one_of("floats", floats, READINGS)
    if isinstance(values, Points):
        return values
    if not isinstance(values, list | tuple):
        values = _unwrapped(values, noun)
    if hasattr(values, "dtype"):
        if values.size >= _ARRAY_SIZE and (points := _array_points(values, floats)):
            return points
        # tolist would widen a float32, and so hide that it is a short decimal.
        narrow = values.dtype.kind == "f" and values.dtype.itemsize != 8
        values = [list(row) for row in values] if narrow else values.tolist()
    rows = _table(values, noun)
    kinds = set(map(type, chain.from_iterable(rows)))
    if kinds == {int}:
        return Points(rows)
    large = len(rows) * len(rows[0]) >= _LIST_SIZE and kinds <= {int, float}
    if large and all(type(x) is float or abs(x) < 10**15 for x in chain.from_iterable(rows)):
        import numpy

        if points := _array_points(numpy.array(rows, dtype=float), floats):
            return points
    return Points.of(rows) if kinds <= {int, Fraction} else _mixed_points(rows, floats, noun)


def _array_points(array: Any, floats: str | None) -> Points | None:
    from exactlloyd.core.arrays import array_points

    return array_points(array, floats)


def _unwrapped(values: Any, noun: str) -> Any:
    """A list, or a two-dimensional array."""
    if hasattr(values, "columns") and len(set(map(str, values.dtypes))) > 1:
        # One array for all columns would round large integers and widen float32.
        names = values.columns
        columns = (
            (values[c] for c in names)
            if not hasattr(values, "items")
            else (column for _, column in values.items())
        )
        arrays = (column.to_numpy() for column in columns)
        lists = (list(a) if a.dtype.kind == "f" and a.itemsize != 8 else a.tolist() for a in arrays)
        return list(zip(*lists, strict=True))
    if hasattr(values, "__array__") and not isinstance(values, Sequence):
        import numpy

        if numpy.ma.is_masked(values):
            raise InvalidInput(f"{noun}s: some values are masked; fill them in or drop their rows")
        array = numpy.asarray(values)
        if array.ndim not in (1, 2):
            raise InvalidInput(f"{noun}s: the array has shape {array.shape}; give one row a {noun}")
        if array.ndim == 1:
            return array.tolist() if array.dtype.kind == "O" else array.reshape(-1, 1)
        return array
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InvalidInput(f"{noun}s: {quoted(values)} is not a list; give one entry a {noun}")
    return list(values)


def _table(values: Sequence[Any], noun: str) -> list[tuple[Any, ...]]:
    rows = [
        tuple(v) if type(v) in (list, tuple) or _is_row(v) else (v,)  # The first test is for speed.
        for v in values
    ]
    if not rows or not rows[0]:
        raise InvalidInput(f"{noun}s: there are none; give at least one {noun}, with a value")
    if len(set(map(len, rows))) > 1:
        i = next(i for i, row in enumerate(rows) if len(row) != len(rows[0]))
        raise InvalidInput(
            f"{noun} {i + 1} has dimension {len(rows[i])}, but {noun} 1 has dimension "
            f"{len(rows[0])}; give every {noun} the same number of coordinates"
        )
    return rows


def _is_row(value: object) -> bool:
    if isinstance(value, int | float | str | bytes | Mapping | Set):
        return False
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def _mixed_points(rows: list[tuple[Any, ...]], floats: str | None, noun: str) -> Points:
    d = len(rows[0])
    cells = list(chain.from_iterable(rows))
    floating = []
    for at, value in enumerate(cells):
        if is_float(value) and isfinite(value):
            floating.append(at)
            continue
        place = f"{noun} {at // d + 1}" + (f", coordinate {at % d + 1}" if d > 1 else "")
        if is_float(value):
            raise InvalidInput(f"{place} is {value}; give a finite number, or drop that {noun}")
        cells[at] = rational(value, place)
    exact, reading = read_floats([cells[at] for at in floating], floats)
    for at, value in zip(floating, exact, strict=True):
        cells[at] = value
    table = [cells[start : start + d] for start in range(0, len(cells), d)]
    return Points.of(table, reading if floating else None)


def _read_beside(values: Any, points: Points, floats: str | None, noun: str) -> Points:
    """Floats that go with binary points are binary too."""
    forced = floats not in (None, "auto")
    return read_points(
        values, "binary" if points.floats == "binary" and not forced else floats, noun
    )


def read_centre_table(values: Any, points: Points, floats: str | None = None) -> Points:
    """Centres for these points, still on their own grid."""
    centres = _read_beside(values, points, floats, "centre")
    if centres.d != points.d:
        raise InvalidInput(
            f"the centres have dimension {centres.d}, but the points have dimension {points.d}; "
            f"give each centre as many coordinates as a point"
        )
    return centres


def read_centres(values: Any, points: Points, floats: str | None = None) -> tuple[Point, ...]:
    """Centres for these points."""
    return tuple(read_centre_table(values, points, floats))


def read_weights(values: Any, points: Points, floats: str | None = None) -> Points | None:
    """One weight a point, held as points on the line. None stands for weights of 1."""
    if values is None:
        return None
    weights = _read_beside(values, points, floats, "weight")
    if (weights.n, weights.d) != (points.n, 1):
        raise InvalidInput(
            f"weights: there are {weights.n * weights.d} for {points.n} points; "
            "give a flat list with one weight a point"
        )
    least, most = weights.extremes()
    if least < 0:
        i = next(i for i, (w,) in enumerate(weights.rows) if w < 0)
        raise InvalidInput(
            f"weight {i + 1} is {exact_text(weights[i][0])}, which is negative; use 0 or more"
        )
    if most == 0:
        raise InvalidInput("weights: all are 0; give some point a positive weight")
    return weights


def read_labels(values: Any, points: Points, k: int | None = None) -> tuple[int, ...]:
    """One label a point, counted from 0, and below k if that is given."""
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InvalidInput(f"labels: {quoted(values)} is not a list; give one label a point")
    labels = values.tolist() if hasattr(values, "tolist") else list(values)
    if not isinstance(labels, list) or len(labels) != points.n:
        count = len(labels) if isinstance(labels, list) else 1
        raise InvalidInput(f"labels: there are {count} for {points.n} points; give one a point")
    if set(map(type, labels)) != {int}:
        labels = [_label(value, i) for i, value in enumerate(labels)]
    if min(labels) < 0 or (k is not None and max(labels) >= k):
        i = next(i for i, z in enumerate(labels) if z < 0 or (k is not None and z >= k))
        span = "from 0" if k is None else f"from 0 to {k - 1}"
        raise InvalidInput(
            f"the label of point {i + 1} is {quoted(labels[i])}, which is out of range; "
            f"number the clusters {span}"
        )
    return tuple(labels)


def read_indices(setting: str, values: Any, n: int) -> tuple[int, ...]:
    """Indices of points, counted from 0."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InvalidInput(f"{setting}: {quoted(values)} is not a list; give indices of points")
    return tuple([whole_number(setting, i, 0, n - 1) for i in values])


def _label(value: Any, i: int) -> int:
    place = f"the label of point {i + 1}"
    label = (
        Fraction(float(value)) if is_float(value) and isfinite(value) else rational(value, place)
    )
    if label.denominator != 1:
        raise InvalidInput(f"{place} is {quoted(value)}; use a whole number")
    return label.numerator

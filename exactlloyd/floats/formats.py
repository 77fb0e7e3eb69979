"""Float formats in exact terms."""

from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

PRECISIONS = ("float64", "float32")


def roundoff(precision: str) -> Fraction:
    """u: one rounding errs by at most this share of its result."""
    return Fraction(float(np.finfo(precision).eps)) / 2


def ulp(value: Fraction, precision: str) -> Fraction:
    """The spacing of the format's floats around this value."""
    info, size = np.finfo(precision), abs(value)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    return Fraction(2) ** ((max(power, info.minexp) if size else info.minexp) - info.nmant)


def nearest_float(value: Fraction, precision: str = "float64") -> float:
    """The value rounded once, halves to even. Going through float64 would round a float32 twice.

    >>> nearest_float(1 + Fraction(1, 2**24) + Fraction(1, 2**60), "float32") > 1
    True
    """
    spacing = ulp(value, precision)
    rounded = round(value / spacing) * spacing
    if abs(rounded) > float(np.finfo(precision).max):
        return inf if value > 0 else -inf
    return float(rounded)


def precision_of(*tables: Any) -> str:
    """float32 if any of these arrays, data frames or lists holds it."""
    return "float32" if any(map(_holds_float32, tables)) else "float64"


def _holds_float32(table: Any) -> bool:
    if isinstance(table, list | tuple):
        return bool(table) and _holds_float32(table[0])
    kinds = [table.dtype] if hasattr(table, "dtype") else getattr(table, "dtypes", ())
    return any(str(kind).lower().endswith("float32") for kind in kinds)

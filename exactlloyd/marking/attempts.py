"""Putting one student's attempts in order, by their numbers or times."""

import re
from collections.abc import Sequence
from datetime import datetime

from exactlloyd.marking.responses import Response

ATTEMPTS = ("first", "last", "best")

_CHINESE_DATE = str.maketrans({"年": "/", "月": "/", "日": " "})
_CHINESE_HALF = re.compile(r"([上下])午\s*([\d:]+)")


def in_order(attempts: Sequence[Response]) -> list[Response] | None:
    """From first to last, or None if the file's times leave that open.

    A file with no attempt numbers and no times is in order already.
    """
    stamps = [attempt.when for attempt in attempts if attempt.when is not None]
    if len(stamps) < 2:
        return list(attempts)
    orders = set()
    for day_first in (False, True):  # 1/2/2027 may be either day, so both must agree.
        try:
            keys = [_moment(stamp, day_first) for stamp in stamps]
            orders.add(tuple(sorted(range(len(keys)), key=keys.__getitem__)))
        except (ValueError, OverflowError):
            return None
        if len(set(keys)) < len(keys):
            return None
    return [attempts[i] for i in orders.pop()] if len(orders) == 1 else None


def _moment(stamp: str, day_first: bool) -> tuple[float, datetime]:
    from dateutil.parser import parse

    if re.fullmatch(r"\d+(\.\d+)?", stamp):  # An attempt's number, or a spreadsheet's day count.
        return float(stamp), datetime.min
    stamp = _CHINESE_HALF.sub(lambda m: f" {m[2]} {'AM' if m[1] == '上' else 'PM'}", stamp)
    year_first = re.match(r"\d{4}", stamp) is not None
    stamp = re.sub(r"\s*([年月])\s*", r"\1", stamp).translate(_CHINESE_DATE)
    return 0, parse(stamp, dayfirst=day_first and not year_first, ignoretz=True)

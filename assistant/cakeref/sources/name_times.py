"""Finds the date and time in a file's name, as cameras and messengers write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_TIME = (
    r"(?:[\s,_t.-]+|[\s,_]+[^\W\d_]{1,5}(?:[\s_][^\W\d_]{1,3})?[\s_]+|)"  # " at ", " v ", " um ", " a las "
    r"(?:(?P<early_half>[ap]m|上午|下午|午前|午後|오전|오후)\s?)?"
    r"(?P<hour>\d\d?(?=\D)|\d\d)(?P<mark>[\s_.:h-]?)(?P<minute>\d\d)(?:(?:(?P=mark)|m)(?P<second>\d\d)(?:[._-]?(?P<milli>\d{3}))?)?"
    r"(?:[\s_-]?(?P<half>[ap]\.?\s?m|dop|odp)(?![^\W\d_]))?"
)
_DATES = (
    r"(?P<year>20\d\d)(?P<dash>[-_. ]?)(?P<month>\d\d?)(?P=dash)(?P<day>\d\d?)",  # 2026-12-25, 20261225
    r"(?P<day>\d\d?)[-_.] ?(?P<other>\d\d?)[-_.] ?(?P<year>20\d\d|\d\d)",  # 25-12-2026 or 12-25-26
    rf"{_MONTH} (?P<day>\d\d?),? (?P<year>20\d\d)",  # Dec 25 2026
    rf"(?P<day>\d\d?)\.?[ -]{_MONTH},?[ -](?P<year>20\d\d)",  # 25 Dec 2026
)
_PATTERNS = [re.compile(rf"(?<!\d){date}{_TIME}") for date in _DATES]
_UNIX_TIME = re.compile(r"(?<!\d)(1[5-9]\d{8})(\d{3})?(?!\d)")  # seconds or milliseconds, from 2017 to 2033
_MORNING = ("a", "dop", "上午", "午前", "오전")
_NAMED_IN_UTC = "pxl_"  # by Google's phones


def time_in_name(stem: str, month_first: bool = False) -> datetime | None:
    """It has a time zone only where the form of the name implies one. `month_first` decides 01-02-2026."""
    name = stem.casefold()
    for pattern in _PATTERNS:
        for found in pattern.finditer(name):
            with suppress(ValueError):
                moment = _moment(found.groupdict(), month_first)
                return moment.replace(tzinfo=UTC) if name.startswith(_NAMED_IN_UTC) else moment
    if unix := _UNIX_TIME.search(name):
        return datetime.fromtimestamp(int(unix[1]) + int(unix[2] or 0) / 1000, UTC)
    return None


def _moment(parts: dict[str, str], month_first: bool) -> datetime:
    day, hour = int(parts["day"]), int(parts["hour"])
    if "other" in parts:
        month = int(parts["other"])
        if month > 12 or (month_first and day <= 12):
            day, month = month, day
    else:
        month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.index(parts["month"]) + 1
    if half := parts["half"] or parts["early_half"]:
        hour = hour % 12 + (0 if half.startswith(_MORNING) else 12)
    rest = int(parts["minute"]), int(parts["second"] or 0), int(parts["milli"] or 0) * 1000
    return datetime(2000 + int(parts["year"]) % 100, month, day, hour, *rest)

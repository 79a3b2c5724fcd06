"""Turn a written date into ISO 8601, keeping only the part that is certain."""

import datetime
import re
from collections.abc import Iterable

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_MONTH_NUMBERS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(MONTHS, 1)
    for spelling in (name.lower(), name[:3].lower(), str(number), f"{number:02}")
}
_YEAR = r"(?P<year>(?:1\d|2[01])\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[a-z]{3,9})"
_GAP = r"[-/., ]+"
_TIME = r"(?:(?:t|,? )\d\d?:\d\d.*)?"
_FORMS = [
    re.compile(form + _TIME, re.I | re.A)
    for form in (
        rf"{_YEAR}(?:[.,]0+)?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}{_GAP}(?P<month>\d\d?|[a-z]{{3,9}})(?:{_GAP}{_DAY})?",
        rf"(?:[a-z]+,? )?{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"(?:[a-z]+,? )?{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"(?P<month>\d\d?|[a-z]{{3,9}}){_GAP}{_YEAR}",
    )
]
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ]+(\d\d?)[-/. ]+{_YEAR}{_TIME}", re.I | re.A)
_ANY_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)", re.A)
_MAX_LENGTH = 60


def puts_day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's `01/02/2024` is in February. None unless its other dates agree on that."""
    matches = filter(None, (_YEAR_LAST.fullmatch(cell.strip()) for cell in cells))
    numbers = [(int(match[1]), int(match[2])) for match in matches]
    orders = {first > second for first, second in numbers if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def parse_date(cell: str, day_first: bool | None = None) -> tuple[str | None, bool]:
    """The certain part of a date, and whether that is all that the cell says."""
    cell = " ".join(cell.split())
    if len(cell) > _MAX_LENGTH:
        return None, False
    for form in _FORMS:
        if match := form.fullmatch(cell):
            parts = match.groupdict("")
            date = iso_date(**parts)
            return date, date is not None and date.count("-") + 1 == sum(map(bool, parts.values()))
    if match := _YEAR_LAST.fullmatch(cell):
        first, second, year = match.groups()
        readings = {False: iso_date(year, first, second), True: iso_date(year, second, first)}
        complete = {date for date in readings.values() if date and date.count("-") == 2}
        if len(complete) == 2 and day_first is not None:
            return readings[day_first], True
        return (complete.pop(), True) if len(complete) == 1 else (year, False)
    years = set(_ANY_YEAR.findall(cell))
    return (years.pop() if len(years) == 1 else None), not cell


def iso_date(year: str, month: str = "", day: str = "") -> str | None:
    """As much of the date as is valid. The month is a number or an English name."""
    if not _ANY_YEAR.fullmatch(year := year.strip()):
        return None
    number = month_number(month)
    if number is None:
        return year
    if not day:
        return f"{year}-{number:02}"
    try:
        return datetime.date(int(year), number, int(day)).isoformat()
    except ValueError, OverflowError:
        return year


def month_number(month: str) -> int | None:
    return _MONTH_NUMBERS.get(month.strip().lower())

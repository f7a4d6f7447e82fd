"""Reading a column of dates. The day is the one that is written, whatever the time zone."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache

from dateutil import parser as dateutil_parser

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.records import Notice

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = rf"(?:(?:{'|'.join(_WEEKDAYS)})[a-z]*\.?,? +)?"
_YEAR_FIRST = re.compile(_WEEKDAY + r"(\d{4})[-/. 年] ?(\d\d?)[-/. 月] ?(\d\d?)(?!\d)", re.I)
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:\.0|\d{4}|\d{6}|[T ]\d.*)?$")
_YEAR_LAST = re.compile(_WEEKDAY + r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])", re.I)
_NUMBER = re.compile(r"(\d{1,19})(?:\.\d+)?")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.I)
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")
_DAY = r"(?<![\w.:/-])(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH, _YEAR = r"(?<!\w)(?P<month>[^\W\d]{3,10})\.?", r"(?P<year>[12]\d{3})(?!\d)"
_NAMED_MONTH = [
    re.compile(rf"{_DAY}\.? (?:de |of )?{_MONTH},? (?:del? )?{_YEAR}"),
    re.compile(rf"{_MONTH} {_DAY},? {_YEAR}"),
]
_ANY_DATE = re.compile(
    "|".join(re.sub(r"\?P<\w+>", "", form.pattern) for form in _NAMED_MONTH)
    + r"|(?<!\d)(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?!\d)"
)
_MONTH_LANGUAGES = ("en", "fr", "de", "de_AT", "es", "nl", "it", "pt", "sv", "da", "nb")
_MAX_DATE_CHARS = 100


class DateColumn:
    """Reads the dates of one table, one at a time.

    `all_values` is called only if a date may have either the day or the month first, to see which
    order the other dates use.
    """

    def __init__(self, table: str, order: str | None, all_values: Callable[[], Iterable[str]]):
        self._table = table
        self._stated_order = order
        self._settled_order: str | None = None
        self._all_values = all_values
        self._n_unread = 0
        self._first_unread = ""

    def read(self, value: str, position: str) -> date | None:
        readings = _readings(value, self._stated_order)
        if len(set(readings.values())) > 1:
            self._settled_order = self._settled_order or self._settle(value, position)
            return readings[self._settled_order]
        if not readings:
            self._n_unread += 1
            self._first_unread = self._first_unread or f"{value[:60]!r} ({position})"
        return next(iter(readings.values()), None)

    def notices(self) -> list[Notice]:
        if not self._n_unread:
            return []
        order = f" with --date-order {self._stated_order}" if self._stated_order else ""
        return [
            Notice(
                f"{self._table}: {self._n_unread:,} date(s) can't be read{order}, such as "
                f"{self._first_unread}. Those documents are kept without a date, and the value is "
                "in `meta`. Write dates as 2024-03-04, or name another column with --date-column."
            )
        ]

    def _settle(self, value: str, position: str) -> str:
        examples: dict[str, str] = {}
        try:
            for other in self._all_values():
                orders = _readings(other, None).keys() & {"dmy", "mdy"}
                if len(orders) == 1:
                    examples.setdefault(orders.pop(), other)
        except DamagedSourceError:
            # If there are examples to go on, the main pass reports the damage after the sound rows.
            if not examples:
                raise
        if len(examples) == 1:
            return next(iter(examples))
        evidence = "no other date in the column settles it"
        if examples:
            evidence = f"the column has both {examples['dmy']!r} and {examples['mdy']!r}"
        raise SourceError(
            f"{self._table}, {position}: {value!r} may have the day or the month first, and "
            f"{evidence}. Say which with --date-order dmy or --date-order mdy."
        )


def unambiguous_day(value: str, order: str | None = None) -> date | None:
    days = possible_days(value, order)
    return days.pop() if len(days) == 1 else None


def possible_days(value: str, order: str | None = None) -> set[date]:
    return set(_readings(value, order).values())


def date_within(line: str) -> str | None:
    """Find the first date in a line such as "Economy, Monday 4 March 2024, p. 3"."""
    for match in _ANY_DATE.finditer(line):
        if _readings(match[0], None):
            return match[0]
    return None


def utc_moment(value: str) -> datetime | None:
    """Convert an ISO 8601 time to UTC without a time zone. Return None if it can't be read."""
    try:
        moment = datetime.fromisoformat(value.strip())
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


def _readings(value: str, order: str | None) -> dict[str, date]:
    """Return each day that the value may mean, keyed by the order of its parts, such as "dmy"."""
    if len(value) > _MAX_DATE_CHARS:
        return {}
    value = " ".join(value.split()).lstrip("'")  # Spreadsheets mark text with an apostrophe.
    if match := _YEAR_LAST.match(value):
        first, second, third = match.groups()
        days = {"dmy": _day(third, second, first), "mdy": _day(third, first, second)}
        if order == "ymd" and len(third) == 2:
            days = {"ymd": _day(first, second, third)}
        elif order in days:
            days = {order: days[order]}
        possible = {order: day for order, day in days.items() if day}
        weekday = value[:3].lower()
        named = {
            order: day for order, day in possible.items() if _WEEKDAYS[day.weekday()] == weekday
        }
        return named or possible
    day = None
    if match := _YEAR_FIRST.match(value) or _COMPACT.match(value):
        day = _day(*match.groups())
    if day is None and (match := _NUMBER.fullmatch(value)):
        day = _counted_day(match[1])
    if day is None:
        day = _day_with_named_month(value)
    if day is None and _MONTH_NAME.search(value):
        # Every time of day is replaced by the same one, so that the cache hits more often.
        day = _spelled_day(_CLOCK.sub("12:00", value))
    return {"ymd": day} if day else {}


def _day(year: str, month: str, day: str) -> date | None:
    # A two-digit year gets its century by the POSIX rule.
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _counted_day(digits: str) -> date | None:
    """Read a number as a spreadsheet's day number, or as Unix time in seconds, ms, µs or ns."""
    number = int(digits)
    if 20_000 <= number < 70_000:
        return date(1899, 12, 30) + timedelta(days=number)
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number // per_second < 4 * 10**9:
            return date(1970, 1, 1) + timedelta(seconds=number // per_second)
    return None


def _day_with_named_month(value: str) -> date | None:
    """Find a date whose month is a word, ignoring other words such as a weekday or an edition."""
    for form in _NAMED_MONTH:
        if (match := form.search(value)) and (month := _months().get(_plain(match["month"]))):
            return _day(match["year"], str(month), match["day"])
    return None


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        _plain(name): number
        for language in _MONTH_LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


def _plain(month: str) -> str:
    """Return the month's name in lower case, without accents or a full stop."""
    return (
        unicodedata.normalize("NFD", month.lower()).encode("ascii", "ignore").decode().rstrip(".")
    )


@lru_cache(maxsize=1 << 14)
def _spelled_day(value: str) -> date | None:
    # dateutil fills in missing parts from a default date. If two defaults give different days, a
    # part is missing.
    try:
        days = {
            dateutil_parser.parse(value, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
        }
    except (ValueError, OverflowError):
        return None
    return days.pop() if len(days) == 1 else None

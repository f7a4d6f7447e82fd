"""Renderers of dates and ages. "Now" is the time of the page's revision."""

from datetime import date

from nerpipe.sources.wiki.wikitext.gaps import UNKNOWN
from nerpipe.sources.wiki.wikitext.templates.call import Call, Renderer

# calendar.month_name isn't used because it follows the machine's locale.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_DATE_STYLES = ("dmy", "mdy", "ymd", "iso", "none")


def year_month_day(call: Call) -> str:
    year, month, day = call[1], call[2], call[3].lstrip("0")
    if month.isdecimal() and len(month) <= 2 and 1 <= int(month) <= 12:
        month = _MONTHS[int(month) - 1]
    if day and (call["df"].lower() == "us" or call["mf"]):
        return f"{month} {day}, {year}"
    return " ".join(filter(None, (day, month, year)))


def as_of(call: Call) -> str:
    if call["alt"]:
        return call["alt"]
    opening = "" if call["bare"] else "Since" if call["since"] else "As of"
    words = (opening.lower() if call["lc"] else opening, call["pre"], year_month_day(call))
    return " ".join(filter(None, words)) + call["post"]


def as_written(call: Call) -> str:
    return " ".join(part for part in call.unnamed if part.lower() not in _DATE_STYLES)


def old_style_date(call: Call) -> str:
    return f"{call[1]} {call[2]}"


def age(call: Call) -> str:
    today = call.page.revised.date() if call.page.revised else None
    start, end = _date_at(call, 1), _date_at(call, 4) or today
    if start is None or end is None:
        return UNKNOWN
    return str(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))


def _date_at(call: Call, index: int) -> date | None:
    try:
        return date(int(call[index]), int(call[index + 1] or 1), int(call[index + 2] or 1))
    except (ValueError, OverflowError):
        return None


def current(pattern: str) -> Renderer:
    def render(call: Call) -> str:
        if (now := call.page.revised) is None:
            return UNKNOWN
        return pattern.format(year=now.year, month=_MONTHS[now.month - 1], day=now.day)

    return render

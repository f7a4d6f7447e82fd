"""The days, weeks, months or years of a chart."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from nerpipe.pages import formats
from nerpipe.pages.panels import Tab, tabs
from nerpipe.pages.scene import Scene

_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
# The longest span of dates, in days, for which each unit is the default.
_LONGEST_SPAN = {"day": 62, "week": 400, "month": 15 * 366, "year": 10**7}
_MOST_BARS = 1500


def drawn(scene: Scene) -> tuple[date, date]:
    """Return the first and the last day of a chart. The corpus must have dates."""
    corpus, (since, until) = scene.corpus, scene.dates
    assert corpus.first_day and corpus.last_day and corpus.first_drawn and corpus.last_drawn
    first = max(since, corpus.first_day) if since else corpus.first_drawn
    last = min(until, corpus.last_day) if until else corpus.last_drawn
    return (first, last) if first <= last else (since or last, until or first)


def unit(scene: Scene) -> str:
    """Return the unit that the address asks for, if it suits the span of dates.

    Otherwise return the finest unit that still gives wide bars.
    """
    chosen = scene.address.text("unit")
    return chosen if chosen in _possible(scene) else _default(scene)


def unit_tabs(scene: Scene) -> list[Tab]:
    labels = {one: one.title() for one in _possible(scene)}
    return tabs(scene.address, "unit", labels, unit(scene), _default(scene))


def bounds(scene: Scene, start: date, unit: str) -> dict[str, date]:
    """Return the date filters that select the documents of one bar."""
    first, last = drawn(scene)
    step = relativedelta(**{f"{unit}s": 1})
    end = last if start.year == date.max.year else start + step - timedelta(1)
    return {"since": max(start, first), "until": min(end, last)}


def label(start: date, unit: str) -> str:
    if unit in ("day", "week"):
        return "Week of " * (unit == "week") + formats.day(start)
    return f"{start:%b} " * (unit == "month") + str(start.year)


def _span(scene: Scene) -> int:
    first, last = drawn(scene)
    return (last - first).days


def _default(scene: Scene) -> str:
    return next(one for one, longest in _LONGEST_SPAN.items() if _span(scene) <= longest)


def _possible(scene: Scene) -> list[str]:
    return [
        one
        for one, days in _DAYS.items()
        if 1 <= _span(scene) / days <= _MOST_BARS or one == _default(scene)
    ]

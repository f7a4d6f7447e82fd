"""What is rising, and what is new."""

from datetime import date, timedelta

from nerpipe.pages import columns, formats
from nerpipe.pages.panels import Column, Page, Panel, Tab
from nerpipe.pages.questions import TOP, call
from nerpipe.pages.scene import Scene

_SIZE = 20


def trends(scene: Scene) -> Page:
    if not scene.corpus.has_timeline:
        lead = "Trends need documents of several dates, and this corpus has none such."
        return Page("Trends", [_new(scene)], "trends", lead)
    first, last = period(scene)
    shown = [
        columns.name(scene),
        columns.documents(scene, since=first, until=last),
        Column("expected", "Expected", "decimal", is_minor=True),
        Column("ratio", "Rise", "ratio", lambda row: scene.sentences(row, since=first, until=last)),
    ]
    rising = Panel(
        "rising",
        f"Rising, {formats.span(first, last)}",
        shown,
        _rising(scene),
        size=_SIZE,
        note="In more documents than the year before would predict, the surest first.",
        empty="Nothing stands out in this period. Choose a longer one.",
    )
    return Page("Trends", [rising, _new(scene)], "trends", tabs=_steps(scene))


def brief_rising(scene: Scene, size: int) -> Panel:
    first, last = period(scene)
    return Panel(
        "rising",
        "Rising",
        [columns.name(scene), columns.documents(scene, since=first, until=last)],
        _rising(scene),
        size=size,
        width="third",
        note=f"{formats.span(first, last)}, the surest rise first.",
        empty="Nothing stands out in this period.",
        more=scene.to("trends"),
        is_slow=True,
    )


def period(scene: Scene) -> tuple[date, date]:
    """Return the first and the last day of the period whose trends are shown.

    This is the period of the date filters, or else the corpus's most recent one. The option `back`
    moves it earlier by that many times its own length.
    """
    corpus, (since, until) = scene.corpus, scene.dates
    assert corpus.first_recent and corpus.last_recent
    last = until or max(corpus.last_recent, since or date.min)
    first = since or _earlier(last, (corpus.last_recent - corpus.first_recent).days)
    days = ((last - first).days + 1) * (scene.address.number("back", most=10**6) or 0)
    return _earlier(first, days), _earlier(last, days)


def _earlier(day: date, days: int) -> date:
    return day - timedelta(min(days, (day - date.min).days))


def _steps(scene: Scene) -> list[Tab]:
    back, (first, _) = scene.address.number("back") or 0, period(scene)
    has_earlier = scene.corpus.first_drawn is not None and scene.corpus.first_drawn < first
    steps = [Tab("← Earlier", scene.address.changed(back=back + 1))] * has_earlier
    return steps + [Tab("Later →", scene.address.changed(back=back - 1 or None))] * bool(back)


def _rising(scene: Scene) -> str:
    filters = scene.filters("since", "until")
    return call("rising", scene.corpus.name, *period(scene), **filters, top=TOP)


def _new(scene: Scene) -> Panel:
    is_chosen = scene.corpus.has_timeline and (any(scene.dates) or scene.address.number("back"))
    first, last = period(scene) if is_chosen else (None, None)
    filters = scene.filters("since", "until")
    query = call("new_terms", scene.corpus.name, since=first, until=last, **filters, top=TOP)
    shown = [columns.name(scene), columns.documents(scene, since=first, until=last)]
    shown += [Column("first_seen", "First seen", "day")] * scene.corpus.has_timeline
    source = (
        "in this period"
        if is_chosen
        else "in the latest refresh, or after a first run in the newest twentieth of the documents"
    )
    return Panel(
        "new",
        "New",
        shown,
        query,
        size=_SIZE,
        width="half" if scene.corpus.has_timeline else "full",
        note=f"First seen {source}.",
        empty="Nothing is new here. A refresh that brings documents may change that.",
    )

"""Terms, outlets, periods or corpora side by side."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from nerpipe.pages import charts, columns, formats, periods
from nerpipe.pages.address import AddressError
from nerpipe.pages.panels import Column, Page, Panel, Tab
from nerpipe.pages.questions import TOP, Row, call, literal, script
from nerpipe.pages.scene import Scene, read_corpus, subject_of
from nerpipe.pages.views.sentences import is_words, meant, phrase_of

_SIZE = 15
_TERM_OPTIONS = ("a", "b", "c", "d")


def compare(scene: Scene) -> Page:
    corpus = scene.corpus
    views: dict[str, tuple[Callable[[Scene], Page], bool]] = {
        "terms": (_terms, not scene.is_snapshot),
        "outlets": (_outlets, len(corpus.outlets) > 1 and not scene.is_snapshot),
        "periods": (_periods, corpus.has_timeline and not scene.is_snapshot),
        "corpora": (_corpora, len(scene.corpora) > 1),
    }
    possible = tuple(name for name, (_, is_possible) in views.items() if is_possible)
    by = scene.address.choice("by", possible)
    page = views[by][0](scene)
    choice = [Tab(one.title(), scene.to("compare", by=one), one == by) for one in possible]
    facts = page.facts | {"by": by}
    tabs = choice if len(choice) > 1 else []
    return replace(page, section="compare", head="compare.html", facts=facts, tabs=tabs)


def _terms(scene: Scene) -> Page:
    corpus = scene.corpus.name
    given = [option for option in _TERM_OPTIONS if scene.address.text(option)]
    subjects = (meant(scene, option, f"{option}_id") for option in given)
    found = {subject_of(one)["name"]: one for one in subjects}
    facts = {"fields": {option: scene.address.text(option) or "" for option in _TERM_OPTIONS}}
    page = Page("Compare terms", [], facts=facts, filters=("since", "until", "outlet"))
    page.lead = (
        "Name up to four entities or terms. Words in quotation marks count wherever they stand."
    )
    if not found:
        return page

    def each(macro: str, shown: str, **options: object) -> str:
        return "\nUNION ALL\n".join(
            f"SELECT {literal(name)} AS term, {shown} "
            + call(macro, corpus, phrase_of(one), **options, words=is_words(one) or None)
            for name, one in found.items()
        )

    def uses(row: Row, where: dict[str, Any] | None = None) -> Any:
        return scene.sentences(found[row["term"]], **where or {})

    filters = scene.filters("type")
    if scene.corpus.has_timeline:
        since, until = periods.drawn(scene)
        drawn = filters | {"since": since, "until": until, "unit": periods.unit(scene)}
        query = each("timeline", "period, doc_freq, n_documents, share", **drawn)
        page.panels.append(charts.over_time(scene, "Timeline", query, uses, series="term"))
    shown = [
        Column("term", "Term", link=lambda row: scene.subject(found[row["term"]])),
        Column("doc_freq", "Documents", "count", uses, has_bar=True),
        Column("freq", "Mentions", "count", uses),
    ]
    totals = each("sentences", "doc_freq, freq", **filters, top=1)
    page.panels.append(Panel("totals", "Totals", shown, totals, size=None, width="full"))
    if len(scene.corpus.outlets) > 1:
        page.panels += [
            _outlets_of(scene, one, number) for number, one in enumerate(found.values())
        ]
    return page


def _outlets_of(scene: Scene, found: Row, number: int) -> Panel:
    shown = [Column("outlet", "Outlet"), *columns.by_outlet(scene, found)]
    options = scene.filters("type", "outlet") | {"words": is_words(found) or None}
    query = call("term_outlets", scene.corpus.name, phrase_of(found), **options, top=TOP)
    title = f"Outlets of “{found['name']}”"
    return Panel(f"outlets-{number + 1}", title, shown, query, size=8, is_slow=True)


def _side(
    scene: Scene,
    number: int,
    title: str,
    query: str,
    own: dict[str, Any],
    other: dict[str, Any],
) -> Panel:
    def elsewhere(row: Row) -> Any:
        return row["other_doc_freq"] and scene.sentences(row, **other)

    shown = [
        columns.name(scene),
        replace(columns.documents(scene, **own), is_minor=True),
        Column("share", "Share", "share", lambda row: scene.sentences(row, **own)),
        Column("other_share", "Other side", "share", elsewhere),
    ]
    empty = "Nothing stands out on this side."
    return Panel(f"side-{number}", f"More in {title}", shown, query, size=_SIZE, empty=empty)


def _outlets(scene: Scene) -> Page:
    address, outlets = scene.address, scene.corpus.outlets
    one = address.text("one") or address.text("outlet") or outlets[0]
    other = address.text("other") or next(name for name in outlets if name != one)
    if one.lower() == other.lower():
        raise AddressError("Both sides are the same outlet. Choose two.")
    panels = [
        _side(
            scene,
            number,
            own,
            call(
                "compare_outlets", scene.corpus.name, own, rival, **scene.filters("outlet"), top=TOP
            ),
            {"outlet": own},
            {"outlet": rival},
        )
        for number, (own, rival) in enumerate([(one, other), (other, one)], 1)
    ]
    facts = {"one": one, "other": other}
    return Page("Compare outlets", panels, facts=facts, filters=("since", "until", "type"))


def _periods(scene: Scene) -> Page:
    address, corpus = scene.address, scene.corpus
    assert corpus.first_recent and corpus.last_recent
    before = corpus.first_recent - timedelta(1)
    defaults: dict[str, date] = {
        "first": corpus.first_recent,
        "last": corpus.last_recent,
        "other_first": before - (corpus.last_recent - corpus.first_recent),
        "other_last": before,
    }
    days = {name: address.day(name) or default for name, default in defaults.items()}
    one, other = (days["first"], days["last"]), (days["other_first"], days["other_last"])
    if one[0] <= other[1] and other[0] <= one[1]:
        raise AddressError("The two periods overlap. Choose one that ends before the other starts.")
    filters = scene.filters("since", "until")
    panels = [
        _side(
            scene,
            number,
            formats.span(*own),
            call("compare_periods", corpus.name, *own, *rival, **filters, top=TOP),
            {"since": own[0], "until": own[1]},
            {"since": rival[0], "until": rival[1]},
        )
        for number, (own, rival) in enumerate([(one, other), (other, one)], 1)
    ]
    return Page("Compare periods", panels, facts=days, filters=("outlet", "type"))


def _corpora(scene: Scene) -> Page:
    one = scene.corpus.name
    others = tuple(name for name in scene.corpora if name != one)
    other = scene.address.choice("other", others)
    # The outlet filter offers only the first corpus's outlets, so it applies only to that corpus.
    # The date filters don't apply to a corpus that has no dates.
    undated = [name for name in (one, other) if not read_corpus(scene.ask, name).n_dated]
    sides: dict[str, dict[str, Any]] = {
        name: {"corpus": name, "outlet": outlet}
        | dict.fromkeys(("since", "until") * (name in undated))
        for name, outlet in ((one, scene.address.text("outlet")), (other, None))
    }

    def panel(panel_id: str, title: str, macro: str, own: str, rival: str) -> Panel:
        def there(row: Row) -> Any:
            return row["other_freq"] and scene.sentences(row, **sides[rival], id=None)

        shown = [
            Column("term", "Term", "name", lambda row: scene.subject(row).changed(**sides[own])),
            Column(
                "freq", own, "count", lambda row: scene.sentences(row, **sides[own]), has_bar=True
            ),
            Column("other_freq", rival, "count", there),
        ]
        outlets = {"outlet": sides[own]["outlet"], "other_outlet": sides[rival]["outlet"]}
        query = call(macro, own, rival, **scene.filters("outlet"), **outlets, top=TOP)
        return Panel(
            panel_id, title, shown, query, size=_SIZE, width="third", note="Mentions.", is_slow=True
        )

    panels = [
        panel("side-1", f"More in {one}", "distinctive_terms", one, other),
        panel("shared", "In both", "shared_terms", one, other),
        panel("side-2", f"More in {other}", "distinctive_terms", other, one),
    ]
    overlap = scene.ask(script("overlap", corpus=one, other=other))
    facts = {"others": others, "other": other, "overlap": overlap[0] if overlap else None}
    notes = [f"The outlet is chosen in {one} alone."] * bool(sides[one]["outlet"])
    notes += [
        f"All of {name} is compared, since it has no dates." for name in undated if any(scene.dates)
    ]
    return Page("Compare corpora", panels, lead=" ".join(notes), facts=facts)

"""The page about one subject, which is an entity, a term or any words in the text."""

from dataclasses import replace

from nerpipe.glossary.entries import wikipedia_url
from nerpipe.pages import charts, columns, periods, spans
from nerpipe.pages.address import Address
from nerpipe.pages.panels import Column, Page, Panel
from nerpipe.pages.questions import TOP, Code, Row, call, script
from nerpipe.pages.scene import Scene, subject_of
from nerpipe.pages.views.sentences import is_words, meant, newest, phrase_of, with_furniture

_SIZE = 8


def subject(scene: Scene) -> Page:
    return page_about(scene, meant(scene))


def page_about(scene: Scene, found: Row) -> Page:
    """Build the page about `found`, which is a row of the macro look_up or of `meant`."""
    corpus = scene.corpus
    panels = [_timeline(scene, found)] if corpus.has_timeline else []
    if not is_words(found):
        panels += [_stands_for(scene, found)] if corpus.types and not found["entity_id"] else []
        panels += [_held_by(scene, found), _holds(scene, found)]
        panels += [_appears_with(scene, found)] if corpus.types else []
        panels.append(_related(scene, found))
    panels.append(_spellings(scene, found))
    if len(corpus.outlets) > 1:
        panels.append(_outlets(scene, found))
    examples = newest(scene, found, 5)
    examples.more, examples.width = scene.sentences(found), "wide"
    title = found.get("wikipedia_title")
    facts = {
        "found": found,
        "wikipedia": title and wikipedia_url(title, found["name"], corpus.language or "en"),
        "parts": lambda nested: _parts(found, nested),
        "totals": lambda sentences: _totals(scene, found, sentences),
        "watch": next(
            (
                one
                for one in scene.reviews.edits
                if (one.action, one.name) == ("watch", found["name"])
            ),
            None,
        ),
    }
    return Page(found["name"], [*panels, examples], head="subject.html", facts=facts)


def _totals(scene: Scene, found: Row, sentences: list[Row]) -> Row:
    """Return a row with the subject's numbers of documents and mentions.

    In the explorer, each row of `sentences` holds these totals under the current filters. A
    report's rows don't hold them, but a report has no filters, so the totals in `found` are right.
    """
    return found if scene.is_snapshot else sentences[0] if sentences else {"doc_freq": 0, "freq": 0}


def _parts(found: Row, nested: list[Row]) -> list[spans.Piece]:
    """Cut the subject's name into pieces, so that the terms usually nested in it are underlined."""
    name = found["name"]
    usual = [row for row in nested if 10 * row["freq"] >= max(one["freq"] for one in nested)]
    marks = [row | place for row in usual for place in spans.places_of(name, [row["term"]])]
    inner = [mark for mark in marks if mark["end_char"] - mark["start_char"] < len(name)]
    return spans.pieces(name, spans.in_lanes(inner))


def _ask(scene: Scene, macro: str, found: Row, *left_out: str, **options: object) -> str:
    given = {**scene.filters(*left_out), **with_furniture(found), **options}
    words = {"words": True} if is_words(found) else {}
    return call(macro, scene.corpus.name, phrase_of(found), **given, **words)


def _timeline(scene: Scene, found: Row) -> Panel:
    since, until = periods.drawn(scene)
    query = _ask(
        scene, "timeline", found, "type", unit=periods.unit(scene), since=since, until=until
    )
    return charts.over_time(
        scene, "Timeline", query, lambda _, period: scene.sentences(found, **period)
    )


def _nesting(scene: Scene, macro: str, found: Row, relation: str) -> tuple[list[Column], str]:
    """Return the columns and the query for a panel of longer or nested terms.

    Only terms nest, so an entity is represented by the term of its name.
    """
    own = {relation: found["term"], f"{relation}_id": found["group_id"]}
    count = Column(
        "freq", "Mentions", "count", lambda row: scene.sentences(row, **own), has_bar=True
    )
    query = _ask(scene, macro, found | {"entity_id": None}, "type", top=TOP)
    return [columns.name(scene), count], query


def _held_by(scene: Scene, found: Row) -> Panel:
    shown, query = _nesting(scene, "longer_terms", found, "holding")
    empty = "It is not part of a longer term here."
    return Panel(
        "held-by", "Longer terms that hold it", shown, query, size=_SIZE, width="third", empty=empty
    )


def _holds(scene: Scene, found: Row) -> Panel:
    shown, query = _nesting(scene, "nested_terms", found, "inside")
    return Panel(
        "holds", "Terms inside it", shown, query, size=_SIZE, width="third", hides_if_empty=True
    )


def _company(scene: Scene, macro: str, found: Row, panel: Panel) -> Panel:
    """Complete a panel of the names or terms that share sentences with the subject.

    `panel` comes with its column of names. The counts added here link to the shared sentences.
    """
    own = subject_of(found)
    count = columns.documents(scene, beside=own["name"], beside_id=own["id"])
    query, shown = _ask(scene, macro, found, top=TOP), [*panel.columns, count]
    return replace(panel, columns=shown, query=query, size=_SIZE, width="third", is_slow=True)


def _appears_with(scene: Scene, found: Row) -> Panel:
    names, empty = columns.name(scene, "Name", "name"), "No entity shares a sentence with it here."
    panel = Panel("appears-with", "Names in its sentences", [names], empty=empty)
    return _company(scene, "appears_with", found, panel)


def _related(scene: Scene, found: Row) -> Panel:
    empty = "Nothing shares its sentences more often than chance would have it."
    panel = Panel("related", "Typical of its sentences", [columns.name(scene)], empty=empty)
    return _company(scene, "related_terms", found, panel)


def _stands_for(scene: Scene, found: Row) -> Panel:
    def uses(row: Row) -> Address:
        return scene.sentences(row, spelling=row["spelling"])

    shown = [
        columns.name(scene, "Entity", "name"),
        Column("spelling", "As", is_minor=True),
        Column("freq", "Mentions", "count", uses),
    ]
    return Panel(
        "stands-for",
        "Stands for",
        shown,
        _ask(scene, "entity_names", found, "type") + f" LIMIT {TOP}",
        size=_SIZE,
        width="third",
        hides_if_empty=True,
    )


def _spellings(scene: Scene, found: Row) -> Panel:
    def uses(row: Row) -> Address:
        return scene.sentences(found, spelling=row["spelling"])

    shown = [
        Column("spelling", "Spelling"),
        Column("freq", "Mentions", "count", uses, has_bar=True),
    ]
    query = _ask(scene, "term_spellings", found, "type", top=TOP)
    # For a term, the table also says why each spelling belongs to it.
    if not is_words(found) and not found["entity_id"]:
        own = {"corpus": scene.corpus.name, "group_id": found["group_id"]}
        query = script("spellings", spellings=Code(query), **own)
    panel = Panel("spellings", "Spellings", shown, query, size=_SIZE, width="third")
    panel.is_slow = is_words(found)
    return panel


def _outlets(scene: Scene, found: Row) -> Panel:
    def filtered(row: Row) -> Address:
        return scene.address.changed(outlet=row["outlet"], only=None)

    shown = [Column("outlet", "Outlet", link=filtered), *columns.by_outlet(scene, found)]
    query = _ask(scene, "term_outlets", found, "type", "outlet", top=TOP)
    return Panel("outlets", "Outlets", shown, query, size=_SIZE, width="third", is_slow=True)

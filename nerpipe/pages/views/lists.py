"""The leading entities and the ranked terms."""

from dataclasses import replace

from nerpipe.pages import columns
from nerpipe.pages.address import Address
from nerpipe.pages.panels import PAGE_SIZE, Column, Order, Page, Panel, tabs
from nerpipe.pages.questions import TOP, Code, Row, call
from nerpipe.pages.scene import Scene

_PLURALS = {"person": "People", "organisation": "Organisations", "place": "Places"}
_KINDS = {"all": "Terms and names", "terms": "Terms", "names": "Names"}
_STATUSES = {
    "listed": ("Listed", None),
    "candidate": ("To review", ["candidate"]),
    "accepted": ("Accepted", ["accepted"]),
    "rejected": ("Rejected", ["rejected", "stopped"]),
    "unlisted": ("Left out", ["boilerplate", "short form", "fragment", "title"]),
}
# The list of terms shows a term's own counts, so its links lead to the term even if it names an
# entity.
_AS_TERM = {"entity_id": None}
_ORDERS = {
    "score": None,
    "term": "lower(term), group_id",
    "doc_freq": "doc_freq DESC, score DESC, group_id",
    "freq": "freq DESC, score DESC, group_id",
}


def plural(type_name: str) -> str:
    return _PLURALS.get(type_name, type_name)


def entities(scene: Scene) -> Page:
    chosen = scene.address.text("type")
    shown = [
        columns.name(scene, "Name", "name"),
        columns.documents(scene),
        Column("share", "Share", "share", scene.sentences),
        Column("story_freq", "Stories", "count", scene.sentences, is_minor=True),
        columns.mentions(scene),
    ]
    panel = Panel(
        "entities",
        plural(chosen) if chosen else "All entities",
        shown,
        call("leading_entities", scene.corpus.name, **scene.filters(), top=TOP),
        size=PAGE_SIZE,
        width="full",
        note="An entity counts under all of its names, outside boilerplate. Copies are one story.",
        is_paged=True,
    )
    if not scene.corpus.types:
        panel.empty = "No names were found in this corpus. Its terms are under Terms."
    types = {"": "All"} | {one: plural(one) for one in scene.corpus.types}
    choice = tabs(scene.address, "type", types, chosen or "") if len(types) > 2 else []
    return Page("Entities", [panel], "entities", tabs=choice)


def brief_entities(scene: Scene, type_name: str, size: int) -> Panel:
    filters = scene.filters() | {"type": type_name}
    return Panel(
        f"leading-{type_name}",
        plural(type_name),
        [columns.name(scene, "Name", "name"), columns.documents(scene)],
        call("leading_entities", scene.corpus.name, **filters, top=TOP),
        size=size,
        width="third",
        more=scene.to("entities", type=type_name),
    )


def terms(scene: Scene) -> Page:
    address = scene.address
    status, kind = address.choice("status", _STATUSES), address.choice("kind", _KINDS)
    sort = address.choice("sort", _ORDERS)
    label, statuses = _STATUSES[status]
    options = {"statuses": statuses, "kind": None if kind == "all" else kind} | scene.filters()
    if order := _ORDERS[sort]:
        query = call("leading_terms", scene.corpus.name, **options, top=Code("NULL"))
        query += f"\nORDER BY {order}\nLIMIT {TOP}"
    else:
        query = call("leading_terms", scene.corpus.name, **options, top=TOP)

    def uses(row: Row) -> Address:
        return scene.sentences(row | _AS_TERM)

    shown = [
        Column("term", "Term", "name", lambda row: scene.subject(row | _AS_TERM)),
        Column("doc_freq", "Documents", "count", uses, has_bar=True),
        Column("freq", "Mentions", "count", uses, is_minor=True),
        Column("score", "Score", "decimal", is_minor=True),
    ]
    direction: Order = "ascending" if sort == "term" else "descending"
    shown = [
        replace(
            one, sort=address.changed(sort=one.key), order=direction if one.key == sort else None
        )
        for one in shown
    ]
    panel = Panel(
        "terms",
        label,
        [*shown, Column("status", "Review" if scene.can_review else "Status", "decision")],
        query,
        size=PAGE_SIZE,
        width="full",
        note="A term counts under all of its spellings, outside boilerplate. A glossary has this order.",
        empty="No term has this status and passes the filters.",
        tabs=[tabs(address, "kind", _KINDS, kind)],
        is_paged=True,
    )
    if status == "candidate" and scene.can_review:
        panel.note = "Your decisions re-rank the rest. When you have been through these, take the next round."
        panel.facts["has_rounds"] = True
    labels = {name: label for name, (label, _) in _STATUSES.items()}
    return Page("Terms", [panel], "terms", tabs=tabs(address, "status", labels, status))


def brief_terms(scene: Scene, size: int) -> Panel:
    return Panel(
        "subjects",
        "Subjects",
        [columns.name(scene), columns.documents(scene)],
        call("leading_terms", scene.corpus.name, kind="terms", **scene.filters("type"), top=TOP),
        size=size,
        width="third",
        note="The most typical of this corpus first.",
        more=scene.to("terms", kind="terms", type=None),
        is_slow=any(scene.filters("type").values()),
    )

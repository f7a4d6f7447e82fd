"""The page that lists the sentences behind a count."""

import re

from nerpipe.pages.address import FILTERS, AddressError
from nerpipe.pages.panels import Column, Page, Panel, Tab
from nerpipe.pages.questions import TOP, Row, call
from nerpipe.pages.scene import Scene

_RELATIONS = {"beside": "with", "inside": "inside", "holding": "around"}
_SIZE = 25
COLUMNS = [
    Column("published", "Date", "day"),
    Column("outlet", "Outlet"),
    Column("title", "Title"),
    Column("sentence", "Sentence"),
    Column("url", "URL"),
]


def sentences(scene: Scene) -> Page:
    address, found = scene.address, meant(scene)
    title = f"“{found['name']}”"
    options: dict[str, object] = {"spelled_as": address.text("spelling")}
    if options["spelled_as"]:
        title += f", spelled “{options['spelled_as']}”"
    relations = [relation for relation in _RELATIONS if address.text(relation)]
    if len(relations) > 1:
        raise AddressError(f"Give only one of: {', '.join(relations)}.")
    for relation in relations:
        partner = meant(scene, relation, f"{relation}_id")
        title += f" {_RELATIONS[relation]} “{partner['name']}”"
        options[relation] = phrase_of(partner)
    filters = [name for name in FILTERS if name != "type" or not is_words(found)]
    if "type" in filters:  # Words that no model found have no type.
        options["type"] = address.text("type")
    panel = newest(scene, found, _SIZE, **options)
    panel.is_paged = True
    back = Tab(found["name"], scene.subject(found))
    return Page(title, [panel], filters=filters, back=back)


def newest(scene: Scene, found: Row, size: int, **options: object) -> Panel:
    given = {**options, **scene.filters("type"), "words": is_words(found) or None, "top": TOP}
    return Panel(
        "sentences",
        "Sentences",
        COLUMNS,
        call("sentences", scene.corpus.name, phrase_of(found), **given, **with_furniture(found)),
        form="sentences",
        size=size,
        width="full",
        empty="No sentence has it and passes the filters. Widen or clear them.",
    )


def meant(scene: Scene, name_option: str = "name", id_option: str = "id") -> Row:
    """Find the entity or term that the address means, by its id or else by its name.

    The result is a row of the macro look_up. If no model found the words, or they are in quotation
    marks, they are taken as plain words, and the row has a name but no ids.
    """
    name, number = scene.address.text(name_option), scene.address.number(id_option)
    if name and (quoted := re.fullmatch(r'["“](.*\S.*)["”]', name)):
        return {"name": quoted[1], "group_id": None, "entity_id": None}
    for phrase in (number, name):
        if phrase is not None and (found := scene.ask(call("look_up", scene.corpus.name, phrase))):
            return found[0]
    if name is None:
        raise AddressError("This corpus has no such term or entity. Search for it by name.")
    return {"name": name, "group_id": None, "entity_id": None}


def is_words(found: Row) -> bool:
    return found["group_id"] is None


def phrase_of(found: Row) -> int | str:
    return found["entity_id"] or found["group_id"] or found["name"]


def with_furniture(found: Row) -> dict[str, bool]:
    """Return the option that includes boilerplate, if the subject occurs nowhere else.

    Without it, the subject's page would have nothing to show. "Furniture" means boilerplate.
    """
    return {"boilerplate": True} if found.get("freq") == 0 else {}

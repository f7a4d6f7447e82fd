"""The search page, which finds the terms, entities and documents that contain some words."""

from nerpipe.pages import columns
from nerpipe.pages.panels import Column, Page, Panel
from nerpipe.pages.questions import TOP, call
from nerpipe.pages.scene import Scene


def search(scene: Scene) -> Page:
    words = scene.address.text("q")
    if words is None:
        lead = "Type a name, a term or any words. Quotation marks keep a phrase together."
        return Page("Search", [], lead=lead, filters=())
    return Page(f"Search for “{words}”", [names(scene, words), texts(scene, words)])


def names(scene: Scene, words: str) -> Panel:
    letters = words.strip('"“”')
    return Panel(
        "names",
        "Terms and entities",
        [
            columns.name(scene),
            Column("spelling", "Found as", is_minor=True),
            columns.documents(scene),
        ],
        call("find_terms", scene.corpus.name, letters, **scene.filters(), top=TOP),
        width="full",
        empty="No term or entity has a word that starts so and passes the filters.",
    )


def texts(scene: Scene, words: str) -> Panel:
    return Panel(
        "texts",
        "In the text",
        [Column("title", "Title"), Column("excerpt", "Excerpt")],
        call("search", scene.corpus.name, words, **scene.filters("type"), top=TOP),
        form="excerpts",
        is_slow=True,
        width="full",
        empty="No document has all of these words and passes the filters.",
    )

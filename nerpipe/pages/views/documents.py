"""The list of documents, and the page that shows one document with its mentions."""

from nerpipe.pages import formats, spans
from nerpipe.pages.address import Address, AddressError
from nerpipe.pages.panels import PAGE_SIZE, Column, Page, Panel, Tab, tabs
from nerpipe.pages.questions import Row, script
from nerpipe.pages.scene import Scene

_PART = 12_000  # Characters on one page of a long document.
_SHOWN = {"all": "All mentions", "names": "Names only", "none": "Plain text"}


def documents(scene: Scene) -> Page:
    def link(row: Row) -> Address:
        return scene.to("document", doc=row["doc_id"])

    shown = [Column("title", "Title", link=link)]
    shown += [Column("published", "Date", "day")] * bool(scene.corpus.n_dated)
    shown += [Column("outlet", "Outlet", is_minor=True)] * bool(scene.corpus.outlets)
    shown += [Column("n_words", "Words", "count", link, is_minor=True)]
    query = script("documents", chosen=scene.chosen())
    title = "Newest first" if scene.corpus.n_dated else "By title"
    panel = Panel("documents", title, shown, query, size=PAGE_SIZE, width="full", is_paged=True)
    [totals] = scene.ask(script("totals", corpus=scene.corpus.name, chosen=scene.chosen()))
    chosen_type = scene.address.text("type")
    mentioning = f" with a mention of the type {chosen_type}" if chosen_type else ""
    panel.note = f"{formats.counted(totals['n_documents'], 'document')}{mentioning}."
    return Page("Documents", [panel], "documents")


def samples(scene: Scene) -> Panel:
    """Make a panel of recent sentences that have many nested mentions."""
    return Panel(
        "samples",
        "Terms within terms",
        [Column("title", "Title"), Column("sentence", "Sentence")],
        script("samples", corpus=scene.corpus.name, chosen=scene.chosen()),
        form="samples",
        size=3,
        width="full",
        note="Each line under the text is one mention. A longer one lies below those that it holds.",
        more=scene.to("documents"),
        hides_if_empty=True,
    )


def document(scene: Scene) -> Page:
    address, corpus = scene.address, scene.corpus.name
    doc_id = address.number("doc")
    found = scene.ask(script("document", corpus=corpus, doc_id=doc_id))
    if not found:
        raise AddressError(
            "This corpus has no such document. A refresh may have replaced it. Search for its words."
        )
    row, at = found[0], address.number("at", most=2**31)
    parts = spans.parts(row["text"], _PART)
    number = sum(start <= at for start, _ in parts) if at else address.number("part") or 1
    start, end = parts[min(number, len(parts)) - 1]
    show = address.choice("show", _SHOWN)
    shown = [
        Column("surface", "Words"),
        Column("name", "Counted as", "name", scene.subject),
        Column("score", "Confidence", "decimal", is_minor=True),
    ]
    query = script(
        "mentions", corpus=corpus, doc_id=doc_id, start=start, end=end, type=address.text("type")
    )

    def focus(mentions: list[Row]) -> tuple[int, int] | None:
        """Return the start and end of the sentence whose link the reader followed."""
        if at is None:
            return None
        around = [one for one in mentions if one["sentence_start"] <= at < one["sentence_end"]]
        return (around[0]["sentence_start"], around[0]["sentence_end"]) if around else (at, at + 40)

    def drawn(mentions: list[Row]) -> list[Row]:
        return [one for one in mentions if show == "all" or (show == "names" and one["type"])]

    facts = {
        "text": row["text"][start:end],
        "start": start,
        "focus": focus,
        "drawn": drawn,
        "parts": [
            Tab(f"Part {number}", address.changed(part=number, at=None), part[0] == start)
            for number, part in enumerate(parts, 1)
        ],
    }
    panel = Panel(
        "mentions",
        f"Part {parts.index((start, end)) + 1} of {len(parts)}" if len(parts) > 1 else "Text",
        shown,
        query,
        form="document",
        size=None,
        width="full",
        tabs=[tabs(address, "show", _SHOWN, show)],
        facts=facts,
    )
    title = row["title"] or "Untitled document"
    return Page(
        title,
        [panel],
        "documents",
        head="document.html",
        facts={"document": row},
        filters=("type",),
    )

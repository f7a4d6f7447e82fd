"""Collect a report's pages by following the links from each corpus's overview, within limits."""

from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache, partial

from duckdb import DuckDBPyConnection

from nerpipe.database.query import require_results
from nerpipe.pages import formats, rendering
from nerpipe.pages.address import Address, address
from nerpipe.pages.asking import ask
from nerpipe.pages.panels import Page, fill
from nerpipe.pages.questions import Row
from nerpipe.pages.scene import Scene, corpus_names, read_corpus
from nerpipe.pages.views import page_of
from nerpipe.report.subjects import subject_pages
from nerpipe.storage.reviews import Reviews
from nerpipe.storage.workspace import Workspace

_TERMS_A_CORPUS = 500
_TERMS_IN_ALL = 1500
_RISING_PERIODS = 12
_COMPARED_CORPORA = 4
_VIEWS = {"overview", "entities", "terms", "trends", "compare", "status"}
_OPTIONS = {"corpus", "type", "status", "kind", "back", "by", "other"}


@dataclass
class Content:
    first_corpus: str
    pages: dict[str, str] = field(default_factory=dict)
    """The HTML of each page, under the key that `key_of` gives its address."""
    names: list[Row] = field(default_factory=list)
    """What the search box can find."""


def report_content(
    connection: DuckDBPyConnection, workspace: Workspace, corpora: list[str] | None, top: int | None
) -> Content:
    asking = cache(partial(ask, connection))
    names = list(dict.fromkeys(corpora or corpus_names(asking)))
    for name in names:
        require_results(connection, name)
    # The corpora share one budget of terms and periods, so that the file stays small however many
    # corpora there are.
    allowance = min(1, _TERMS_IN_ALL / _TERMS_A_CORPUS / len(names))
    top = round(_TERMS_A_CORPUS * allowance) if top is None else top
    content = Content(names[0])
    for name in names:
        start, corpus = address("overview", corpus=name), read_corpus(asking, name)
        runs = workspace.corpus(name).runs()
        scene = Scene(start, corpus, names, asking, runs, Reviews(), snapshot_terms=top)
        ids = _add_lists(content, scene, top, max(1, round(_RISING_PERIODS * allowance)))
        for found, own, page in subject_pages(connection, scene, ids):
            _add(content, own, page)
            content.names.append(_findable(found, own))
        content.pages[key_of(address("missing", corpus=name))] = _missing(scene)
    return content


def key_of(at: Address) -> str:
    """Return the key under which a page is stored.

    pages/static/snapshot.js must make the same key from a link.
    """
    kept = ("corpus", "id") if at.view == "subject" else at.options
    return "\n".join([at.view, *(f"{name}={at.options.get(name)}" for name in sorted(kept))])


def _add(content: Content, scene: Scene, page: Page) -> list[Address]:
    """Fill and render a page, store it in `content`, and return the addresses that it links to."""
    links: list[Address] = []
    fill(page, scene, threads=1)
    content.pages[key_of(scene.address)] = str(rendering.render_page(page, scene, links))
    return links


def _add_lists(content: Content, scene: Scene, top: int, n_periods: int) -> list[int]:
    """Add the overview and the lists that can be reached from it.

    Returns the ids of the entities and terms that get a page of their own. These are the leading
    terms, followed by others that the lists link to. The others number at most four fifths of
    `top`, or 40 if that is more.
    """
    leading: dict[int, None] = {}
    others: dict[int, None] = {}
    waiting = deque([scene.address])
    while waiting:
        at = waiting.popleft()
        if key_of(at) in content.pages or not _is_held(at, scene, n_periods):
            continue
        own = replace(scene, address=at)
        page = page_of(own)
        is_glossary = at == scene.to("terms")
        if is_glossary:
            page.panel("terms").size = top
        for link in _add(content, own, page):
            if link.view != "subject":
                waiting.append(link)
            elif link.options["corpus"] == scene.corpus.name:
                (leading if is_glossary else others)[int(link.options["id"])] = None
    return [*leading, *[one for one in others if one not in leading][: max(top, 50) * 4 // 5]]


def _is_held(at: Address, scene: Scene, n_periods: int) -> bool:
    others = [name for name in scene.corpora if name != scene.corpus.name][:_COMPARED_CORPORA]
    return (
        at.view in _VIEWS
        and at.options.keys() <= _OPTIONS
        and at.options["corpus"] == scene.corpus.name
        and (at.number("back") or 0) < n_periods
        and at.text("other") in (None, *others)
    )


def _findable(found: Row, scene: Scene) -> Row:
    return {
        "corpus": scene.corpus.name,
        "label": found["name"],
        "type": found["type"],
        "is_entity": found["entity_id"] is not None,
        "spellings": [row["spelling"] for row in found["spellings"] or ()][:12],
        "doc_freq": found["doc_freq"],
        "detail": formats.counted(found["doc_freq"], "document"),
        "href": f"#{scene.address}",
    }


def _missing(scene: Scene) -> str:
    message = (
        "This report holds only the leading entities and terms. "
        "`nerpipe explore` finds every one of them, and any words in the text."
    )
    values = {"title": "Not in this report", "message": message, "start": scene.address}
    return str(rendering.render("failure.html", **values, scene=scene, is_snapshot=True))

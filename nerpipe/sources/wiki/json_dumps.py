"""Read Wikimedia's dumps in JSON Lines: Wikimedia Enterprise dumps and CirrusSearch indexes."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from nerpipe.errors import DamagedSourceError
from nerpipe.sources.decoding import Oversize, lines_of, open_text
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import (
    Deferred,
    Item,
    Parsed,
    ReadOptions,
    Record,
    Rejected,
    Skipped,
    SourceFile,
    Title,
)
from nerpipe.sources.tables.dates import utc_moment
from nerpipe.sources.web.fragments import fragment_text
from nerpipe.sources.wiki.batches import BATCH_BYTES
from nerpipe.sources.wiki.site import Site
from nerpipe.sources.wiki.wikitext.cleaner import clean_wikitext
from nerpipe.sources.wiki.wikitext.languages import BACK_MATTER_HEADINGS

Page = dict[str, Any]
_PROJECTS = "wikibooks wikinews wikiquote wikisource wikiversity wikivoyage wiktionary wiki"
_NOT_PROSE = (
    "//table | //figure | //sup[contains(@class, 'reference')] | //*[@role='note' or "
    "@role='navigation' or contains(@class, 'references') or contains(@class, 'shortdescription')]"
)


def is_json_dump(file: SourceFile, options: ReadOptions) -> bool:
    """Tell whether the file starts with a page of an Enterprise or a CirrusSearch dump.

    If the user names a text column, the file is read as an ordinary table instead.
    """
    if options.text_column:
        return False
    try:
        with open_text(file, options.encoding) as text:
            page = json.loads(text.readline(BATCH_BYTES * 10))
            if isinstance(page, dict) and _is_index_line(page):
                page = json.loads(text.readline(BATCH_BYTES * 10))
    except (ValueError, RecursionError, DamagedSourceError):
        return False
    return isinstance(page, dict) and (_is_enterprise(page) or _is_cirrus(page))


def read_json_dump(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    batch: list[tuple[int, str]] = []
    size, limit = 0, max_record_chars(options)
    try:
        with open_text(file, options.encoding) as text:
            for number, line in enumerate(lines_of(text, limit), 1):
                if isinstance(line, Oversize):
                    yield Rejected(f"line {number}", too_long("line", line.chars, limit))
                elif not line.isspace():
                    batch.append((number, line))
                    size += len(line)
                    if size >= BATCH_BYTES and '"index"' not in line[:20]:
                        yield Deferred(partial(_parse, batch), size)
                        batch, size = [], 0
    except DamagedSourceError:
        yield Deferred(partial(_parse, batch), size)
        raise
    if batch:
        yield Deferred(partial(_parse, batch), size)


def _is_index_line(page: Page) -> bool:
    """Tell whether this is the line with a page's id, which CirrusSearch writes before the page."""
    return page.keys() == {"index"} and isinstance(page["index"], dict)


def _is_cirrus(page: Page) -> bool:
    marks = ("source_text", "opening_text", "text_bytes", "namespace_text", "wiki")
    return {"title", "namespace"} <= page.keys() and any(mark in page for mark in marks)


def _is_enterprise(page: Page) -> bool:
    return {"name", "identifier"} <= page.keys() and bool(
        {"article_body", "sections"} & page.keys()
    )


def _parse(lines: list[tuple[int, str]]) -> Iterator[Parsed]:
    announced_id = None
    for number, line in lines:
        try:
            page = json.loads(line)
            if _is_index_line(page):
                announced_id = page["index"].get("_id")
                continue
            yield from list(_enterprise(page) if "name" in page else _cirrus(page, announced_id))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            yield Rejected(
                f"line {number}", f"it is no page of a dump ({error!r}). Mend or remove the line."
            )
        announced_id = None


def _enterprise(page: Page) -> Iterator[Parsed]:
    if page.get("namespace", {}).get("identifier", 0):
        yield Skipped("other namespace")
        return
    title, body = page["name"], page.get("article_body", {})
    yield Title(title)
    yield from (Title(redirect["name"], title) for redirect in page.get("redirects") or [])
    revised = utc_moment(page.get("date_modified") or "")
    # Wikitext is preferred, so that a page has the same text as it has in an XML dump.
    if body.get("wikitext"):
        text = clean_wikitext(body["wikitext"], title=title, revised=revised)
    elif body.get("html"):
        text = _prose_of_html(body["html"])
    else:
        text = "\n\n".join(_paragraphs(page.get("sections") or [])) or page.get("abstract") or ""
    yield _record(title, text, page.get("url"), page["identifier"], revised)


def _cirrus(page: Page, announced_id: object) -> Iterator[Parsed]:
    if page["namespace"]:
        yield Skipped("other namespace")
        return
    title = page["title"]
    yield Title(title)
    redirects = page.get("redirect") or []
    yield from (Title(one["title"], title) for one in redirects if not one.get("namespace"))
    revised = utc_moment(page.get("timestamp") or "")
    # This text is only a fallback, since it has no paragraphs and includes the references.
    text = page.get("text") or ""
    if page.get("source_text"):
        text = clean_wikitext(page["source_text"], title=title, revised=revised)
    url = _site_of(page.get("wiki") or "").url(title)
    yield _record(title, text, url, page.get("page_id") or announced_id, revised)


def _site_of(database: str) -> Site:
    """Work out a wiki's address from its database name. `enwiki` gives en.wikipedia.org."""
    for project in _PROJECTS.split():
        if database.endswith(project) and (language := database.removesuffix(project)):
            host = (
                f"{language.replace('_', '-')}.{'wikipedia' if project == 'wiki' else project}.org"
            )
            return Site(url_prefix=f"https://{host}/wiki/")
    return Site()


def _record(title: str, text: str, url: str | None, id: object, revised: datetime | None) -> Record:
    host = urlsplit(url or "").hostname
    return Record(
        position=f'page "{title}"',
        text=text,
        title=title,
        url=url,
        published=revised.date() if revised else None,
        revised=revised,
        id=str(id) if id and not host else None,
        page=f"{host}:{id}" if id and host else None,
    )


def _prose_of_html(page: str) -> str:
    from lxml import html

    tree = html.document_fromstring(page)
    back_matter = [
        section
        for section in tree.xpath("//section[h2]")
        if section.find("h2").text_content().strip().lower() in BACK_MATTER_HEADINGS
    ]
    for element in tree.xpath(_NOT_PROSE) + back_matter:
        element.drop_tree()
    return fragment_text(html.tostring(tree, encoding="unicode"))


def _paragraphs(parts: list[Page]) -> Iterator[str]:
    for part in parts:
        if (part.get("name") or "").lower() not in BACK_MATTER_HEADINGS:
            if part.get("type") in ("paragraph", "list_item") and part.get("value"):
                yield part["value"]
            yield from _paragraphs(part.get("has_parts") or [])

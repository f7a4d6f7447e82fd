"""Turn the XML of whole pages into records and titles."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import unquote

from lxml import etree

from nerpipe.sources.records import Parsed, Record, Rejected, Skipped, Title
from nerpipe.sources.wiki.site import Site
from nerpipe.sources.wiki.wikitext.cleaner import clean_wikitext
from nerpipe.sources.wiki.wikitext.languages import REDIRECT_WORDS

_PAGE_TAG = re.compile(rb"</?page>")
_TITLE = re.compile(rb"<title>([^<]{1,1000})")
_REDIRECT = re.compile(
    rf"\s*+[#＃] ?(?:{'|'.join(REDIRECT_WORDS)})[\s:=]*+\[\[([^\[\]|\n]*+)", re.IGNORECASE
)


class _BadPageError(Exception):
    """One page can't be read. The pages around it can."""


@dataclass(frozen=True, kw_only=True)
class _Article:
    """A page of the main namespace, at its newest revision."""

    title: str
    page_id: str
    redirect_target: str | None
    """None if the page is not a redirect, and empty if it is one whose target is not given."""
    revision_id: str
    revised: datetime | None
    wikitext: str


def parse_pages(xml: bytes, site: Site) -> Iterator[Parsed]:
    """Yield a Record, a Skipped or a Rejected for each page.

    For a page of the main namespace, a Title comes first.
    """
    for article in _articles(xml, site):
        if isinstance(article, _Article):
            yield _title(article)
            yield _record(article, site)
        else:
            yield article


def parse_titles(xml: bytes, site: Site) -> Iterator[Title | Rejected]:
    for article in _articles(xml, site):
        if isinstance(article, _Article):
            yield _title(article)
        elif isinstance(article, Rejected):
            yield article


def _title(article: _Article) -> Title:
    return Title(article.title, article.redirect_target or None)


def _record(article: _Article, site: Site) -> Record | Skipped:
    if article.redirect_target is not None:
        return Skipped("redirect")
    text = clean_wikitext(
        article.wikitext,
        title=article.title,
        revised=article.revised,
        hidden_namespaces=site.hidden_namespaces,
    )
    if not text:
        return Skipped("empty")
    # Without a host, page 12 of one wiki would replace page 12 of another.
    page = f"{site.host}:{article.page_id}" if site.host and article.page_id else None
    return Record(
        position=f'page "{article.title}"',
        text=text,
        title=article.title,
        url=site.url(article.title),
        published=article.revised.date() if article.revised else None,
        revised=article.revised,
        id=None if page else article.page_id or None,
        page=page,
        meta={"revision_id": article.revision_id} if article.revision_id else {},
    )


def _articles(xml: bytes, site: Site) -> Iterator[_Article | Skipped | Rejected]:
    # Each page is parsed on its own, so a broken page harms no other. It also means that the parser
    # never sees a DTD.
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
    for fragment in _page_fragments(xml):
        if not fragment.startswith(b"<page>"):
            yield _rejection(fragment, "the page has no opening <page> tag")
            continue
        try:
            yield _read_page(etree.fromstring(fragment, parser), site)
        except etree.XMLSyntaxError as error:
            yield _rejection(fragment, f"the page's XML is malformed ({error.msg})")
        except _BadPageError as error:
            yield _rejection(fragment, str(error))


def _page_fragments(xml: bytes) -> Iterator[bytes]:
    """Yield each page's bytes, even if it has lost its opening or its closing tag."""
    start, is_open = 0, False
    for tag in _PAGE_TAG.finditer(xml):
        if tag[0] == b"</page>":
            yield xml[start : tag.end()]
            start, is_open = tag.end(), False
        else:
            if is_open:
                yield xml[start : tag.start()]
            start, is_open = tag.start(), True
    if is_open:
        yield xml[start:]


def _rejection(fragment: bytes, cause: str) -> Rejected:
    if title := _TITLE.search(fragment):
        position = f'page "{html.unescape(title[1].decode(errors="replace"))}"'
    else:
        start = " ".join(fragment[:80].decode(errors="replace").split())
        position = f"the page that starts {start}"
    return Rejected(position, f"{cause}. Mend the page or export it again.")


def _read_page(page: etree._Element, site: Site) -> _Article | Skipped:
    title = _child_text(page, "title")
    if not title:
        raise _BadPageError("the page has no <title>")
    namespace = _child_text(page, "ns")
    if not (namespace == "0" if namespace else site.is_main_namespace(title)):
        return Skipped("other namespace")

    revision = max(page.iterchildren("revision"), key=_recency, default=None)
    if revision is None:
        raise _BadPageError("the page has no <revision>")
    if (model := _child_text(revision, "model")) not in ("", "wikitext"):
        raise _BadPageError(f"the page holds {model}, not wikitext")
    text = revision.find("text")
    if text is not None and len(text):
        raise _BadPageError("the page's <text> has tags that are not escaped")
    wikitext = "" if text is None else text.text or ""
    return _Article(
        title=title,
        page_id=_child_text(page, "id"),
        redirect_target=_redirect_target(page, wikitext, site),
        revision_id=_child_text(revision, "id"),
        revised=_timestamp(revision),
        wikitext=wikitext,
    )


def _child_text(parent: etree._Element, tag: str) -> str:
    child = next(parent.iterchildren(tag), None)
    return "" if child is None else (child.text or "").strip()


def _recency(revision: etree._Element) -> tuple[datetime, int, str]:
    revision_id = _child_text(revision, "id")
    return _timestamp(revision) or datetime.min, len(revision_id), revision_id


def _timestamp(revision: etree._Element) -> datetime | None:
    if not (text := _child_text(revision, "timestamp")):
        return None
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise _BadPageError(f"the timestamp {text[:40]!r} is not an ISO 8601 time") from None


def _redirect_target(page: etree._Element, wikitext: str, site: Site) -> str | None:
    element = page.find("redirect")
    if element is not None and (target := element.get("title")):
        return target.partition("#")[0].strip()
    if link := _REDIRECT.match(wikitext):
        return _normal_title(link[1], site)
    return None if element is None else ""


def _normal_title(link: str, site: Site) -> str:
    """Spell a link's target as the title of the page that it leads to."""
    title = unquote(html.unescape(link)).partition("#")[0].replace("_", " ")
    title = " ".join(title.lstrip(" :").split())
    return title[:1].upper() + title[1:] if site.capitalises_titles else title

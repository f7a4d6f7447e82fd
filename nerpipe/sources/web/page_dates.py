"""Find the day on which a page's article was published.

The date in the site's masthead doesn't count, and nor does the date of a later change.
"""

import json
import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from nerpipe.sources.tables.dates import date_within, possible_days

# These names of <meta> tags and microdata are listed best first, in lower case and without
# punctuation.
_PUBLISHED = """
    articlepublishedtime datepublished ogarticlepublishedtime ogpublishedtime publishedtime
    originalpublicationdate articlepublished pubdate publishdate publisheddate publicationdate
    publishedat parselypubdate citationpublicationdate citationdate dcdateissued dctermsissued pdate
    ogpubdate cxenseparserecspublishtime displaydate articledate dcdate dctermsdate
    date datecreated dcdatecreated dctermscreated created sailthrudate
""".split()  # noqa: SIM905
_LINKED_DATA = re.compile(r'"(datePublished|dateCreated)"\s*:\s*"([^"]+)"')
_ARTICLE_TYPES = ("Article|Posting|Report|Review", "Page", "^$")  # Best first.
_CHANGE = re.compile(r"updat|modif|revis|edited|mis à jour|aktualisiert|actualiza|bijgewerkt", re.I)
_DATE_CLASS = re.compile(r"date|time|publish|posted|byline|meta|datum|fecha", re.I)
# "Furniture" is whatever surrounds the article on the page. Its dates are not the article's.
_FURNITURE = re.compile(r"comment|related|sidebar|masthead|teaser|widget", re.I)
_IN_URL = re.compile(r"/([12]\d{3})[/-](\d\d?)[/-](\d\d?)(?!\d)")
_LINE_CHARS, _LINES_BELOW_HEADLINE, _PROSE_WORDS = 160, 40, 3


def published_on(page: HtmlElement, url: str, order: str | None) -> tuple[date | None, str | None]:
    """Return the day of publication and None, or a pair of Nones if the page has no date.

    If the date may have either the day or the month first, return None and the date as written.
    """
    unsettled, open_days = None, set[date]()
    for value in _stated_dates(page, url):
        days = possible_days(value, order)
        if unsettled:
            days &= open_days  # Another date on the page may settle it.
        if len(days) == 1:
            return days.pop(), None
        if days and not unsettled:
            unsettled, open_days = value, days
    return None, unsettled


def _stated_dates(page: HtmlElement, url: str) -> Iterator[str]:
    """Yield every date that the page or its address states, with the most reliable first."""
    named: dict[str, str] = {}
    for script in page.xpath('//script[contains(@type, "json")]/text()'):
        named = _linked_dates(script) | named
    for tag in page.xpath("//meta[@content] | //*[@itemprop or @property]"):
        names = " ".join(tag.get(key, "") for key in ("property", "name", "itemprop"))
        for name in re.sub(r"[^a-z ]", "", names.lower()).split():
            if name in _PUBLISHED and not _is_furniture(tag):
                named.setdefault(name, tag.get("content") or tag.get("datetime") or _words(tag))
    yield from (named[name] for name in _PUBLISHED if name in named)
    yield from _shown_dates(page)
    if len(marked := page.xpath('//time[@itemprop="datePublished"]/@datetime')) == 1:
        yield marked[0]
    if in_url := _IN_URL.search(url):
        yield "-".join(in_url.groups())


def _linked_dates(script: str) -> dict[str, str]:
    """Read the article's dates from a JSON-LD script.

    The script may also describe the site, videos and pictures, each with dates of its own.
    """
    things: list[dict[str, Any]] = []
    try:
        json.loads(script, strict=False, object_hook=things.append)
    except (ValueError, RecursionError):
        things = [dict(reversed(_LINKED_DATA.findall(script)))]
    dates: dict[str, str] = {}
    # The parser lists an object after those inside it, such as the articles that it cites. Going
    # backwards finds the outer object first.
    for kind in _ARTICLE_TYPES:
        for thing in reversed(things):
            if re.search(kind, str(thing.get("@type", ""))):
                for name in thing.keys() & {"datePublished", "dateCreated"}:
                    dates.setdefault(name.lower(), str(thing[name]))
    return dates


def _shown_dates(page: HtmlElement) -> Iterator[str]:
    """Yield the dates shown just below the headline, and then those marked up in the article."""
    headlines = page.xpath("//article//h1") or page.xpath("//main//h1") or page.xpath("//h1")
    if headlines:
        for element in islice(headlines[0].xpath("following::*"), _LINES_BELOW_HEADLINE):
            if element.tag == "p" and len(_words(element)) > _LINE_CHARS:
                break
            yield from _date_in(element)
    articles = (headlines and headlines[0].xpath("ancestor::article")) or page.xpath("//article")
    bodies = articles[:1] or page.xpath("//main")[:1]
    if not bodies:  # With no <article> or <main>, the headline's parent element is the best guide.
        bodies = [headlines[0].getparent()] if headlines else [page]
    for element in bodies[0].iter("*"):
        is_marked = element.tag in ("time", "abbr") or _DATE_CLASS.search(_labels(element))
        # If the headline is directly in <body>, the elements beside it are passed over. A date
        # above the headline is then the site's own, and those below it were tried already.
        is_above = headlines and bodies[0].tag == "body" and element.getparent() is bodies[0]
        if is_marked and not is_above:
            yield from _date_in(element)


def _date_in(element: HtmlElement) -> Iterator[str]:
    labels = _labels(element)
    if _is_furniture(element) or (_CHANGE.search(labels) and "publish" not in labels):
        return
    if element.xpath('.//script | .//*[contains(@style, "none")]'):
        return
    line, parent = _words(element), element.getparent()
    before = _words(parent).partition(line)[0][-30:] if line and parent is not None else ""
    if len(line) > _LINE_CHARS or (_CHANGE.search(before) and not date_within(before)):
        return
    if stated := element.get("datetime") or (element.tag == "abbr" and element.get("title")):
        if not _CHANGE.search(line):
            yield stated
        return
    # A date counts only in a short line that is not a sentence. "By Ann Lee, 4 March 2024" counts,
    # but "It opens on 4 May 2030." does not.
    is_sentence = sum(word.islower() for word in line.split()) > _PROSE_WORDS or line.endswith(".")
    if element.xpath("time[@datetime]") or (is_sentence and not _DATE_CLASS.search(labels)):
        return
    if found := date_within(_CHANGE.split(line)[0]):
        yield found


def _is_furniture(element: HtmlElement) -> bool:
    for box in [element, *element.iterancestors()]:
        if box.tag in ("body", "main") or box.find(".//h1") is not None:
            return False
        if box.tag in ("aside", "nav", "figure", "script") or _FURNITURE.search(_labels(box)):
            return True
        if "display:none" in box.get("style", "").replace(" ", ""):
            return True
    return False


def _labels(element: HtmlElement) -> str:
    labels = " ".join(element.get(key, "") for key in ("class", "id", "itemprop")).lower()
    return labels + " published" * ("pubdate" in element.attrib)


def _words(element: HtmlElement) -> str:
    return " ".join(" ".join(element.itertext()).split())

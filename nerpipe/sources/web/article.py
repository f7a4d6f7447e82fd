"""Extract the article from an HTML page, along with details such as its title and date."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nerpipe.sources import limits
from nerpipe.sources.records import Notice, Parsed, Record, Rejected
from nerpipe.sources.web.fragments import fragment_text, plain_title
from nerpipe.sources.web.page_dates import published_on
from nerpipe.sources.web.split_bodies import join_body
from nerpipe.sources.web.urls import is_site_root, is_web_url

# Importing trafilatura may warn about SOCKS support, which it needs only to fetch pages.
warnings.filterwarnings("ignore", "SOCKS support")
# This maps trafilatura's own names for elements to their HTML names.
_HTML_NAMES = {"head": "h2", "item": "li", "cell": "td", "quote": "blockquote", "lb": "br"}
_OPEN_DATE = (
    "Some pages have a date that may have the day or the month first. They are kept without a date, "
    "and the value is in `meta`. Say which with --date-order dmy or --date-order mdy."
)


def parse_page(record: Record, date_order: str | None) -> Iterator[Parsed]:
    if len(record.text) > limits.MAX_PAGE_CHARS:
        yield oversize_page(record.position)
        return
    try:
        article = _article_of(record, date_order)
    except Exception as error:  # One bad page of a crawl must not stop the others.
        yield Rejected(record.position, f"the HTML can't be parsed ({error!r}). Mend the page.")
        return
    yield article
    if "date" in article.meta.keys() - record.meta.keys():
        yield Notice(_OPEN_DATE)


def oversize_page(position: str) -> Rejected:
    return Rejected(
        position,
        f"the page is larger than the limit of {limits.MAX_PAGE_CHARS:,} characters. "
        "Save its text as a .txt file.",
    )


def _article_of(record: Record, date_order: str | None) -> Record:
    import trafilatura

    tree = trafilatura.load_html(record.text)
    if tree is None:  # The text has too little markup for trafilatura to accept it as a page.
        return replace(record, text=fragment_text(record.text))
    about = trafilatura.extract_metadata(tree, record.url, date_config={"extensive_search": False})
    # Some sites give their home page as the address of every page. Using that address would merge
    # all of their pages into one document.
    stated_url = about.url or ""
    url = stated_url if is_web_url(stated_url) and not is_site_root(stated_url) else None
    published, open_date = record.published, None
    if not published:
        published, open_date = published_on(tree, record.url or url or "", date_order)
    text = _main_text(tree)
    if join_body(tree, text):
        text = max(text, _main_text(tree), key=len)

    described = {"author": about.author, "site": about.sitename, "date": open_date}
    return replace(
        record,
        text=text,
        title=record.title or plain_title(about.title or "") or None,
        url=record.url or url,
        published=published,
        meta={name: value for name, value in described.items() if value} | record.meta,
    )


def _main_text(tree: Any) -> str:
    import trafilatura
    from lxml import etree

    article = trafilatura.bare_extraction(tree, include_comments=False, with_metadata=False)
    if not isinstance(article, trafilatura.settings.Document):
        return ""
    for element in article.body.iter():
        element.tag = _HTML_NAMES.get(element.tag, element.tag)
    return fragment_text(etree.tostring(article.body, encoding="unicode"))

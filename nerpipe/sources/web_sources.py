"""Sources on a web server: which files a URL stands for, and what format each of them has."""

import re
from fnmatch import fnmatchcase
from urllib.parse import unquote, urldefrag, urljoin

from nerpipe.errors import SourceError
from nerpipe.files.downloads import Served
from nerpipe.files.http import OutageError, body_of, get, retrying
from nerpipe.sources import file_types

_WILDCARD = re.compile(r"[*\[]")  # In a URL, "?" starts the parameters.
_ENDINGS = {
    "rss+xml": ".rss", "atom+xml": ".atom", "rdf+xml": ".rdf", "xml": ".xml", "json": ".json",
    "feed+json": ".json", "x-ndjson": ".jsonl", "jsonl": ".jsonl", "csv": ".csv", "plain": ".txt",
    "tab-separated-values": ".tsv", "html": ".html", "xhtml+xml": ".html", "pdf": ".pdf",
    "markdown": ".md", "zip": ".zip",
}  # fmt: skip
_PACKINGS = {"": "", "identity": "", "gzip": ".gz", "x-gzip": ".gz", "zstd": ".zst"}


def is_web_glob(url: str) -> bool:
    return _WILDCARD.search(url.partition("?")[0].split("/", 3)[-1]) is not None


def expand_web_glob(url: str) -> list[str]:
    """List the URLs that match a glob, by following the server's index pages folder by folder."""
    scheme, _, host, *names = url.split("/")
    found = [f"{scheme}//{host}"]
    for name in names:
        if _WILDCARD.search(name):
            found = [link for folder in found for link in _links_in(f"{folder}/", name)]
        else:
            found = [f"{folder}/{name}" for folder in found]
    return found


def check_address(url: str) -> None:
    """Refuse an address that seems mistyped. A server that is only busy passes."""
    try:
        retrying(url, lambda: get(url).close())
    except OutageError as outage:
        if outage.status is None:
            raise


def format_name(url: str, served: Served) -> str:
    """Return a file name whose ending gives the download's format.

    The URL's own name is tried first, then the name that the server gives, and then the content
    type.
    """
    subtype = served.content_type.partition(";")[0].partition("/")[2].strip().lower()
    names = [file_types.name_of(url), file_types.name_of(served.name), _ENDINGS.get(subtype, "")]
    name = next(filter(file_types.is_readable, names), None)
    if name is None:
        raise SourceError(
            f"{url}: neither its name nor its type ({served.content_type or 'none'}) is of a format "
            f"that nerpipe reads. Download it, and rename it. {file_types.known_endings()}"
        )
    if served.content_encoding not in _PACKINGS:
        raise SourceError(
            f"{url}: the server packs it with {served.content_encoding}, though it was asked not "
            "to. Download it with `curl --compressed`, and name the result."
        )
    # Servers also send a Content-Encoding for a file that is stored compressed. So a name that
    # already has a compression ending gets no second one.
    return name if file_types.compression_of(name) else name + _PACKINGS[served.content_encoding]


def _links_in(folder: str, pattern: str) -> list[str]:
    from lxml import etree

    def index_page() -> bytes:
        with get(folder) as response:
            return b"".join(body_of(response))

    page = etree.HTML(retrying(folder, index_page) + b"<p>")
    links = {urldefrag(urljoin(folder, link)).url.rstrip("/") for link in page.xpath("//a/@href")}
    names = {link[len(folder) :] for link in links if link.startswith(folder)}
    return [
        folder + name
        for name in sorted(names)
        if not re.search("[/?]", name) and fnmatchcase(unquote(name), pattern)
    ]

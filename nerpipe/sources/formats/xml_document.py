"""Hand an XML file to the reader that its root element calls for."""

from collections.abc import Iterator
from pkgutil import resolve_name

from nerpipe.errors import SourceError
from nerpipe.sources.records import Item, ReadOptions, SourceFile
from nerpipe.sources.xml_root import root_name

_READERS = {
    "mediawiki": "wiki.dump:read_dump",
    "doc": "wiki.wikiextractor:read_wikiextractor",
    "rss": "formats.feed:read_feed",
    "feed": "formats.feed:read_feed",
    "rdf": "formats.feed:read_feed",
    "tmx": "formats.translations:read_tmx",
    "xliff": "formats.translations:read_xliff",
    "html": "formats.html_page:read_html",
}


def read_xml(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    root = root_name(file)
    if root not in _READERS:
        raise SourceError(
            f"{file.name}: its root element is <{root}>, so it is no MediaWiki dump, feed, TMX "
            "or XLIFF. Convert it to JSON Lines or CSV."
        )
    return resolve_name(f"nerpipe.sources.{_READERS[root]}")(file, options)


def read_only_feed(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    """Read a file that is named as a feed, and refuse it if it is a web page.

    Servers sometimes send a notice or a login form in place of a feed.
    """
    if root_name(file) == "html":
        raise SourceError(
            f"{file.name}: it is a web page, and no feed. Open it in a browser to see why."
        )
    return read_xml(file, options)

"""What a dump's header says about its wiki: the address and the names of the namespaces."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from lxml import etree

from nerpipe.errors import SourceError
from nerpipe.sources.wiki.wikitext.links import HIDDEN_NAMESPACES

# These namespace names work on every wiki, whatever its language. They are also the fallback for a
# dump that has no <siteinfo>.
_CANONICAL_SUBJECTS = (
    "user",
    "project",
    "file",
    "image",
    "mediawiki",
    "template",
    "help",
    "category",
)
_CANONICAL_NAMESPACES = frozenset(
    {"media", "special", "talk", *_CANONICAL_SUBJECTS}
    | {f"{subject} talk" for subject in _CANONICAL_SUBJECTS}
)
_WIKIPEDIA_NAMESPACES = frozenset({"wikipedia", "wikipedia talk", "portal", "portal talk"})
_FILE_AND_CATEGORY_KEYS = ("6", "14")


@dataclass(frozen=True, kw_only=True)
class Site:
    host: str | None = None
    url_prefix: str | None = None
    namespaces: frozenset[str] = _CANONICAL_NAMESPACES | _WIKIPEDIA_NAMESPACES
    """The names of all the namespaces but the main one, in lower case."""
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES
    """The namespaces of files and categories, whose links show no text in a sentence."""

    capitalises_titles: bool = True

    def url(self, title: str) -> str | None:
        if self.url_prefix is None:
            return None
        return self.url_prefix + quote(title.replace(" ", "_"), safe=";@$!*(),/:")

    def is_main_namespace(self, title: str) -> bool:
        prefix, colon, _ = title.partition(":")
        return not colon or prefix.lower() not in self.namespaces


def parse_site(header: bytes, file_name: str) -> Site:
    """Read the UTF-8 bytes that come before a dump's first page."""
    if re.search(rb"<!(?:DOCTYPE|ENTITY)", header, re.IGNORECASE):
        raise SourceError(
            f"{file_name}: the XML declares a DTD or entities, which MediaWiki never writes and "
            "nerpipe does not expand. Remove the <!DOCTYPE> declaration."
        )
    if b"<mediawiki" not in header:
        raise SourceError(
            f"{file_name}: there is no <mediawiki> element, so this is not a MediaWiki dump. "
            "Give a pages-articles dump or the output of Special:Export."
        )
    start = header.find(b"<siteinfo>")
    if start < 0:
        return Site()
    content, closing_tag, _ = header[start:].partition(b"</siteinfo>")
    try:
        return _site_from(etree.fromstring(content + closing_tag))
    except (etree.XMLSyntaxError, ValueError) as error:
        raise SourceError(
            f"{file_name}: the dump's <siteinfo> is malformed ({error}). "
            "Mend it, or download the dump again."
        ) from error


def _site_from(siteinfo: etree._Element) -> Site:
    base = (siteinfo.findtext("base") or "").strip()
    names = {
        element.get("key"): element.text.strip().lower()
        for element in siteinfo.iterfind("namespaces/namespace")
        if element.text and element.get("key") != "0"
    }
    local_hidden = {names[key] for key in _FILE_AND_CATEGORY_KEYS if key in names}
    return Site(
        host=urlsplit(base).hostname,
        url_prefix=_url_prefix(base),
        namespaces=_CANONICAL_NAMESPACES.union(names.values() or _WIKIPEDIA_NAMESPACES),
        hidden_namespaces=HIDDEN_NAMESPACES | local_hidden,
        capitalises_titles=siteinfo.findtext("case") != "case-sensitive",
    )


def _url_prefix(base: str) -> str | None:
    """Return the main page's address without its title. The title may itself hold a slash."""
    for marker in ("title=", "index.php/", "/wiki/", "/"):
        before, found, _ = base.rpartition(marker)
        if found:
            return f"{base}/" if before.endswith(":/") and marker == "/" else before + found
    return None

"""The encoding that a page or a feed declares for itself."""

import codecs
import re

_CHARSET = r"""\s*=\s*["']?([\w.:-]+)"""
_IN_HEADER = re.compile("charset" + _CHARSET, re.IGNORECASE)
_IN_MARKUP = re.compile(r"(?:^\s*<\?xml[^<>]*encoding|<meta[^<>]*charset)" + _CHARSET, re.I)


def declared_encoding(head: bytes, content_type: str = "") -> str | None:
    """By an HTTP Content-Type, an XML declaration or a `<meta>` tag."""
    stated = _IN_HEADER.search(content_type)
    match = stated or _IN_MARKUP.search(head[: 1 << 16].decode("ascii", "ignore"))
    if not match:
        return None
    try:
        "".encode(match[1])
    except (LookupError, UnicodeError):
        return None
    name = codecs.lookup(match[1]).name
    # As the WHATWG's standards have it: pages that say Latin-1 use Windows' curly quotes.
    if name.startswith("utf-16") and not stated:
        return "utf-8"
    return {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030"}.get(name, name)

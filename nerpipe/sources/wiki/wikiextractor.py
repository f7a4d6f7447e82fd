"""Read the `<doc id="…" url="…" title="…">` files that WikiExtractor writes."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from nerpipe.errors import DamagedSourceError
from nerpipe.sources.decoding import Oversize, lines_of, open_text
from nerpipe.sources.limits import too_long
from nerpipe.sources.records import Item, ReadOptions, Record, Rejected, Skipped, SourceFile

# These files are not valid XML. They have no root element, and quotation marks in a title are not
# escaped.
_OPENING = re.compile(r"<doc\s(.*)>\s*")
_ATTRIBUTE = re.compile(r'\b(id|url|title)="(.*?)"(?=\s+\w+="|\s*$)')
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|#x27|#39);")
_MAX_OPENING_CHARS = 5_000


@dataclass(kw_only=True)
class _Doc:
    position: str
    attributes: dict[str, str] | None
    """None for text that stands outside any <doc>."""
    lines: list[str] = field(default_factory=list)
    chars: int = 0


def read_wikiextractor(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    doc: _Doc | None = None
    for number, line in enumerate(_lines(file, options), start=1):
        if isinstance(line, Oversize):
            doc = doc or _Doc(position=f"line {number}", attributes=None)
            doc.chars += line.chars
        elif len(line) <= _MAX_OPENING_CHARS and (opening := _OPENING.fullmatch(line)):
            if doc:
                yield _unpaired(doc)
            doc = _Doc(position=f"line {number}", attributes=dict(_ATTRIBUTE.findall(opening[1])))
        elif line.rstrip() == "</doc>":
            if doc:
                yield _outcome(doc, options.max_document_chars)
            doc = None
        elif not line.isspace():
            doc = doc or _Doc(position=f"line {number}", attributes=None)
            doc.chars += len(line)
            if doc.chars <= options.max_document_chars:
                doc.lines.append(line.strip())
    if doc and (doc.attributes is not None or "".join(doc.lines[:1]).startswith("<doc")):
        raise DamagedSourceError(
            f"{file.name}: the file is cut off inside the <doc> at {doc.position}. "
            "Copy it again, or let WikiExtractor finish."
        )
    if doc:
        yield _unpaired(doc)


def _lines(file: SourceFile, options: ReadOptions) -> Iterator[str | Oversize]:
    with open_text(file, options.encoding) as text:
        yield from lines_of(text, max(options.max_document_chars, _MAX_OPENING_CHARS))


def _unpaired(doc: _Doc) -> Rejected:
    missing = "opening <doc …>" if doc.attributes is None else "closing </doc>"
    return Rejected(doc.position, f"the document has no {missing} line. Add one.")


def _outcome(doc: _Doc, max_chars: int) -> Record | Skipped | Rejected:
    if doc.attributes is None:
        return _unpaired(doc)
    if doc.chars > max_chars:
        return Rejected(doc.position, too_long("text", doc.chars, max_chars))
    page_id, url, title = (_unescape(doc.attributes.get(key, "")) for key in ("id", "url", "title"))
    paragraphs = [_unescape(line) for line in doc.lines]
    if paragraphs[:1] == [title]:
        del paragraphs[0]
    if not paragraphs:
        return Skipped("empty")
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return Rejected(doc.position, f"the url {url!r} is malformed. Mend it.")
    page = f"{host}:{page_id}" if host and page_id else None
    return Record(
        position=doc.position,
        text="\n\n".join(paragraphs),
        title=title or None,
        url=url if host else None,
        id=None if page else page_id or None,
        page=page,
    )


def _unescape(text: str) -> str:
    # Some versions of WikiExtractor escape the text and some don't. So only the escapes that it
    # writes are undone, and a text like "R&D &copy" stays as it is.
    return _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)

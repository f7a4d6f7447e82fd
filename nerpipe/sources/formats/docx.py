"""A Word file is one document, unless it is an export of Nexis. Headers and footers are left out."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from lxml import etree

from nerpipe.errors import NerpipeError, UnreadableDocumentError
from nerpipe.sources import limits
from nerpipe.sources.checks import printable
from nerpipe.sources.file_types import stem_of
from nerpipe.sources.news_archives import nexis
from nerpipe.sources.news_archives.articles import records_of
from nerpipe.sources.news_archives.unsplit import unsplit_notices
from nerpipe.sources.opening import open_seekable
from nerpipe.sources.records import Item, ReadOptions, Record, SourceFile
from nerpipe.sources.xml_root import entities_refused

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_NAMESPACES = {"w": _WORD, "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
# python-docx's own `paragraphs` misses tables, text boxes, form fields and tracked insertions.
_NOT_SHOWN = "ancestor::mc:Fallback or ancestor::w:del or ancestor::w:moveFrom"
_PARAGRAPHS = etree.XPath(f".//w:p[not({_NOT_SHOWN})]", namespaces=_NAMESPACES)
_RUN_PARTS = etree.XPath(f".//w:r[not({_NOT_SHOWN})]/*", namespaces=_NAMESPACES)
_STYLE = etree.XPath("string(w:pPr/w:pStyle/@w:val)", namespaces=_NAMESPACES)
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"toc \d|table of figures", re.IGNORECASE)
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


def read_docx(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_seekable(file) as stream:
        try:
            _check_size(stream, file.name)
            document = docx.Document(stream)
            text = "\n\n".join(_paragraphs(document, file.name))
        except NerpipeError:
            raise
        except Exception as error:  # python-docx passes on whatever its zip and XML parsers raise.
            raise UnreadableDocumentError(
                f"{file.name}: it is cut off, corrupt, locked by a password, or of an older Word "
                f"format ({error}). Open it, and save it again as .docx with no password."
            ) from error
    if articles := nexis.articles_in(text):
        yield from records_of(articles, file.name, options)
    else:
        yield Record(position="", text=text, title=printable(stem_of(file.name)))
        yield from unsplit_notices(text, file.name)


def _check_size(stream: BinaryIO, name: str) -> None:
    parts = zipfile.ZipFile(stream).infolist()
    expansion = limits.Expansion(name, stored=stream.seek(0, io.SEEK_END))
    expansion.add_unpacked(sum(part.file_size for part in parts))
    size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if size > limits.MAX_DOCX_TEXT_BYTES:
        raise UnreadableDocumentError(
            f"{name}: its text unpacks to {size:,} bytes; the limit is "
            f"{limits.MAX_DOCX_TEXT_BYTES:,}. Split it, or save it as plain text."
        )


def _paragraphs(document: Any, name: str) -> Iterator[str]:
    """Yield the body's paragraphs without any table of contents, and then those of the notes."""
    contents = {s.style_id for s in document.styles if _CONTENTS_STYLE.fullmatch(s.name or "")}
    notes = [link.target_part for link in document.part.rels.values() if link.reltype in _NOTES]
    for root in [document.element, *(parse_xml(part.blob) for part in notes)]:
        if root.getroottree().docinfo.internalDTD:
            raise entities_refused(name)
        for paragraph in _PARAGRAPHS(root):
            if _STYLE(paragraph) not in contents and (text := _text_of(paragraph).strip()):
                yield text


def _text_of(paragraph: Any) -> str:
    pieces = []
    for part in _RUN_PARTS(paragraph):
        # A text box inside this paragraph has paragraphs of its own, which are read separately.
        if next(part.iterancestors(f"{{{_WORD}}}p")) is paragraph:
            tag = etree.QName(part).localname
            pieces.append(part.text or "" if tag == "t" else _CHARACTERS.get(tag, ""))
    return "".join(pieces)

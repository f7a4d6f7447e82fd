"""Read translators' files, taking the side in the corpus's language and dropping inline tags.

Each unit of a TMX memory is a document. In XLIFF, each <file> is a document, with a paragraph for
each of its units.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError

import langcodes
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from nerpipe.errors import SourceError
from nerpipe.sources.compression import damaged
from nerpipe.sources.decoding import markup_encoding, open_text
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, ReadOptions, Record, Skipped, SourceFile
from nerpipe.sources.streams import CHUNK_BYTES
from nerpipe.sources.tables.dates import unambiguous_day
from nerpipe.sources.web.fragments import plain_title
from nerpipe.sources.xml_root import entities_refused

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PAIRED_CODES = ("bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "sm", "em")
_PLACEHOLDERS = ("ph", "x")
_CODE_AS_TEXT = re.compile(r"\{\w{1,3}>|<\w{1,3}\}|\{\d{1,3}\}")  # {1>bold<1} and {2}
_CONTROL = re.compile(r"&#x(?:[0-8BCEF]|0[0-8BCEF]|1[0-9A-F]);|[\x01-\x08\x0b\x0c\x0e-\x1f]", re.I)
_UNITS = ("tu", "trans-unit", "unit")


def read_tmx(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    languages, number = set[str](), 0
    for event, unit in _events(file, options):
        if event != "end" or unit.tag != "tu":
            continue
        number += 1
        sides = [(_language(s.get(_XML_LANG) or s.get("lang")), s) for s in unit.iterfind("tuv")]
        languages.update(language for language, _ in sides)
        segments = [side.find("seg") for language, side in sides if language == options.language]
        if not segments:
            yield Skipped("other language")
            continue
        yield Record(
            position=f"unit {number}",
            text=_prose(segments[:1]),
            published=unambiguous_day(unit.get("creationdate", "")),
            meta={"tuid": unit.attrib["tuid"]} if "tuid" in unit.attrib else {},
        )
    _require_language(file, languages, options)


def read_xliff(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    languages, number = set[str](), 0
    stated, paragraphs, side = dict[str, str](), list[str](), None
    for event, element in _events(file, options):
        if event == "start" and element.tag in ("xliff", "file"):
            # XLIFF 2 names the languages on the root element, and XLIFF 1.2 on each <file>.
            stated |= element.attrib
            source = _language(stated.get("source-language") or stated.get("srcLang"))
            target = _language(stated.get("target-language") or stated.get("trgLang"))
            languages |= {source, target}
            side = {target: "target", source: "source"}.get(options.language)
        elif event == "end" and element.tag in _UNITS and side:
            if element.get("translate") != "no":
                parts = [part for part in element if part.tag in ("segment", "ignorable")]
                # The text between segments may be given only on the source side, so it is read from
                # there.
                found = [p.find(side if p.tag == "segment" else "source") for p in parts]
                paragraphs.append(_prose(found or [element.find(side)]))
        elif event == "end" and element.tag == "file":
            number, text = number + 1, "\n\n".join(filter(None, paragraphs))
            title, paragraphs = element.get("original"), []
            yield (
                Record(position=f"file {number}", text=text, title=title)
                if side
                else Skipped("other language")
            )
    _require_language(file, languages, options)


def _require_language(file: SourceFile, languages: set[str], options: ReadOptions) -> None:
    if (languages := languages - {""}) and options.language not in languages:
        raise SourceError(
            f"{file.name}: it has no side in the corpus's language, {options.language}, but only "
            f"{' and '.join(sorted(languages))}. Give --language one of those."
        )


@lru_cache(maxsize=256)
def _language(tag: str | None) -> str:
    try:
        return langcodes.Language.get(tag or "und").language or ""
    except ValueError:
        return (tag or "").lower()


def _prose(segments: list[Element | None]) -> str:
    text = ""
    for segment in segments:
        words = "" if segment is None else _words(segment)
        text += f" {words}" if text.endswith((".", "!", "?")) else words
    # Some tools store HTML as text, and `plain_title` removes its tags.
    return plain_title(" ".join(_CODE_AS_TEXT.sub("", text).split()))


def _words(element: Element) -> str:
    text = element.text or ""
    for child in element:
        tail = child.tail or ""
        # A placeholder may stand for a line break, so dropping it must not join two words.
        if child.tag in _PLACEHOLDERS:
            text += " " * tail[:1].isalnum()
        elif child.tag not in _PAIRED_CODES and not child.get("mtype", "").endswith("deleted"):
            text += " " * (child.get("mtype") == "seg") + _words(child)
        text += tail
    return text


def _events(file: SourceFile, options: ReadOptions) -> Iterator[tuple[str, Element]]:
    """Yield the parser's start and end events, with the namespaces removed from the tags.

    Each unit is taken out of the tree after its end is yielded, to save memory.
    """
    ancestors: list[Element] = []
    with open_text(file, markup_encoding(file, options.encoding)) as text:
        source = _Bounded(text, file.name, max_record_chars(options))
        try:
            for event, element in iterparse(source, ("start", "end")):
                element.tag = element.tag.rpartition("}")[2]
                if event == "start":
                    ancestors.append(element)
                yield event, element
                if event == "end":
                    ancestors.pop()
                    if ancestors and element.tag in (*_UNITS, "header", "file"):
                        ancestors[-1].remove(element)
                        source.held = 0
        except DefusedXmlException as error:
            raise entities_refused(file.name) from error
        except ParseError as error:
            raise damaged(file.name, f"the XML is cut off or broken ({error})") from error


class _Bounded:
    """A text stream that raises an error if one unit takes more than `limit` characters."""

    def __init__(self, text: TextIO, name: str, limit: int) -> None:
        self._text, self._name, self._limit, self.held = text, name, limit, 0

    def read(self, _size: int) -> str:
        chunk = self._text.read(CHUNK_BYTES)
        self.held += len(chunk)
        if self.held > self._limit:
            raise SourceError(f"{self._name}: {too_long('unit', None, self._limit)}")
        # Translation tools write control characters, although XML forbids them.
        return _CONTROL.sub(" ", chunk)

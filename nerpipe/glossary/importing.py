"""Read a glossary that was made elsewhere, as rows of reviewed terms.

A term counts as accepted unless the glossary says otherwise.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import langcodes
from lxml import etree

from nerpipe.errors import NerpipeError
from nerpipe.glossary.entries import VARIANT_SEPARATOR
from nerpipe.glossary.sheets import Row, read_term_rows

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_OUR_COUNTS = re.compile(r"Frequency: \d+\.( Documents: \d+\. Score: [-.\d]+)?")
_UNWANTED = re.compile(r"(?i)deprecated|superseded|not ?recommended|obsolete|forbidden|rejected")


def read_glossary(file: Path, language: str, encoding: str | None) -> list[Row]:
    if file.suffix.lower() in (".tbx", ".xml"):
        rows = list(_tbx_rows(file, language))
    else:
        rows = list(map(_as_reviewed, read_term_rows(file, encoding, _names_of(language))))
    if not rows:
        raise NerpipeError(f"{file}: it has no term in the corpus's language, {language!r}.")
    decided = {row.term.lower() for row in rows if row.decision == "accepted"}
    return [
        row
        for row in rows
        # A termbase may reject a word for one concept and accept it for another. The word then
        # counts as accepted.
        if row.decision != "rejected" or row.term.lower() not in decided
    ]


def _as_reviewed(row: Row) -> Row:
    """Give a row a decision if it has none, and separate its synonyms in the usual way.

    In the file, synonyms may be separated by |, by semicolons or by line breaks.
    """
    variants = filter(None, map(str.strip, re.split(r"[|;\n]", row.variants)))
    return replace(
        row,
        decision=row.decision or ("rejected" if _UNWANTED.match(row.status) else "accepted"),
        variants=VARIANT_SEPARATOR.join(variants),
    )


def _names_of(language: str) -> set[str]:
    """Return the headings that this language's column may have in a multilingual glossary."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return {language}
    return {
        language,
        *(name.lower() for name in (locale.english_name, locale.display_name) if name),
    }


def _tbx_rows(file: Path, language: str) -> Iterator[Row]:
    """Read a TBX file's terms in one language.

    The 2008 and 2019 versions of TBX name their elements differently, and both are read.
    """
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(file.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise NerpipeError(
            f"{file}: this is not well-formed XML ({error}). Export it again."
        ) from error
    for entry in root.iter("{*}conceptEntry", "{*}termEntry"):
        for section in entry.iter("{*}langSec", "{*}langSet"):
            code = section.get(_LANG, "")
            if langcodes.tag_is_valid(code) and langcodes.Language.get(code).language == language:
                yield from _section_rows(entry, section, f"{file}, line {entry.sourceline}")


def _section_rows(entry: etree._Element, section: etree._Element, place: str) -> Iterator[Row]:
    def text(element: etree._Element | None) -> str:
        return "" if element is None else " ".join("".join(element.itertext()).split())

    def fact(within: etree._Element, kind: str) -> str:
        """Return the text of the first element whose `type` attribute or own name is `kind`."""
        found = within.xpath(".//*[@type = $kind or local-name() = $kind]", kind=kind)
        return text(found[0] if found else None)

    parts = list(section.iter("{*}termSec", "{*}tig", "{*}ntig"))
    terms = [
        (text(part.find(".//{*}term")), fact(part, "administrativeStatus"), part) for part in parts
    ]
    for term, status, _ in terms:
        if term and _UNWANTED.match(status):
            yield Row(place=place, term=term, decision="rejected")
    wanted = [one for one in terms if one[0] and not _UNWANTED.match(one[1])]
    wanted.sort(key=lambda one: not one[1].startswith("preferred"))
    if wanted:
        (term, _, part), *others = wanted
        shared = entry.xpath("(*|*[local-name() = 'descripGrp']/*)[@type = 'definition']")
        notes = (
            text(note) for within in (entry, section, part) for note in within.findall("{*}note")
        )
        yield Row(
            place=place,
            term=term,
            decision="accepted",
            note=" ".join(note for note in notes if not _OUR_COUNTS.fullmatch(note)),
            variants=VARIANT_SEPARATOR.join(other[0] for other in others),
            definition=fact(section, "definition") or text(shared[0] if shared else None),
            part_of_speech=fact(part, "partOfSpeech"),
            example=fact(part, "context"),
            source=fact(part, "source"),
        )

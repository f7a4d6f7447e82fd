"""Write a glossary as TBX-Basic (ISO 30042:2019), in the DCA style."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from lxml import etree
from lxml.builder import E

from nerpipe.glossary.cells import printable, printable_lines
from nerpipe.glossary.entries import UNLISTED, Entry, Variant

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_WORD_CLASSES = ("noun", "verb", "adjective", "adverb")
# The elements below inherit this namespace, so that each entry needn't declare it again.
_ROOT = {
    "xmlns": "urn:iso:std:iso:30042:ed-2",
    "type": "TBX-Basic",
    "style": "dca",
    "xml:lang": "en",
}


def write_tbx(file: Path, entries: Iterable[Entry]) -> None:
    remaining = iter(entries)
    first = next(remaining, None)
    header = E.tbxHeader(E.fileDesc(E.sourceDesc(E.p("Terms extracted by nerpipe."))))
    with file.open("wb") as stream, etree.xmlfile(stream, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("tbx", _ROOT):
            xml.write("\n", header, pretty_print=True)
            with xml.element("text"):
                if first:  # The schema allows no empty body.
                    with xml.element("body"):
                        xml.write("\n")
                        for entry in chain([first], remaining):
                            xml.write(_concept_entry(entry), pretty_print=True)


def _concept_entry(entry: Entry) -> etree._Element:
    counts = f"Frequency: {entry.freq}. Documents: {entry.doc_freq}. Score: {entry.score:.4f}."
    concept = E.conceptEntry(E.note(counts), id=f"c{entry.concept_id}")
    if entry.note:
        concept.append(E.note(printable_lines(entry.note)))
    if entry.wikipedia:
        concept.append(E.xref("Wikipedia", type="externalCrossReference", target=entry.wikipedia))
    for kind, related in (("Broader", entry.broader), ("Narrower", entry.narrower)):
        concept.extend(
            E.ref(
                f"{kind}: {printable(one.term)}", type="crossReference", target=f"c{one.concept_id}"
            )
            for one in related
        )
    section = E.langSec({_LANG: entry.language.replace("_", "-")})
    if entry.definition:
        section.append(E.descrip(printable_lines(entry.definition), type="definition"))
    elif entry.defining_sentence:
        section.append(_sourced("definition", entry.defining_sentence, entry.defining_source))
    # A reviewer may prefer a form that the corpus lacks.
    own = next(
        (one for one in entry.variants if one.spelling == entry.term), Variant(entry.term, 0, None)
    )
    # Leave out a spelling that differs from another only by a first capital, as at the start of a
    # sentence.
    spellings = {entry.term, *(one.spelling for one in entry.variants)}
    others = (
        one
        for one in entry.variants
        if one is not own
        and not (
            one.spelling[0].isupper() and one.spelling[0].lower() + one.spelling[1:] in spellings
        )
    )
    section.extend(_term_section(entry, variant) for variant in (own, *others))
    concept.append(section)
    return concept


def _sourced(kind: str, text: str, source: str | None) -> etree._Element:
    described = E.descrip(printable(text), type=kind)
    return (
        E.descripGrp(described, E.admin(printable(source), type="source")) if source else described
    )


def _term_section(entry: Entry, variant: Variant) -> etree._Element:
    is_term = variant.spelling == entry.term
    section = E.termSec(E.term(printable(variant.spelling)))
    if entry.part_of_speech:
        word_class = entry.part_of_speech.removeprefix("proper ")
        section.append(
            E.termNote(word_class if word_class in _WORD_CLASSES else "other", type="partOfSpeech")
        )
    if not is_term:
        kind = "acronym" if variant.reason == "acronym" else "variant"
        section.append(E.termNote(kind, type="termType"))
    elif any(other.reason == "acronym" for other in entry.variants):
        section.append(E.termNote("fullForm", type="termType"))
    if entry.status != "candidate":
        is_unwanted = entry.status in UNLISTED or (
            not is_term and variant.spelling in entry.deprecated
        )
        status = "deprecated" if is_unwanted else "preferred" if is_term else "admitted"
        section.append(E.termNote(f"{status}Term-admn-sts", type="administrativeStatus"))
    if is_term and entry.example:
        source = ", ".join(str(part) for part in (entry.source, entry.published, entry.url) if part)
        section.append(_sourced("context", entry.example, source))
    section.append(E.note(f"Frequency: {variant.freq}."))
    return section

"""Read ACL RD-TEC 2.0, a set of abstracts with a file for each annotator.

All of its classes of term get the same label.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import TERM, Example, Span
from nerpipe.examples.inline_xml import parse_xml, text_and_spans
from nerpipe.sources.records import SourceFile


def read_rd_tec(files: list[SourceFile]) -> Iterator[Example]:
    """Read the abstracts. If several files have the same one, only spans in all of them count."""
    readings: defaultdict[str, list[tuple[str, str, list[Span]]]] = defaultdict(list)
    for file in files:
        paper = parse_xml(file)
        readings[paper.get("acl-id", file.name)].append((file.name, *_abstract(paper)))
    for doc, ((first, text, spans), *others) in sorted(readings.items()):
        agreed = set(spans)
        for name, other_text, other_spans in others:
            if other_text != text:
                raise NerpipeError(f"{name}: its text differs from {first}'s. Keep one of the two.")
            agreed &= set(other_spans)
        yield Example(text=text, spans=sorted(agreed), doc=doc)


def _abstract(paper: Any) -> tuple[str, list[Span]]:
    """Return an abstract's text and its terms.

    A blank line follows each sentence, to keep the sentences apart. Titles are left out, because
    nobody marked their terms.
    """
    text, spans = "", []
    for sentence in paper.iter("S"):
        words, marked = text_and_spans(sentence, lambda tag: TERM if tag.tag == "term" else None)
        for start, end, _ in marked:
            if surface := " ".join(words[start:end].split()):
                end = len(text) + len(" ".join(words[:end].split()))
                spans.append(Span(end - len(surface), end, TERM))
        text += " ".join(words.split()) + "\n\n"
    return text, spans

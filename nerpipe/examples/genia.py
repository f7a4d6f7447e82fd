"""The GENIA term corpus, with the five types and the split that nested-entity papers use."""

from collections.abc import Iterator
from typing import Any

from nerpipe.examples.example import Example
from nerpipe.examples.inline_xml import parse_xml, text_and_spans
from nerpipe.sources.records import SourceFile

_TYPES = ("protein", "DNA", "RNA", "cell_line", "cell_type")


def read_genia(files: list[SourceFile]) -> Iterator[Example]:
    sentences = [
        (article.findtext("articleinfo/bibliomisc"), sentence)
        for file in files
        for article in parse_xml(file).iter("article")
        for sentence in article.iter("sentence")
    ]
    test_starts = len(sentences) - len(sentences) // 10
    dev_starts = test_starts - test_starts // 10
    for index, (doc, sentence) in enumerate(sentences):
        text, spans = text_and_spans(sentence, _type_of)
        part = "train" if index < dev_starts else "dev" if index < test_starts else "test"
        yield Example(text=text, spans=spans, doc=doc, part=part)


def _type_of(element: Any) -> str | None:
    """Return an element's type if it is one of the five, and otherwise None.

    Coordinated terms, whose class reads "(AND …)", also get None and so are left out.
    """
    return next((name for name in _TYPES if element.get("sem", "").startswith(f"G#{name}")), None)

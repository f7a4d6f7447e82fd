"""XML whose elements wrap the annotated words."""

from collections.abc import Callable
from typing import Any

from lxml import etree

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Span
from nerpipe.sources.records import SourceFile


def parse_xml(file: SourceFile) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        with file.open() as stream:
            return etree.fromstring(stream.read(), parser)
    except etree.XMLSyntaxError as error:
        raise NerpipeError(f"{file.name}: the XML is broken ({error.msg}). Mend it.") from error


def text_and_spans(sentence: Any, label_of: Callable[[Any], str | None]) -> tuple[str, list[Span]]:
    text, spans, starts = "", [], []
    for event, element in etree.iterwalk(sentence, events=("start", "end")):
        if event == "start":
            starts.append(len(text))
            text += element.text or ""
        elif element is not sentence:
            start = starts.pop()
            if (label := label_of(element)) and start < len(text):
                spans.append(Span(start, len(text), label))
            text += element.tail or ""
    return text, sorted(set(spans))

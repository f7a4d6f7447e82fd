"""Read and write examples as JSON Lines.

A span counts the characters of a line's `text`, or else its `tokens`. Ends are exclusive.
"""

import gzip
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span, from_tokens
from nerpipe.files.transfer import producing

log = logging.getLogger(__name__)
_SHAPE = (
    'Each line must look like {"text": "wind power", "spans": [[0, 4, "label"]]}, or have "tokens" '
    'in place of "text".'
)


class _NamedSpan(msgspec.Struct):
    label: str | int
    start: int | None = None
    end: int | None = None
    start_offset: int | None = None
    end_offset: int | None = None

    def as_tuple(self) -> tuple[int, int, str]:
        start = self.start_offset if self.start is None else self.start
        end = self.end_offset if self.end is None else self.end
        if start is None or end is None:
            raise ValueError('a span lacks its "start" or its "end"')
        return start, end, str(self.label)


_Spans = list[tuple[int, int, str] | _NamedSpan]


class _Line(msgspec.Struct):
    """The fields that a line may have.

    doccano's exports have used each of `entities`, `label`, `labels` and `annotations` for the
    spans, and `data` for the text.
    """

    spans: _Spans | None = None
    entities: _Spans | None = None
    label: _Spans | str | int | None = None
    labels: msgspec.Raw = msgspec.Raw()
    annotations: msgspec.Raw = msgspec.Raw()
    text: str | None = None
    data: Any = None
    tokens: list[str | dict] | None = None
    doc: str | int | None = None
    domain: str | None = None
    silver: bool = False
    answer: Any = None
    """Prodigy's verdict on the spans."""

    def given_spans(self) -> _Spans | None:
        for spans in (self.spans, self.entities, self.label):
            if isinstance(spans, list):
                return spans
        raw = self.labels or self.annotations
        return msgspec.json.decode(raw, type=_Spans | None) if raw else None


def read_jsonl(lines: Iterable[str], name: str) -> Iterator[Example]:
    decoder, n_unaccepted = msgspec.json.Decoder(_Line), 0
    # A line with no list of spans is an example with no spans. If no line has a list, though, the
    # key must be misnamed, so examples are held back until one is seen.
    waiting: list[Example] = []
    has_spans = False
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            line = decoder.decode(text)
            if line.answer in ("reject", "ignore"):
                n_unaccepted += 1
                continue
            given = line.given_spans()
            waiting.append(_example(line, given or []))
        except ValueError as error:
            raise NerpipeError(f"{name}, line {number}: {error}. {_SHAPE}") from error
        if has_spans := has_spans or given is not None or line.answer == "accept":
            yield from waiting
            waiting.clear()
    if waiting:
        raise NerpipeError(f'{name}, line 1: there is no list of "spans" here or below. {_SHAPE}')
    if n_unaccepted:
        log.info("%s: left out %d answer(s) that were rejected or ignored.", name, n_unaccepted)


def _example(line: _Line, given: _Spans) -> Example:
    text = line.data if line.text is None and isinstance(line.data, str) else line.text
    units = text if text is not None else msgspec.convert(line.tokens, list[str] | None)
    if units is None:
        raise ValueError('there is neither "text" nor "tokens"')
    spans = [Span(*(s if isinstance(s, tuple) else s.as_tuple())) for s in given]
    for start, end, _ in spans:
        if not 0 <= start < end <= len(units):
            raise ValueError(f"the span [{start}, {end}) is empty or not within [0, {len(units)})")
    doc = None if line.doc is None else str(line.doc)
    if isinstance(units, str):
        return Example(text=units, spans=spans, doc=doc, domain=line.domain, is_silver=line.silver)
    if not all(token.strip() for token in units):
        raise ValueError("a token is empty")
    example = from_tokens(units, list(spans), doc=doc)
    return replace(example, domain=line.domain, is_silver=line.silver)


def example_line(example: Example) -> bytes:
    line: dict[str, object] = {"doc": example.doc, "text": example.text, "spans": example.spans}
    if example.is_silver:
        line["silver"] = True
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


@contextmanager
def writing_examples(out: str) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that writes lines to `out`. The file appears once all are written."""
    if not out.endswith((".jsonl", ".jsonl.gz")):
        raise NerpipeError(f"{out}: examples are JSON Lines. End the name in .jsonl or .jsonl.gz.")
    with producing(out) as partial, partial.open("wb") as stream:
        if out.endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream, mtime=0) as packed:
                yield packed.write
        else:
            yield stream.write

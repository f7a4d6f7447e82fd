"""JSON Lines with spans over a `text`, in characters, or over `tokens`. Ends are exclusive."""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span, from_tokens
from nerpipe.files.transfer import producing


class _NamedSpan(msgspec.Struct):
    start: int
    end: int
    label: str


_Spans = list[tuple[int, int, str] | _NamedSpan]


class _Line(msgspec.Struct):
    spans: _Spans | None = None
    entities: _Spans | None = None
    label: _Spans | str | int | None = None
    """doccano's name for the spans."""
    text: str | None = None
    tokens: list[str | dict] | None = None
    doc: str | int | None = None
    domain: str | None = None
    silver: bool = False


def read_jsonl(lines: Iterable[str], name: str) -> Iterator[Example]:
    decoder = msgspec.json.Decoder(_Line)
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _example(decoder.decode(line))
            except ValueError as error:
                raise NerpipeError(
                    f"{name}, line {number}: {error}. Each line must look like "
                    '{"text": "wind power", "spans": [[0, 4, "label"]]}, or have "tokens" in place '
                    'of "text".'
                ) from error


def _example(line: _Line) -> Example:
    units = line.text if line.text is not None else msgspec.convert(line.tokens, list[str] | None)
    if units is None:
        raise ValueError('there is neither "text" nor "tokens"')
    given = next((s for s in (line.spans, line.entities, line.label) if isinstance(s, list)), None)
    if given is None:
        raise ValueError('there is no list of "spans"')
    spans = [Span(*(s if isinstance(s, tuple) else (s.start, s.end, s.label))) for s in given]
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
    """Yields a function that takes lines. The file appears when all are written."""
    if not out.endswith((".jsonl", ".jsonl.gz")):
        raise NerpipeError(f"{out}: examples are JSON Lines. End the name in .jsonl or .jsonl.gz.")
    with producing(out) as partial, partial.open("wb") as stream:
        if out.endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream, mtime=0) as packed:
                yield packed.write
        else:
            yield stream.write

"""Write examples as JSON Lines, CoNLL or brat, in forms that nerpipe's readers take back."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span, outermost
from nerpipe.examples.jsonl import example_line, writing_examples
from nerpipe.files.atomic import replacing
from nerpipe.text.words import tokenize

_LONGEST_FILE_NAME = 60
# This matches the part of a span that is on one line, because a span in brat can't hold a line
# break. The breaks are the characters at which str.splitlines splits.
_ONE_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def check_destination(out: Path) -> None:
    if not out.name.endswith((".jsonl", ".jsonl.gz", ".conll")) and out.suffix:
        raise NerpipeError(
            f"{out}: end the name in .jsonl, .jsonl.gz or .conll, or name a folder for brat."
        )
    if out.is_file() or any(out.glob("*")):
        raise NerpipeError(f"{out}: this exists, and may hold corrections. Give --out a new name.")


def export(out: Path, examples: list[Example], language: str) -> None:
    if out.suffix == ".conll":
        with (
            replacing(out) as partial,
            partial.open("w", encoding="utf-8", errors="replace") as stream,
        ):
            stream.writelines(f"{line}\n" for line in _conll_lines(examples, language))
    elif out.suffix:
        with writing_examples(str(out)) as write:
            for example in examples:
                write(example_line(example))
    else:
        with replacing(out) as partial:
            _write_brat(partial, examples)


def _plain(label: str) -> str:
    """Replace the characters that a label can't hold with underscores.

    CoNLL and brat both separate their fields with white space, and CoNLL joins tags with
    punctuation.
    """
    return re.sub(r"[\s|,;+]", "_", label)


def _conll_lines(examples: list[Example], language: str) -> Iterator[str]:
    """Yield a line for each token, with a column of IOB2 tags for each layer of nesting.

    The outermost layer comes first.
    """
    sentences = [
        (example.doc or str(number), sentence, _layers(sentence.spans))
        for number, example in enumerate(examples, 1)
        for sentence in example.sentences(language)
    ]
    depth = max([1, *(len(layers) for _, _, layers in sentences)])
    for doc, own in groupby(sentences, lambda one: one[0]):
        yield f"# newdoc id = {' '.join(doc.split())}"
        for _, sentence, layers in own:
            for start, end in _tokens(sentence):
                tags = [_tag(layer, start) for layer in layers] + ["O"] * (depth - len(layers))
                yield "\t".join([sentence.text[start:end], *tags])
            yield ""


def _layers(spans: Iterable[Span]) -> list[list[Span]]:
    layers, left = [], set(spans)
    while left:
        layers.append(outermost(list(left)))
        left -= set(layers[-1])
    return layers


def _tokens(sentence: Example) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each token, cutting a token where a span's edge is inside it.

    That can happen when the spans come from another library's model.
    """
    tokens, edges = tokenize(sentence.text), {edge for span in sentence.spans for edge in span[:2]}
    for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True):
        yield from pairwise([start, *sorted(edge for edge in edges if start < edge < end), end])


def _tag(layer: list[Span], place: int) -> str:
    for start, end, label in layer:
        if start <= place < end:
            return f"{'B' if start == place else 'I'}-{_plain(label)}"
    return "O"


def _write_brat(folder: Path, examples: list[Example]) -> None:
    """Write a brat folder, in which one document's examples are the paragraphs of one file."""
    folder.mkdir()
    named = [(example.doc or str(number), example) for number, example in enumerate(examples, 1)]
    for number, (doc, own) in enumerate(groupby(named, lambda one: one[0]), 1):
        text, lines = "", list[str]()
        for _, example in own:
            text += "\n\n" * bool(text)
            offset, text = len(text), text + example.text
            for start, end, label in example.spans:
                parts = list(_ONE_LINE.finditer(text, offset + start, offset + end))
                places = ";".join(f"{part.start()} {part.end()}" for part in parts)
                words = " ".join(part[0] for part in parts)
                lines.append(f"T{len(lines) + 1}\t{_plain(label)} {places}\t{words}\n")
        stem = f"{number:05}-{re.sub(r'[^A-Za-z0-9]+', '-', doc)[-_LONGEST_FILE_NAME:].strip('-')}"
        for ending, content in ((".txt", text), (".ann", "".join(lines))):
            (folder / f"{stem}{ending}").write_bytes(content.encode(errors="replace"))
    labels = sorted({_plain(span.label) for example in examples for span in example.spans})
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    sections = ["[entities]", *labels, "[relations]", overlap, "[events]", "[attributes]", ""]
    (folder / "annotation.conf").write_text("\n".join(sections), "utf-8")

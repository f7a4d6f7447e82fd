"""Read CoNLL-style files, with a line for each token and a tag column for each nesting layer."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import TERM, Example, from_tokens

log = logging.getLogger(__name__)
_ONE_TAG = r"[BIESLUM](?:-[^|]+)?"
_TAG = re.compile(rf"O|{_ONE_TAG}(?:\|{_ONE_TAG})*")
_JOINT = re.compile(r"\||[,;+](?=[BIESLU]-|O$)")
_CHUNK_TAG = re.compile(r"O|[BI]-(?:NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP|NAC|X)")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_iob(lines: Iterable[str], name: str) -> Iterator[Example]:
    documents = _documents(lines)
    sentences = [sentence for document in documents for sentence in document]
    if not sentences:
        return
    rows = [row for sentence in sentences for row in sentence]
    word_column = int(all(map(_is_numbered, sentences)))
    tag_columns = _tag_columns(rows, word_column, name)
    for number, document in enumerate(documents):
        for sentence in document:
            spans = [
                span
                for column in tag_columns
                for span in tags_to_spans([row.cells[column] for row in sentence])
            ]
            yield from_tokens(
                [row.cells[word_column] for row in sentence],
                spans,
                doc=f"{name.rpartition('/')[2]}:{number}" if len(documents) > 1 else None,
            )


def tags_to_spans(tags: list[str]) -> Iterator[tuple[int, int, str]]:
    """Turn a sentence's tags into spans of tokens.

    The tags may be IO, IOB1, IOB2, IOBES or BILOU. Nested tags may be joined by "|", ",", ";" or
    "+", with the outermost first.
    """
    stacks = list(map(_JOINT.split, tags))
    for depth in range(max(map(len, stacks), default=0)):
        start, label = None, ""
        for index, stack in enumerate([*stacks, []]):
            place, _, named = (stack[depth] if depth < len(stack) else "O").partition("-")
            if start is not None and (place in "OBSU" or named != label):
                yield start, index, label or TERM
                start = None
            if start is None and place != "O":
                start, label = index, named
            if start is not None and place in "ESLU":
                yield start, index + 1, label or TERM
                start = None


def _documents(lines: Iterable[str]) -> list[list[list[_Row]]]:
    documents: list[list[list[_Row]]] = [[]]
    in_sentence = False
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t\r\n")
        cells = [cell.strip(" ") for cell in re.split("\t" if "\t" in line else " +", line)]
        is_comment = line.startswith("#") and not in_sentence and not _TAG.fullmatch(cells[-1])
        if line.startswith(("-DOCSTART-", "###MEDLINE", "# newdoc")):
            documents.append([])
            in_sentence = False
        elif not line or is_comment:
            in_sentence = False
        else:
            if not in_sentence:
                documents[-1].append([])
            documents[-1][-1].append(_Row(number, cells))
            in_sentence = True
    return [document for document in documents if document]


def _is_numbered(sentence: list[_Row]) -> bool:
    return all(len(row.cells) > 2 and row.cells[0] == str(n) for n, row in enumerate(sentence, 1))


def _refuse_spaced_label(row: _Row, name: str) -> None:
    if len(row.cells) > 2 and row.cells[-1].isalpha() and row.cells[-1] != "O":
        tag = next((c for c in row.cells[1:-1] if re.fullmatch(r"[BI]-\w+", c)), None)
        if tag and not _TAG.fullmatch(row.cells[-1]):
            label = " ".join(row.cells[row.cells.index(tag) :])
            raise NerpipeError(
                f"{name}, line {row.line}: the label in {label!r} has a space, and spaces part this "
                "file's columns. Write it with _ for the space, or part the columns with tabs."
            )


def _tag_columns(rows: list[_Row], word_column: int, name: str) -> list[int]:
    width = len(rows[0].cells)
    for row in rows:
        if len(row.cells) != width or width < 2:
            _refuse_spaced_label(max(row, rows[0], key=lambda row: len(row.cells)), name)
            raise NerpipeError(
                f"{name}, line {row.line}: there are {len(row.cells)} column(s), and the first "
                f"token has {width}. Give each line a token and its tags, with blank lines between "
                "sentences. If this is a brat text, put its .ann file beside it."
            )
    columns = []
    for column in range(word_column + 1, width):
        odd = [row for row in rows if not _TAG.fullmatch(row.cells[column])]
        if 2 * len(odd) > len(rows):
            continue  # This column holds something else, such as lemmas or parts of speech.
        if odd:
            raise NerpipeError(
                f"{name}, line {odd[0].line}: {odd[0].cells[column]!r} is no tag. Tags look like "
                "O, B-PER and I-PER. Mend the line."
            )
        columns.append(column)
    chunks = [c for c in columns if all(_CHUNK_TAG.fullmatch(row.cells[c]) for row in rows)]
    if (
        len(columns) > 1
        and columns[0] in chunks
        and any(r.cells[columns[0]][2:] == "NP" for r in rows)
    ):
        log.info("%s: column %d holds syntactic chunks, and is left out.", name, columns[0] + 1)
        return columns[1:]
    if not columns:
        raise NerpipeError(f"{name}: no column holds tags such as O, B-PER and I-PER. Add one.")
    return columns

"""Texts that are read together, and the protocol for whatever finds spans in them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from nerpipe.mention import Mention
from nerpipe.text.names import trimmed_name
from nerpipe.text.sequence import TokenSequence, split_texts
from nerpipe.text.spans import CharSpans, TokenSpans
from nerpipe.text.words import Indices

Item = TypeVar("Item")
_CHARS_AT_ONCE = 200_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Texts:
    """A group of texts in one language that are read together.

    Positions count code points through all the texts, with a gap of one after each. The texts are
    split into words and sentences only once, however many finders read them.
    """

    strings: list[str]
    language: str

    @cached_property
    def sequence(self) -> TokenSequence:
        return split_texts(self.strings, self.language)

    @cached_property
    def starts(self) -> Indices:
        """The position of each text's first character, and then the position after the last gap."""
        return np.cumsum([0, *(len(text) + 1 for text in self.strings)])

    @cached_property
    def joined(self) -> str:
        """All the texts as one string, which positions index.

        Lone surrogates are replaced, because other libraries refuse them.
        """
        return _SURROGATE.sub("\ufffd", " ".join(self.strings))

    @cached_property
    def token_starts(self) -> Indices:
        sequence = self.sequence
        return np.repeat(self.starts[:-1], np.diff(sequence.text_edges)) + sequence.start_char

    @cached_property
    def token_ends(self) -> Indices:
        return self.token_starts + (self.sequence.end_char - self.sequence.start_char)

    def text_of(self, positions: Indices) -> Indices:
        return self.starts.searchsorted(positions, "right") - 1

    def char_spans(self, spans: TokenSpans) -> CharSpans:
        start, end = self.token_starts[spans.start], self.token_ends[spans.end - 1]
        return CharSpans(start, end, spans.label, spans.score)

    def places(self, spans: CharSpans) -> tuple[Indices, Indices, Indices]:
        """Return the index of each span's text, and the span's start and end within that text."""
        text = self.text_of(spans.start)
        return text, spans.start - self.starts[text], spans.end - self.starts[text]

    def name_spans(
        self, found: Iterable[tuple[int, int, str, float]], labels: list[str]
    ) -> CharSpans:
        """Make spans from the starts, ends, labels and scores that another library found.

        Each span is trimmed by `trimmed_name`, so that its edges follow our rules for names.
        """
        rows = []
        for start, end, label, score in found:
            index = self.starts.searchsorted(start, "right") - 1
            offset = self.starts[index]
            start, end = trimmed_name(self.strings[index], start - offset, end - offset)
            if start < end:
                rows.append((offset + start, offset + end, labels.index(label), round(score, 4)))
        *whole, scores = np.array(rows, np.float64).reshape(-1, 4).T
        starts, ends, numbers = (column.astype(np.int64) for column in whole)
        return CharSpans.gather([CharSpans(starts, ends, numbers, scores.astype(np.float32))])

    def mentions(
        self, spans: CharSpans, labels: list[str], types: list[str | None] | None = None
    ) -> list[list[Mention]]:
        """Return one list of mentions for each text. `types` has an entry for each span."""
        by_text: list[list[Mention]] = [[] for _ in self.strings]
        columns = (*self.places(spans), spans.label, spans.score.astype(float).round(6))
        for index, start, end, label, score, type in zip(
            *(column.tolist() for column in columns), types or [None] * len(spans), strict=True
        ):
            surface = self.strings[index][start:end]
            by_text[index].append(Mention(start, end, surface, labels[label], score, type))
        return by_text


class Finder(Protocol):
    """Anything that finds labelled spans in texts.

    To add a kind of finder, write a class with these two members and name it in `finders.kinds`.
    """

    @property
    def labels(self) -> list[str]:
        """A span's label is an index into this list."""

    def find(self, texts: Texts) -> CharSpans: ...


def in_batches(strings: Iterable[str], language: str) -> Iterator[Texts]:
    if isinstance(strings, str):
        raise TypeError("extract() takes a list of texts: pass [text] for a single one.")
    return (Texts(group, language) for group in grouped_by_size(strings, len))


def grouped_by_size(
    items: Iterable[Item], n_chars: Callable[[Item], int], enough: int = _CHARS_AT_ONCE
) -> Iterator[list[Item]]:
    """Group items, closing each group once it has at least `enough` characters.

    The default size is one that a network reads efficiently.
    """
    group, size = [], 0
    for item in items:
        group.append(item)
        size += n_chars(item)
        if size >= enough:
            yield group
            group, size = [], 0
    if group:
        yield group

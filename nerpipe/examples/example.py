"""The one form of annotation inside nerpipe. File formats exist only in their readers."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nerpipe.text.forms import stable_hash
from nerpipe.text.names import trimmed_name, type_of
from nerpipe.text.respacing import retokenize, without_added_spaces
from nerpipe.text.sequence import SplitText, split_text
from nerpipe.text.spans import flattened
from nerpipe.text.texts import grouped_by_size
from nerpipe.text.words import given_tokens

CONCEPT = "concept"
"""The label of a span that has no type."""
TERM = "term"
PARTS = {"train": range(8), "dev": range(8, 9), "test": range(9, 10)}
"""Documents are hashed into ten groups, and this says which groups each part takes."""


class Span(NamedTuple):
    start_char: int
    end_char: int
    label: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    text: str
    spans: list[Span]
    doc: str | None = None
    """The document's name, which shows that examples from one document belong together."""
    token_bounds: list[tuple[int, int]] | None = None
    """The tokens' offsets, if the data fixes its own tokens. The text is then one sentence."""
    part: str | None = None
    """The example's part (train, dev or test), if the data has its own split."""
    domain: str | None = None
    """The text's subject. A terms model learns its ranking with each domain held out in turn."""
    term_list: frozenset[str] | None = None
    """The domain's terms, where the data lists them apart from its spans."""
    is_silver: bool = False
    """Whether the spans were marked automatically. Such data is for training, not validation."""

    def split(self, language: str, *, keep_tokens: bool) -> SplitText:
        if self.token_bounds is None:
            return split_text(self.text, language)
        tokens = (
            given_tokens(self.text, self.token_bounds) if keep_tokens else retokenize(self.text)
        )
        return SplitText(tokens, np.zeros(min(1, len(tokens.forms)), np.int64))

    def sentences(self, language: str) -> Iterator["Example"]:
        """Yield an example for each sentence. Sentences stay together if a span crosses them."""
        if self.token_bounds is not None:
            yield self
            return
        split = split_text(self.text, language)
        inside = np.zeros(len(self.text) + 1, np.bool_)
        for start, end, _ in self.spans:
            inside[start + 1 : end] = True
        starts = split.tokens.starts[split.sentence_firsts[1:]]
        edges = [0, *starts[~inside[starts]].tolist(), len(self.text)]
        spans = sorted(self.spans)
        for start, end in pairwise(edges):
            own = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
            moved = [Span(a - start, b - start, label) for a, b, label in own]
            yield replace(self, text=self.text[start:end], spans=moved)

    def in_part(self) -> str:
        """Return the part that the example is in: train, dev or test.

        Unless the data has its own split, the part comes from a hash of the document's name, or
        else of the text. A document therefore stays in its part, whatever else the data set gains
        or loses.
        """
        tenth = stable_hash(self.doc or self.text) % 10
        return self.part or next(name for name, tenths in PARTS.items() if tenth in tenths)


def as_terms(example: Example) -> Example:
    """Give every span the label `term`, because a terms model doesn't tell types apart."""
    return replace(example, spans=sorted({span._replace(label=TERM) for span in example.spans}))


def as_raw_text(example: Example) -> Example:
    """Give an example that came as tokens the spacing of running text."""
    if example.token_bounds is None:
        return example
    text, place = without_added_spaces(example.text)
    spans = [
        Span(int(place.searchsorted(start)), int(place.searchsorted(end)), label)
        for start, end, label in example.spans
    ]
    return replace(example, text=text, spans=spans, token_bounds=None)


def as_names(example: Example, types: Container[str] | None = None) -> Example:
    """Turn an example's spans into names as nerpipe marks them.

    Labels such as PER become the usual types, and the article or possessive that some data includes
    in a name is trimmed off. With `types`, spans of other types are left out.
    """
    names = {
        Span(*trimmed_name(example.text, start, end), type_of(label))
        for start, end, label in example.spans
        if types is None or type_of(label) in types
    }
    return replace(example, spans=sorted(names))


def outermost(spans: list[Span]) -> list[Span]:
    """Keep only spans that don't overlap, preferring the earlier of two, or else the longer."""
    spans = sorted(spans)
    starts, ends = np.array([span[:2] for span in spans], np.int64).reshape(-1, 2).T
    return [spans[index] for index in flattened(starts, ends).tolist()]


def in_groups(examples: Iterable[Example]) -> Iterator[list[Example]]:
    return grouped_by_size(examples, lambda example: len(example.text))


def from_tokens(
    tokens: list[str],
    spans: list[tuple[int, int, str]],
    *,
    doc: str | None = None,
    space_after: list[bool] | None = None,
) -> Example:
    """Make an example from one sentence's tokens. `spans` count tokens, with exclusive ends."""
    pieces, bounds, offset = [], [], 0
    for token, spaced in zip(tokens, space_after or [True] * len(tokens), strict=True):
        bounds.append((offset, offset + len(token)))
        pieces.append(token + " " * spaced)
        offset += len(pieces[-1])
    return Example(
        text="".join(pieces)[: bounds[-1][1]] if tokens else "",
        spans=[Span(bounds[start][0], bounds[end - 1][1], label) for start, end, label in spans],
        doc=doc,
        token_bounds=bounds,
    )

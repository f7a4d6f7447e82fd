"""Examples laid out as arrays, with their spans aligned to tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from nerpipe.examples.example import Example
from nerpipe.text.sequence import SplitText, TokenSequence, join_texts
from nerpipe.text.spans import TokenSpans
from nerpipe.text.words import Indices

# Examples that name no document are grouped into documents of this many, because neighbouring
# sentences probably come from the same one.
_UNNAMED_PER_DOCUMENT = 25


@dataclass(frozen=True, kw_only=True)
class Dataset:
    sequence: TokenSequence
    labels: list[str]
    spans: TokenSpans
    """The gold spans that start and end on token edges inside one sentence."""
    document: Indices
    """For each text, a number that texts of one document share."""
    unaligned: Counter[str]
    """The other gold spans, counted by what is wrong with them."""
    unaligned_words: Indices
    """The length in words of each unaligned span."""

    @property
    def n_gold(self) -> int:
        return len(self.spans) + self.unaligned.total()


def build_dataset(examples: Iterable[Example], language: str, *, keep_tokens: bool) -> Dataset:
    label_index: defaultdict[str, int] = defaultdict(count().__next__)
    document_index: defaultdict[str | int, int] = defaultdict(count().__next__)
    parts, documents, unaligned_words = [], [], []
    unaligned: Counter[str] = Counter()

    def split_and_align() -> Iterator[SplitText]:
        offset = 0
        for number, example in enumerate(examples):
            split = example.split(language, keep_tokens=keep_tokens)
            documents.append(document_index[example.doc or number // _UNNAMED_PER_DOCUMENT])
            if spans := list(dict.fromkeys(example.spans)):
                start_char, end_char, names = zip(*spans, strict=True)
                start, end, on_edges, in_sentence = _align(split, start_char, end_char)
                labels = np.array([label_index[name] for name in names])
                gold = TokenSpans(start + offset, end + offset, labels, np.ones(len(spans), "f4"))
                parts.append(gold[on_edges & in_sentence])
                for index in np.flatnonzero(~(on_edges & in_sentence)):
                    cause = "cross a sentence end" if on_edges[index] else "are off word boundaries"
                    unaligned[cause] += 1
                    surface = example.text[start_char[index] : end_char[index]]
                    unaligned_words.append(len(surface.split()))
            offset += len(split.tokens.forms)
            yield split

    sequence = join_texts(split_and_align())
    labels = sorted(label_index)
    rank = np.array([labels.index(name) for name in label_index], np.int64)
    return Dataset(
        sequence=sequence,
        labels=labels,
        spans=TokenSpans.gather(
            [TokenSpans(p.start, p.end, rank[p.label], p.score) for p in parts]
        ),
        document=np.array(documents, np.int64),
        unaligned=unaligned,
        unaligned_words=np.array(unaligned_words, np.int64),
    )


def _align(
    split: SplitText, start_char: tuple[int, ...], end_char: tuple[int, ...]
) -> tuple[Indices, Indices, np.ndarray, np.ndarray]:
    starts, ends = np.append(split.tokens.starts, -1), np.append(split.tokens.ends, -1)
    first, last = starts[:-1].searchsorted(start_char), ends[:-1].searchsorted(end_char)
    on_edges = (starts[first] == start_char) & (ends[last] == end_char)
    sentence = split.sentence_firsts.searchsorted
    return first, last + 1, on_edges, sentence(first, "right") == sentence(last, "right")

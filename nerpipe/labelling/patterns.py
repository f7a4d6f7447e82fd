"""Learn the part-of-speech patterns of terms, and make silver data from them.

Silver data is text that is marked automatically. The method is that of Marciniak et al., section
7.2.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import Example, Span, in_groups, outermost
from nerpipe.labelling.taggers import Tagger
from nerpipe.text.forms import caseless_form, stable_hash
from nerpipe.text.sequence import TokenSequence, split_texts


def term_patterns(examples: Iterable[Example], language: str, tagger: Tagger) -> dict[str, str]:
    """Map each labelled phrase, in its caseless form, to its commonest sequence of tags."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for group in in_groups(examples):
        sequence = split_texts((example.text for example in group), language)
        tags, edges = tagger(sequence), sequence.text_edges
        for example, first, stop in zip(group, edges[:-1], edges[1:], strict=True):
            starts, ends = sequence.start_char[first:stop], sequence.end_char[first:stop]
            for start, end, _ in example.spans:
                own = tags[
                    first + ends.searchsorted(start, "right") : first + starts.searchsorted(end)
                ]
                seen[caseless_form(example.text[start:end])][" ".join(own)] += 1
    return {term: commonest(patterns, 1)[0] for term, patterns in seen.items()}


def learn_patterns(
    examples: Iterable[Example], language: str, tagger: Tagger, count: int
) -> dict[str, int]:
    """Return the commonest patterns of the outermost terms, with their counts of distinct terms."""
    flat = (replace(example, spans=outermost(example.spans)) for example in examples)
    tally = Counter(term_patterns(flat, language, tagger).values())
    return {pattern: tally[pattern] for pattern in commonest(tally, count)}


def commonest(tally: Counter[str], count: int) -> list[str]:
    return sorted(tally, key=lambda key: (-tally[key], key))[:count]


def silver_examples(
    texts: Iterable[Example],
    patterns: Sequence[str],
    *,
    language: str,
    tagger: Tagger,
    label: str,
    share: float,
    seed: int,
) -> Iterator[Example]:
    """Mark a random `share` of the spans in each text that match one of the patterns.

    The random choice depends only on the text and the seed, and not on the other texts.
    """
    for group in in_groups(texts):
        sequence = split_texts((example.text for example in group), language)
        tags = tagger(sequence)
        matches: list[list[Span]] = [[] for _ in group]
        for pattern in patterns:
            for text, start, end in _matches(sequence, tags, pattern.split()):
                matches[text].append(Span(start, end, label))
        for example, spans in zip(group, matches, strict=True):
            chance = random.Random(seed ^ stable_hash(example.text))
            marked = chance.sample(spans, int(share * len(spans) + chance.random()))
            yield replace(example, spans=sorted(marked), is_silver=True)


def _matches(
    sequence: TokenSequence, tags: NDArray[np.str_], pattern: list[str]
) -> list[list[int]]:
    starts = np.flatnonzero(sequence.tokens_left >= len(pattern))
    for offset, tag in enumerate(pattern):
        starts = starts[tags[starts + offset] == tag]
    ends = sequence.end_char[starts + len(pattern) - 1]
    return np.stack([sequence.text_of(starts), sequence.start_char[starts], ends], axis=1).tolist()

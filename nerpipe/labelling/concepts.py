"""Waldis and Mazzola's definition of a concept, applied to each occurrence in its sentence."""

import numpy as np

from nerpipe.examples.example import CONCEPT, Span
from nerpipe.labelling.taggers import Tagger
from nerpipe.text.phrases import among, span_keys
from nerpipe.text.sequence import TokenSequence, split_texts
from nerpipe.text.spans import TokenSpans
from nerpipe.text.words import Indices

MAX_WORDS = 7
_MAX_TOKENS = 3 * MAX_WORDS  # Hyphens and other marks are tokens, but not words.
_NOUNS = ["NOUN", "PROPN"]
_NEVER_AT_AN_EDGE = ["VERB", "AUX", "CCONJ", "SCONJ", "DET", "PRON"]


def label_texts(
    texts: list[str], *, language: str, title_keys: Indices, tagger: Tagger
) -> list[list[Span]]:
    sequence = split_texts(texts, language)
    spans = _candidates(sequence, tagger(sequence))
    spans = spans[among(title_keys, span_keys(sequence, spans.start, spans.end))]
    by_text: list[list[Span]] = [[] for _ in texts]
    for index, start, end in zip(
        sequence.text_of(spans.start).tolist(),
        sequence.start_char[spans.start].tolist(),
        sequence.end_char[spans.end - 1].tolist(),
        strict=True,
    ):
        # Spans of one character are left out. Every letter is a Wikipedia title, but the "s" of
        # "cause(s)" is not a concept.
        if end - start > 1:
            by_text[index].append(Span(start, end, CONCEPT))
    return by_text


def _candidates(sequence: TokenSequence, tags: np.ndarray) -> TokenSpans:
    allowed = ~np.isin(tags, _NEVER_AT_AN_EDGE)
    opens = (
        allowed & np.array([form[0].isalnum() for form in sequence.vocabulary], bool)[sequence.form]
    )
    has_letter = [any(map(str.isalnum, form)) for form in sequence.vocabulary]
    closes = allowed & np.array(has_letter, bool)[sequence.form]
    nouns_before = np.concatenate([[0], np.isin(tags, _NOUNS).cumsum()])
    parts, starts = [], np.flatnonzero(opens)
    for width in range(1, _MAX_TOKENS + 1):
        starts = starts[sequence.tokens_left[starts] >= width]
        starts = starts[sequence.n_words(starts, starts + width) <= MAX_WORDS]
        kept = starts[
            closes[starts + width - 1] & (nouns_before[starts + width] > nouns_before[starts])
        ]
        parts.append(TokenSpans(kept, kept + width, np.zeros_like(kept), np.ones(len(kept), "f4")))
    return TokenSpans.gather(parts)

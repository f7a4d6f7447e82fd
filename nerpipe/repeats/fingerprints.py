"""Fingerprint whole sentences, and a sample of the passages inside them.

The sample is chosen by winnowing (Schleimer, Wilkerson and Aiken, 2003), which keeps the passage
with the lowest hash out of every few overlapping ones. Two texts that share a long enough run of
words then share a fingerprint, wherever the run stands.

Quoted words get no fingerprint. Many articles may repeat a quotation, but it is still part of their
content and must not be taken for boilerplate.
"""

from typing import NamedTuple

import numpy as np

from nerpipe.repeats.words import MIX, Hashes, Words
from nerpipe.text.words import Indices

PASSAGE_WORDS, WINDOW = 10, 6
# A repeated run may start or end this many words from its nearest sampled passage.
_MARGIN_WORDS = WINDOW - 1
_NONE = np.uint64(2**64 - 1)


class Sentences(NamedTuple):
    """Sentences in order, with no overlap. `text` is the index of each sentence's text."""

    text: Indices
    start: Indices
    end: Indices


class Prints(NamedTuple):
    sentence: Indices
    start: Indices
    """Offsets count from the start of the sentence's own text."""
    end: Indices
    fingerprint: Indices


def sentence_prints(words: Words, sentences: Sentences) -> Prints:
    first, stop = _word_ranges(words, sentences)
    # Each word is mixed with the one before it, so that their order counts.
    before = np.append(np.uint64(0), words.hashes[:-1])
    before[first[first < stop]] = 0
    so_far = np.append(np.uint64(0), _mixed(words.hashes + _mixed(before)).cumsum())
    middles = words.text_starts[sentences.text] + (sentences.start + sentences.end) // 2
    chosen = np.flatnonzero((first < stop) & ~words.are_quoted(middles))
    hashes = _signed(so_far[stop] - so_far[first])
    return Prints(chosen, sentences.start[chosen], sentences.end[chosen], hashes[chosen])


def passage_prints(words: Words, sentences: Sentences) -> Prints:
    """Fingerprint a sample of the passages. A passage always lies within one sentence."""
    first, stop = _word_ranges(words, sentences)
    n_passages = max(len(words.starts) - PASSAGE_WORDS + 1, 0)
    hashes, place = np.zeros(n_passages, np.uint64), np.arange(n_passages)
    for offset in range(PASSAGE_WORDS):
        hashes = _mixed(hashes + words.hashes[offset : offset + n_passages])
    sentence = first.searchsorted(place, "right") - 1
    is_quoted = words.are_quoted(words.starts)
    fits = place + PASSAGE_WORDS <= np.append(stop, 0)[sentence]
    hashes[~fits | is_quoted[:n_passages] | is_quoted[PASSAGE_WORDS - 1 :]] = _NONE

    chosen = _winnowed(hashes)
    sentence = sentence[chosen]
    opening = np.maximum(chosen - _MARGIN_WORDS, first[sentence])
    closing = np.minimum(chosen + PASSAGE_WORDS + _MARGIN_WORDS, stop[sentence])
    origin = words.text_starts[sentences.text[sentence]]
    start, end = words.starts[opening] - origin, words.ends[closing - 1] - origin
    return Prints(sentence, start, end, _signed(hashes[chosen]))


def _word_ranges(words: Words, sentences: Sentences) -> tuple[Indices, Indices]:
    origin = words.text_starts[sentences.text]
    first, stop = (words.starts.searchsorted(origin + edge) for edge in sentences[1:])
    return first, stop


def _winnowed(hashes: Hashes) -> Indices:
    """Return the positions of the lowest hash in each window of `WINDOW` passages.

    A window is skipped if it has a gap, which is a passage marked `_NONE`. A run between gaps that
    is shorter than a window is therefore not sampled.
    """
    if len(hashes) < WINDOW:
        return np.empty(0, np.int64)
    shifted = [hashes[offset : len(hashes) - WINDOW + 1 + offset] for offset in range(WINDOW)]
    whole = np.flatnonzero(np.maximum.reduce(shifted) != _NONE)
    return np.unique(whole + np.argmin([some[whole] for some in shifted], axis=0))


def _mixed(hashes: Hashes) -> Hashes:
    return (hashes ^ hashes >> np.uint64(29)) * MIX


def _signed(hashes: Hashes) -> Indices:
    return (hashes >> np.uint64(1)).view(np.int64)

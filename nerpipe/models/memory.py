"""Remember how the training data labelled each phrase, as a feature for the span head.

A network's weights learn what concepts look like, but a phrase that is seen once barely moves them.
So the memory holds every labelled phrase exactly. A Bloom filter also holds the phrases that looked
like a concept and were never labelled.

The memory gives each phrase a state, which says that it is unseen, that it was never labelled, or
how often it had its commonest label. In training, a phrase's state is counted from the other
documents only. The network then meets unseen phrases about as often as it will in use, and learns
how far to trust each state.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.dataset import Dataset
from nerpipe.text.phrases import among
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

Hashes = NDArray[np.uint64]
States = NDArray[np.int16]

UNSEEN, NEVER_LABELLED, FIRST_LABELLED = 0, 1, 2
RATE_STEPS = (0.15, 0.5, 0.85)
_COUNT_STEPS = (2, 5)
N_RATES, N_COUNTS = len(RATE_STEPS) + 1, len(_COUNT_STEPS) + 1

_STATE_BITS = np.uint64(16)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_BITS_PER_PHRASE, _PROBES = 9, 3
# A phrase looks like a span if its first word starts a span in at least this share of its uses, and
# its last word ends a span as often.
_EDGE_RATE = 0.1
# An unlabelled phrase with more tokens than this is kept only if it recurs, as there are so many.
_LONGEST_SINGLETON = 3


def n_states(n_labels: int) -> int:
    return FIRST_LABELLED + n_labels * N_RATES * N_COUNTS


def evidence(n_labels: int) -> NDArray[np.float32]:
    """Return two numbers for each state.

    The first says how often such a phrase was labelled, in quarters. The second is 1 if the phrase
    was seen and never labelled.
    """
    states = np.arange(n_states(n_labels))
    rate = ((states - FIRST_LABELLED) // N_COUNTS % N_RATES + 1) / N_RATES
    columns = [rate * (states >= FIRST_LABELLED), states == NEVER_LABELLED]
    return np.stack(columns, axis=1).astype(np.float32)


@dataclass(frozen=True)
class PhraseMemory:
    labelled: Hashes
    """A sorted array. Each entry has a phrase's hash in its high bits and its state in the rest."""
    seen: NDArray[np.uint8]
    """A Bloom filter of every remembered phrase, labelled or not."""

    def recall(self, sequence: TokenSequence, max_span: int) -> States:
        """Return the state of every phrase, indexed by [first token, length - 1]."""
        states = np.zeros((len(sequence), max_span), np.int16)
        for width, keys in enumerate(phrase_keys(sequence.word_hashes, max_span)):
            starts = np.flatnonzero(sequence.tokens_left > width)
            for probe in range(_PROBES):
                byte, bit = _bloom_bits(keys[starts], probe, len(self.seen))
                starts = starts.compress(self.seen[byte] & bit > 0)
            # Most phrases recur, and a search for keys that are in order is quicker too.
            phrases, phrase = np.unique(keys[starts], return_inverse=True)
            states[starts, width] = self._states_of_seen(phrases)[phrase]
        return states

    def _states_of_seen(self, phrases: Hashes) -> States:
        wanted = phrases << _STATE_BITS
        entry = self.labelled.take(self.labelled.searchsorted(wanted), mode="clip")
        found = entry >> _STATE_BITS == phrases
        return np.where(found, entry - wanted, NEVER_LABELLED).astype(np.int16)


def memorise(data: Dataset, max_span: int) -> tuple[PhraseMemory, States]:
    """Build the memory of a training set, and the states to train on.

    Those states are indexed like the result of `recall`, but each is counted without the phrase's
    own document.
    """
    sequence, spans = data.sequence, data.spans
    words = sequence.word_hashes
    document = np.repeat(data.document, np.diff(sequence.text_edges))
    word_type = np.unique(words, return_inverse=True)[1]
    opens, closes = _often_at(word_type, spans.start), _often_at(word_type, spans.end - 1)
    held_out = np.zeros((len(sequence), max_span), np.int16)
    labelled, seen = [], []
    for width, keys in enumerate(phrase_keys(words, max_span)):
        gold = spans[spans.end - spans.start == width + 1]
        plausible = opens & np.roll(closes, -width)
        counted = plausible | among(np.sort(keys[gold.start]), keys)
        starts = np.flatnonzero(counted & (sequence.tokens_left > width))
        phrases, first, phrase = np.unique(keys[starts], return_index=True, return_inverse=True)
        in_document = np.unique(phrase << 32 | document[starts], return_inverse=True)[1]
        gold_rows = starts.searchsorted(gold.start)
        overall = _tally(phrase, gold_rows, gold.label, len(data.labels))
        own = _tally(in_document, gold_rows, gold.label, len(data.labels))
        least = 1 if width < _LONGEST_SINGLETON else 2
        elsewhere = overall[phrase] - own[in_document]
        held_out[starts, width] = _state(elsewhere, plausible[starts], least)
        states = _state(overall, plausible[starts[first]], least)
        labelled.append(
            (phrases << _STATE_BITS | states.astype(np.uint64))[states >= FIRST_LABELLED]
        )
        seen.append(phrases[states != UNSEEN])
    return PhraseMemory(np.sort(np.concatenate(labelled)), _bloom(np.concatenate(seen))), held_out


def phrase_keys(words: Hashes, max_span: int) -> Iterator[Hashes]:
    """For each length in turn, yield a 48-bit hash of the phrase that starts at each token."""
    rolling = np.zeros_like(words)
    for width in range(max_span):
        rolling = ((rolling ^ rolling >> np.uint64(29)) + np.roll(words, -width)) * _MIX
        yield rolling >> _STATE_BITS


def _often_at(word_type: Indices, edges: Indices) -> NDArray[np.bool_]:
    occurrences = np.bincount(word_type)
    at_edge = np.bincount(word_type[np.unique(edges)], minlength=len(occurrences))
    return (at_edge >= _EDGE_RATE * occurrences)[word_type]


def _tally(group: Indices, gold_rows: Indices, gold_labels: Indices, n_labels: int) -> np.ndarray:
    """Return a row for each group: its number of occurrences, then its count of each label."""
    occurrences = np.bincount(group)
    tally = np.zeros((len(occurrences), 1 + n_labels), np.int32)
    tally[:, 0] = occurrences
    np.add.at(tally, (group[gold_rows], 1 + gold_labels), 1)
    return tally


def _state(tally: np.ndarray, plausible: NDArray[np.bool_], least: int) -> States:
    occurrences, label, hits = tally[:, 0], tally[:, 1:].argmax(1), tally[:, 1:].max(1)
    rate = np.digitize(hits / np.maximum(occurrences, 1), RATE_STEPS)
    known = FIRST_LABELLED + (label * N_RATES + rate) * N_COUNTS + np.digitize(hits, _COUNT_STEPS)
    unlabelled = np.where(plausible & (occurrences >= least), NEVER_LABELLED, UNSEEN)
    return np.where(hits > 0, known, unlabelled).astype(np.int16)


def _bloom(keys: Hashes) -> NDArray[np.uint8]:
    bloom = np.zeros(len(keys) * _BITS_PER_PHRASE // 8 + 1024, np.uint8)
    for probe in range(_PROBES):
        np.bitwise_or.at(bloom, *_bloom_bits(keys, probe, len(bloom)))
    return bloom


def _bloom_bits(keys: Hashes, probe: int, n_bytes: int) -> tuple[Indices, np.ndarray]:
    mixed = keys * np.uint64(pow(int(_MIX), probe + 1, 2**64))
    byte = (mixed >> np.uint64(32)) * np.uint64(n_bytes) >> np.uint64(32)
    return byte.view(np.int64), np.uint8(1) << ((mixed >> np.uint64(29)).astype(np.uint8) & 7)

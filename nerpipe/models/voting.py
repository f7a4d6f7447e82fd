"""Decide among the possible names of a document, by letting the uses of each name vote.

A network reads one sentence at a time, but the rest of the document often helps. After "Ama Sarpong
said", the "Sarpong" of the next paragraph is also a name, and also a person.

The spans that vote are called witnesses. They are the likeliest spans that don't overlap, and each
votes on the other spans of its document that have the same words.
"""

import numpy as np

from nerpipe.text.names import PERSON
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, ranges, starting_within, without_crossing
from nerpipe.text.words import Indices

LEAST_SCORE = 0.01
"""A span must score more than this to be put to the vote."""
# These weights were chosen on WorldWide's validation set.
_OWN_VOICE = 0.3
"""The weight of a span's own scores in choosing its type. Many witnesses that agree weigh 1."""
_FULL_NAME_VOICE = 2.0
"""The weight of a person's full name in the votes on its first word and on its last word.

An ordinary witness, which has the same words as the span, weighs 1.
"""
_SILENT_WITNESSES = 0.7
"""This is added to the number of witnesses when their votes are averaged.

As a result, one witness counts for less than several that agree.
"""
_LOG_ODDS_HEARD = 1.5
"""How much the witnesses' average vote adds to the log odds that a span is a name at all."""


def decide_names(spans: TokenSpans, sequence: TokenSequence, labels: list[str]) -> TokenSpans:
    """Choose the outermost names by vote, and then the names inside them.

    `spans` has a row for each class that a span may have, as `NamesHead.spans` returns them.
    """
    spans = _without_bullets(spans, sequence)
    edges, span = np.unique(spans.start * (len(sequence) + 1) + spans.end, return_inverse=True)
    start, end = np.divmod(edges, len(sequence) + 1)
    chances = np.zeros((len(start), 2 * len(labels)), np.float32)
    np.maximum.at(chances, (span, spans.label), spans.score)
    as_outer, as_inner = np.hsplit(chances, 2)

    score, label = _vote(start, end, as_outer, sequence, labels)
    outer = _likeliest_apart(start, end, score)
    holder, held = starting_within(start, start[outer], end[outer])
    holder = outer[holder]
    inner_score = np.minimum(chances[held].sum(1), score[holder])
    is_held = (end[held] <= end[holder]) & (held != holder)
    # A span that is likelier to be outermost than inner is a rival of the longer span. It shows
    # doubt about whether the longer span is a name at all, so it is not kept as an inner name.
    is_held &= as_inner[held].sum(1) > as_outer[held].sum(1)
    inner = TokenSpans(start[held], end[held], as_inner[held].argmax(1), inner_score)[is_held]
    outermost = TokenSpans(start, end, label, score)[outer]
    return TokenSpans.gather([outermost, without_crossing(inner)])


def _without_bullets(spans: TokenSpans, sequence: TokenSequence) -> TokenSpans:
    """Move each span's start past any marks that stand alone, such as the bullet in "• Ama Sarpong".

    A mark that touches its word, as in "@Reuters", stays. A span of marks alone is dropped.
    """
    is_mark = np.array([not any(map(str.isalnum, form)) for form in sequence.vocabulary], bool)
    is_mark = is_mark[sequence.form]
    others = np.flatnonzero(np.append(~(is_mark & np.append(sequence.spaced[1:], True)), True))
    start = others[others.searchsorted(spans.start)]
    words_before = np.append(0, (~is_mark).cumsum())
    has_word = words_before[spans.end] > words_before[start]
    return TokenSpans(start, spans.end, spans.label, spans.score)[has_word]


def _vote(
    start: Indices, end: Indices, chances: np.ndarray, sequence: TokenSequence, labels: list[str]
) -> tuple[np.ndarray, Indices]:
    """Return each span's chance of being an outermost name, and its label."""
    own = chances.sum(1)
    words = sequence.word_hashes
    document = sequence.text_of(start).astype(np.uint64)
    place = ranges(np.zeros_like(start), end - start).astype(np.uint64)
    mixed = words[ranges(start, end - start)] * (2 * place + np.uint64(1))
    phrase = np.add.reduceat(mixed, (end - start).cumsum() - (end - start)) if len(start) else mixed

    witnesses = _likeliest_apart(start, end, own)
    keys, votes = (phrase + document)[witnesses], chances[witnesses]
    if PERSON in labels:
        person = labels.index(PERSON)
        full = witnesses[((end - start)[witnesses] > 1) & (votes.argmax(1) == person)]
        as_person = chances[full] * (np.arange(len(labels)) == person) * _FULL_NAME_VOICE
        parts = [words[edge[full]] + document[full] for edge in (start, end - 1)]
        keys, votes = np.concatenate([keys, *parts]), np.concatenate([votes, as_person, as_person])
    distinct, group = np.unique(np.concatenate([phrase + document, keys]), return_inverse=True)
    group, voter = group[: len(start)], group[len(start) :]
    tally = np.zeros((len(distinct), len(labels)))
    np.add.at(tally, voter, votes)
    n_voters = np.bincount(voter, minlength=len(distinct))

    is_witness = np.isin(np.arange(len(start)), witnesses)
    others = (tally[group] - chances * is_witness[:, None]).clip(min=0)
    n_others = n_voters[group] - is_witness
    heard = others / (n_others[:, None] + _SILENT_WITNESSES)
    label = (_OWN_VOICE * chances / (own[:, None] + 1e-9) + heard).argmax(1)
    odds = own / (1.0001 - own.clip(max=1)) * np.exp(_LOG_ODDS_HEARD * heard.sum(1) * is_witness)
    return (odds / (1 + odds)).round(4).astype(np.float32), label


def _likeliest_apart(start: Indices, end: Indices, score: np.ndarray) -> Indices:
    """Choose spans that don't overlap, taking the highest scores first. Return their indices."""
    earlier, later = starting_within(start, start, end)
    earlier, later = earlier[earlier < later], later[earlier < later]
    earlier_wins = score[earlier] > score[later]
    winner, loser = np.where(earlier_wins, earlier, later), np.where(earlier_wins, later, earlier)
    kept = score > 0
    while len(loser):
        is_unbeaten = np.bincount(loser, minlength=len(start)) == 0
        kept[loser[is_unbeaten[winner]]] = False
        is_open = kept[winner] & kept[loser]
        winner, loser = winner[is_open], loser[is_open]
    return np.flatnonzero(kept)

"""Decide among the possible names of a document, with each use of a name as a witness for the others.

A network reads one sentence at a time. The document knows more: after "Ama Sarpong said", the
"Sarpong" of the next paragraph is a name too, and a person's.
"""

import numpy as np

from nerpipe.text.names import PERSON
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, ranges, starting_within, without_crossing
from nerpipe.text.words import Indices

LEAST_SCORE = 0.01
"""A span that scores less is not even put to the vote."""
# These weights were chosen on WorldWide's validation set.
_OWN_VOICE = 0.3
"""What a span says of its own type, against 1 for many witnesses that agree."""
_FULL_NAME_VOICE = 2.0
"""A full name's vote for its first and last words, against 1 for a use of the same words."""
_SILENT_WITNESSES = 0.7
"""Added to their number, so that one witness counts for less than several."""
_LOG_ODDS_HEARD = 1.5
"""What the witnesses add to the log odds that the span is a name at all."""


def decide_names(spans: TokenSpans, sequence: TokenSequence, labels: list[str]) -> TokenSpans:
    """`spans` has a row for each class that a span may have: see `NamesHead.spans`."""
    is_new = (np.diff(spans.start, prepend=-1) != 0) | (np.diff(spans.end, prepend=-1) != 0)
    start, end = spans.start[is_new], spans.end[is_new]
    chances = np.zeros((len(start), 2 * len(labels)), np.float32)
    chances[is_new.cumsum() - 1, spans.label] = spans.score
    as_outer, as_inner = np.hsplit(chances, 2)

    score, label = _vote(start, end, as_outer, sequence, labels)
    outer = _likeliest_apart(start, end, score)
    holder, held = starting_within(start, start[outer], end[outer])
    holder = outer[holder]
    inner_score = np.minimum(chances[held].sum(1), score[holder])
    is_held = (end[held] <= end[holder]) & (held != holder)
    # The doubt may be whether the longer span is a name at all, and not whether it holds this one.
    is_held &= as_inner[held].sum(1) > as_outer[held].sum(1)
    inner = TokenSpans(start[held], end[held], as_inner[held].argmax(1), inner_score)[is_held]
    outermost = TokenSpans(start, end, label, score)[outer]
    return TokenSpans.gather([outermost, without_crossing(inner)])


def _vote(
    start: Indices, end: Indices, chances: np.ndarray, sequence: TokenSequence, labels: list[str]
) -> tuple[np.ndarray, Indices]:
    """Each span's chance of being an outermost name, and its label."""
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
    """Spans that don't overlap, taken in order of score."""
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

"""Rules that correct the concepts that a network finds in English text.

A concept model learns from a list of Wikipedia's titles, and takes on that list's faults. The list
lacks whatever is newer than it, and has titles such as "Of Course" and "In New York". The rule that
labels the training text also leaves out names that begin with a verb, such as "Rolling Stone".
"""

import numpy as np

from nerpipe.text.phrases import among
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.shapes import Flags, Places, Shape, Shapes
from nerpipe.text.spans import TokenSpans
from nerpipe.text.words import Indices

DOUBTFUL = 0.05
"""A whole run of capitalised words needs only this score, whatever the model's thresholds."""
BY_SHAPE = 0.5
"""The score given to a span that these rules add because of its spelling alone."""
_LONGEST_RUN = 6


def mend_concepts(doubtful: TokenSpans, is_sure: Flags, sequence: TokenSequence) -> TokenSpans:
    """Keep the network's good spans, and add those that look like concepts by their spelling.

    `doubtful` holds all the spans that score above `DOUBTFUL`. `is_sure` marks those that also pass
    the model's own thresholds.
    """
    shapes = Shapes(sequence)
    starts, ends = shapes.capitalised_runs()
    # A single letter that opens a run is usually the pronoun "I", or a party as in "D-Ohio".
    opens_well = ~shapes.have(Shape.ONE_LETTER)[starts]
    starts, ends = starts[opens_well], ends[opens_well]
    likely_names = np.sort(_likely_names(shapes, starts, ends))
    is_whole_run = among(likely_names, _keys(doubtful.start, doubtful.end))
    has_words = shapes.have(Shape.WORD)[doubtful.start] & shapes.have(Shape.WORD)[doubtful.end - 1]
    # A span must start and end with a word. To the network, an emoji looks like any rare word.
    kept = doubtful[(is_sure | is_whole_run) & has_words]
    by_shape = [shapes.codes(), shapes.hashtags(), _unexplained(shapes, starts, ends, kept)]
    new = np.unique(np.concatenate([_keys(*places) for places in by_shape]))
    new = new[~among(np.sort(_keys(kept.start, kept.end)), new)]
    added = TokenSpans(
        new >> 32, new & 0xFFFFFFFF, np.zeros_like(new), np.full(len(new), BY_SHAPE, np.float32)
    )
    spans = TokenSpans.gather([kept, added])
    return spans[~_hangs_on_preposition(shapes, spans.start, spans.end)]


def _likely_names(shapes: Shapes, starts: Indices, ends: Indices) -> Indices:
    """Return the keys of the capitalised runs that are likely to be names.

    In some places, such as the start of a sentence, any word would be capitalised. A run there
    counts only if it has several tokens and is not in a headline. Its first word may not belong to
    the name, so the run without that word counts too.
    """
    is_clear, sizes = shapes.capital_tells[starts], ends - starts
    whole = is_clear | (sizes > 1) & ~shapes.in_headline[starts]
    rest = whole & ~is_clear
    return np.concatenate([_keys(starts, ends)[whole], _keys(starts + 1, ends)[rest]])


def _unexplained(shapes: Shapes, starts: Indices, ends: Indices, found: TokenSpans) -> Places:
    """Return the capitalised runs in which at least half of the words are in no found concept.

    Such a run, like "Restore Our Future", is probably one name. "House Speaker Paul Ryan" is not
    returned, because it is two found concepts side by side.
    """
    n_tokens = len(shapes.sequence)
    opened, closed = (np.bincount(at, minlength=n_tokens + 1) for at in (found.start, found.end))
    is_word = shapes.have(Shape.CAPITALISED)
    is_free = is_word & ((opened - closed).cumsum()[:n_tokens] == 0)
    n_words, n_free = (
        np.diff(np.append(0, flags.cumsum())[[starts, ends]], axis=0)[0]
        for flags in (is_word, is_free)
    )
    is_name = shapes.capital_tells[starts] & (n_words > 1) & (n_words <= _LONGEST_RUN)
    is_name &= (2 * n_free >= n_words) & ~shapes.have(Shape.ONE_LETTER)[ends - 1]
    return starts[is_name], ends[is_name]


def _hangs_on_preposition(shapes: Shapes, starts: Indices, ends: Indices) -> Flags:
    """Tell which spans begin or end with a stray preposition, as "In New York" does.

    The preposition is not stray in "sit-in", or in "Under Armour" in the middle of a sentence.
    """
    preposition, capitalised = shapes.have(Shape.PREPOSITION), shapes.have(Shape.CAPITALISED)
    last, is_alone = ends - 1, ends - starts == 1
    opens = preposition[starts] & (is_alone | ~shapes.is_attached[np.minimum(starts + 1, last)])
    opens &= is_alone | ~(capitalised & shapes.capital_tells)[starts]
    closes = (preposition & ~shapes.is_attached & (~capitalised | shapes.in_headline))[last]
    return opens | closes


def _keys(starts: Indices, ends: Indices) -> Indices:
    return starts << 32 | ends

"""Count a corpus's statistics for each candidate.

A candidate is a phrase that the span model proposed anywhere in the corpus.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from nerpipe.term_ranking.occurrences import find_occurrences, term_keys
from nerpipe.term_ranking.traits import TraitReader, Traits
from nerpipe.text.forms import caseless_form, normal_form
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, nested_pairs
from nerpipe.text.words import Indices

# Scores are added up as whole numbers, so that the order of the documents changes nothing.
SCALE = 10_000


@dataclass(frozen=True)
class Proposals:
    """Some whole documents of a corpus, with the span model's proposals."""

    sequence: TokenSequence
    proposed: TokenSpans
    document: Indices
    """For each text, a number that texts of one document share."""


ProposalReader = Callable[[], Iterable[Proposals]]
"""A function that reads the proposals afresh.

A corpus is read twice, so that it never has to be held in memory whole.
"""


class Candidates:
    """The candidates and their counts. Each array has a value for each, in the order of `keys`."""

    def __init__(
        self,
        read_proposals: ProposalReader,
        max_span: int,
        readers: Mapping[str, TraitReader] | None = None,
    ) -> None:
        phrases: dict[int, str] = {}
        for proposals in read_proposals():
            _name_proposals(proposals, phrases)
        self.max_span = max_span
        self.keys = np.array(sorted(phrases), np.int64)
        self.phrases = [phrases[key] for key in self.keys.tolist()]
        (
            self.freq,
            self.doc_freq,
            self.score_sum,
            self.best_score,
            self.standalone,
            self.standalone_score,
            self.mid_sentence,
            self.capitalised,
        ) = np.zeros((8, len(self.keys)), np.int64)
        """`standalone` weighs each occurrence by how unlikely it is to be inside a longer term."""
        self.nesting = np.empty(0, np.int64)
        """The distinct pairs of a candidate and one nested in it, as `outer << 32 | inner`."""
        self.words: Counter[str] = Counter()
        self.n_documents = 0
        self.traits: dict[str, dict[str, Indices]] = {kind: {} for kind in readers or {}}
        """How many of each candidate's occurrences have a trait, by kind of evidence and trait."""
        for proposals in read_proposals():
            found = find_occurrences(proposals.sequence, self.keys, max_span)
            self._count(proposals, found)
            for kind, read in (readers or {}).items():
                self._count_traits(self.traits[kind], read(proposals.sequence, found), found)

    def __len__(self) -> int:
        return len(self.keys)

    def _count_traits(self, counts: dict[str, Indices], traits: Traits, found: TokenSpans) -> None:
        for name, flags in traits.items():
            counts[name] = counts.get(name, 0) + np.bincount(
                found.label[flags], minlength=len(self)
            )

    def _count(self, proposals: Proposals, found: TokenSpans) -> None:
        sequence, proposed = proposals.sequence, proposals.proposed
        which, score = found.label, np.zeros(len(found), np.int64)
        places = [spans.start * len(sequence) + spans.end for spans in (found, proposed)]
        np.maximum.at(score, places[0].searchsorted(places[1]), _whole(proposed.score))
        outer, inner = nested_pairs(found.start, found.end)
        held = np.zeros_like(score)
        np.maximum.at(held, inner, score[outer])
        mid_sentence = ~np.isin(found.start, sequence.sentence_edges)
        is_capital = np.array([form[0].isupper() for form in sequence.vocabulary], np.bool_)
        in_document = np.unique(which << 32 | proposals.document[sequence.text_of(found.start)])

        np.add.at(self.freq, which, 1)
        np.add.at(self.doc_freq, in_document >> 32, 1)
        np.add.at(self.score_sum, which, score)
        np.maximum.at(self.best_score, which, score)
        np.add.at(self.standalone, which, SCALE - held)
        np.maximum.at(self.standalone_score, which, score * (SCALE - held) // SCALE)
        np.add.at(self.mid_sentence, which, mid_sentence)
        np.add.at(self.capitalised, which, mid_sentence & is_capital[sequence.form[found.start]])
        self.nesting = np.union1d(self.nesting, which[outer] << 32 | which[inner])
        self.n_documents += len(np.unique(proposals.document))
        uses = np.bincount(sequence.form, minlength=len(sequence.vocabulary))
        for form, count in zip(sequence.vocabulary, uses.tolist(), strict=True):
            if form[0].isalnum():
                self.words[caseless_form(form)] += count


def _name_proposals(proposals: Proposals, phrases: dict[int, str]) -> None:
    sequence, spans = proposals.sequence, proposals.proposed
    keys, first = np.unique(term_keys(sequence, spans), return_index=True)
    for key, start, end in zip(keys.tolist(), spans.start[first], spans.end[first], strict=True):
        if key not in phrases:
            tokens = zip(
                sequence.spaced[start:end].tolist(), sequence.forms(start, end), strict=True
            )
            phrases[key] = "".join(" " * gap + normal_form(form) for gap, form in tokens).lstrip()


def _whole(scores: np.ndarray) -> Indices:
    return (scores.astype(np.float64) * SCALE).round().astype(np.int64)

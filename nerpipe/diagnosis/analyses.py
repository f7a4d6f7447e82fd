"""The rows of the `diagnosis` tables. sql/schema/diagnosis.sql says what each column means."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from nerpipe.diagnosis.general_language import GeneralLanguage
from nerpipe.examples.example import Example, outermost
from nerpipe.labelling.patterns import term_patterns
from nerpipe.labelling.taggers import Tagger
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.scoring.counts import Counts
from nerpipe.scoring.term_lists import Found, outermost_list, term_tokens
from nerpipe.term_ranking.occurrences import find_occurrences
from nerpipe.text.forms import caseless_form
from nerpipe.text.phrases import phrase_key
from nerpipe.text.sequence import TokenSequence, split_texts
from nerpipe.text.words import tokenize

Row = dict[str, Any]
_CURVE_POINTS = 100


@dataclass(frozen=True, kw_only=True)
class Analysis:
    examples: Sequence[Example]
    language: str
    found: Found
    found_by_other: Found | None = None
    vocabulary: TrainingVocabulary
    general: GeneralLanguage
    tagger: Tagger | None = None

    @cached_property
    def gold(self) -> Found | None:
        spans = [example.spans for example in self.examples]
        return spans if any(spans) else None

    @cached_property
    def sequence(self) -> TokenSequence:
        return split_texts((example.text for example in self.examples), self.language)

    @cached_property
    def terms(self) -> list[Row]:
        gold, predicted, by_other = (
            None if spans is None else outermost_list(self.examples, spans)
            for spans in (self.gold, self.found, self.found_by_other)
        )
        terms = sorted(set().union(gold or (), predicted or (), by_other or ()))
        patterns, rows = self._patterns(), []
        for term, was_trained_on, (missed, found) in zip(
            terms, self.vocabulary.has_phrases(terms).tolist(), self._uses(terms), strict=True
        ):
            words = self.general.content_words(term)
            is_predicted = term in (predicted or ())
            rows.append(
                {
                    "term": term,
                    "is_gold": None if gold is None else term in gold,
                    "is_predicted": is_predicted,
                    "is_predicted_by_other": None if by_other is None else term in by_other,
                    "pattern": patterns.get(term),
                    "per_million": self.general.mean_per_million(words),
                    "overlaps_training": any(map(self._was_in_a_training_term, words)),
                    "is_carried_over": is_predicted and was_trained_on,
                    "found": found,
                    "missed": missed,
                }
            )
        return rows

    @cached_property
    def sets(self) -> dict[str, list[Row]]:
        predicted = [row for row in self.terms if row["is_predicted"]]
        if self.gold is None:
            return {"predicted": predicted}
        return {
            "gold": [row for row in self.terms if row["is_gold"]],
            "predicted": predicted,
            "right": [row for row in predicted if row["is_gold"]],
            "wrong": [row for row in predicted if not row["is_gold"]],
        }

    def share_missed(self) -> float:
        """Return the share of its own terms' occurrences that the model left unmarked."""
        rows = self.sets["predicted"]
        missed, found = (sum(row[name] for row in rows) for name in ("missed", "found"))
        return missed / max(missed + found, 1)

    def term_sets(self) -> Iterator[Row]:
        for name, rows in self.sets.items():
            rates = [row["per_million"] for row in rows if row["per_million"] is not None]
            yield {
                "term_set": name,
                "n_terms": len(rows),
                "per_million": fmean(rates) if rates else None,
                "overlapping": fmean(row["overlaps_training"] for row in rows) if rows else None,
            }

    def patterns(self) -> list[Row]:
        tallies = {
            name: Counter(row["pattern"] for row in rows if row["pattern"])
            for name, rows in self.sets.items()
            if name != "wrong"
        }
        return [
            {"pattern": pattern} | {f"n_{name}": tally[pattern] for name, tally in tallies.items()}
            for pattern, _ in sum(tallies.values(), Counter[str]()).most_common()
        ]

    def curve(self) -> Iterator[Row]:
        """Yield points that show how the results change as more sentences are read.

        Each point is scored against only the terms of the sentences read so far.
        """
        n_sentences = len(self.sequence.sentence_edges) - 1
        predicted, gold = self._first_sentences(self.found), self._first_sentences(self.gold or [])
        right = {term: max(gold[term], predicted[term]) for term in gold.keys() & predicted.keys()}
        firsts = [np.sort([*terms.values()]) for terms in (gold, predicted, right)]
        for read in np.unique(np.linspace(0, n_sentences, _CURVE_POINTS + 1).round())[1:]:
            counts = Counts(*(int(first.searchsorted(read)) for first in firsts))
            scored = {"n_gold": counts.gold, "n_right": counts.right, "f1": counts.f1}
            yield {"sentences": int(read), "n_predicted": counts.found} | (scored if gold else {})

    def comparison(self) -> Iterator[Row]:
        if self.found_by_other is None:
            return
        columns = ("is_predicted", "is_predicted_by_other", "is_gold")
        units = {
            "terms": [np.array([row[name] for row in self.terms], np.bool_) for name in columns],
            "tokens": [
                term_tokens(self.examples, spans)
                for spans in (self.found, self.found_by_other, self.gold or self.found)
            ],
        }
        for unit, (first, other, gold) in units.items():
            changes = {"common": first & other, "lost": first & ~other, "gained": ~first & other}
            for change, chosen in changes.items():
                n_right = None if self.gold is None else int((chosen & gold).sum())
                yield {"unit": unit, "change": change, "n": int(chosen.sum()), "n_right": n_right}

    def _was_in_a_training_term(self, word: str) -> bool:
        """Say whether every token of a word was in some term that the model trained on.

        The model remembers tokens rather than words, and a hyphenated word may be several tokens.
        """
        return bool(self.vocabulary.has_words(tokenize(word).forms).all())

    def _patterns(self) -> dict[str, str]:
        if self.tagger is None:
            return {}
        sides = zip(self.examples, self.found, self.found_by_other or self.found, strict=True)
        marked = (replace(e, spans=[*{*e.spans, *ours, *theirs}]) for e, ours, theirs in sides)
        return term_patterns(marked, self.language, self.tagger)

    def _uses(self, terms: list[str]) -> list[list[int]]:
        """Count each term's occurrences that the model missed, and those that it found."""
        sequence = self.sequence
        keys, which = np.unique(np.array([*map(phrase_key, terms)], np.int64), return_inverse=True)
        longest = max((len(tokenize(term).forms) for term in terms), default=1)
        uses = find_occurrences(sequence, keys, longest, caseless_form)
        unmarked = np.append(0, (~term_tokens(self.examples, self.found)).cumsum())
        is_found = unmarked[uses.start] == unmarked[uses.end]
        tally = np.bincount(2 * uses.label + is_found, minlength=2 * len(keys))
        return tally.reshape(-1, 2)[which].tolist()

    def _first_sentences(self, spans: Found) -> dict[str, int]:
        sequence, first = self.sequence, dict[str, int]()
        for index, some in enumerate(spans):
            begin, stop = sequence.text_edges[index : index + 2]
            for start, end, _ in outermost(some):
                token = begin + sequence.end_char[begin:stop].searchsorted(start, "right")
                term = caseless_form(self.examples[index].text[start:end])
                first.setdefault(term, int(sequence.sentence_of(token)))
        return first

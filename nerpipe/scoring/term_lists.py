"""Score terms as lists of distinct phrases, and as tokens. Labels and case don't count."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import Example, Span, outermost
from nerpipe.scoring.counts import Counts
from nerpipe.text.forms import caseless_form
from nerpipe.text.words import tokenize

OUTERMOST, FULL, TOKENS = "outermost phrases", "full lists", "tokens"
Found = Sequence[list[Span]]


def score_terms(examples: Sequence[Example], found: Found) -> dict[str, Counts]:
    """Score terms in three ways.

    Marciniak et al. compare lists of outermost phrases, and TermEval compares full lists. The third
    way compares the tokens that are inside a term.
    """
    gold = [example.spans for example in examples]
    listed = {term for terms in {e.term_list for e in examples} for term in terms or ()}
    unlisted = [[] if example.term_list else example.spans for example in examples]
    gold_tokens, found_tokens = term_tokens(examples, gold), term_tokens(examples, found)
    return {
        OUTERMOST: compare_lists(outermost_list(examples, gold), outermost_list(examples, found)),
        FULL: compare_lists(listed | term_list(examples, unlisted), term_list(examples, found)),
        TOKENS: Counts(
            *(int(flags.sum()) for flags in (gold_tokens, found_tokens, gold_tokens & found_tokens))
        ),
    }


def compare_lists(gold: set[str], found: set[str]) -> Counts:
    return Counts(len(gold), len(found), len(gold & found))


def term_list(examples: Sequence[Example], spans: Iterable[list[Span]]) -> set[str]:
    return {
        caseless_form(example.text[start:end])
        for example, some in zip(examples, spans, strict=True)
        for start, end, _ in some
    }


def outermost_list(examples: Sequence[Example], spans: Found) -> set[str]:
    """Return the distinct outermost phrases, which are all that a flat tagger could find."""
    return term_list(examples, map(outermost, spans))


def term_tokens(examples: Sequence[Example], spans: Found) -> NDArray[np.bool_]:
    """For each token of all the texts, tell whether it starts inside a span."""
    flags = [np.empty(0, np.bool_)]
    for example, some in zip(examples, spans, strict=True):
        inside = np.zeros(len(example.text), np.bool_)
        for start, end, _ in some:
            inside[start:end] = True
        flags.append(inside[tokenize(example.text).starts])
    return np.concatenate(flags)

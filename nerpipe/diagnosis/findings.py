"""Find reasons to distrust a model. Only the score against gold terms needs gold labels.

The limits below are rules of thumb, as docs/terminology.md says.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nerpipe.diagnosis.analyses import Analysis
from nerpipe.examples.example import TERM
from nerpipe.models.model import Model
from nerpipe.scoring.counts import Counts

_KEY_WORDS, _SHOWN = 100, 8
_RAREST_PER_MILLION = 0.01
_LEAST_KEY_WORDS_COVERED = 0.6
_LEAST_F1 = 0.35
_MOST_MISSED = 0.4
_MOST_CARRIED_OVER = 0.25
_MOST_TEXT_PER_MILLION = 100


@dataclass(frozen=True)
class Finding:
    measure: str
    value: float | None
    is_concern: bool
    explanation: str


def findings(analysis: Analysis, model: Model) -> Iterator[Finding]:
    words = Counter(
        word
        for example in analysis.examples
        for word in analysis.general.content_words(example.text)
    )
    if model.language != analysis.language:
        yield Finding(
            "language",
            None,
            True,
            f"The model was trained on {model.language!r} and the text is in "
            f"{analysis.language!r}. Train a model for it.",
        )
    yield _key_words_covered(analysis, words)
    yield _occurrences_missed(analysis)
    yield _carried_over(analysis, is_for_terms=model.labels == [TERM])
    yield _text_frequency(analysis, words, is_tagger=model.labels == [TERM] and not model.ranker)
    if analysis.gold:
        yield _against_gold(analysis)


def trust(found: Iterable[Finding]) -> str:
    return ("high", "medium", "low")[min(2, sum(finding.is_concern for finding in found))]


def _against_gold(analysis: Analysis) -> Finding:
    f1 = Counts(*(len(analysis.sets[name]) for name in ("gold", "predicted", "right"))).f1 or 0
    return Finding(
        "gold terms",
        f1,
        f1 < _LEAST_F1,
        f"Its list scores {100 * f1:.0f} F1 against the gold terms."
        + " Train a `terms` model on such annotations." * (f1 < _LEAST_F1),
    )


def _key_words_covered(analysis: Analysis, words: Counter[str]) -> Finding:
    general, total = analysis.general, words.total()

    def surprise(word: str) -> float:
        expected = max(general.per_million(word), _RAREST_PER_MILLION) * total / 1e6
        return words[word] * math.log(words[word] / expected)

    key_words = sorted(words, key=surprise, reverse=True)[:_KEY_WORDS]
    marked = {
        word for row in analysis.sets["predicted"] for word in general.content_words(row["term"])
    }
    missing = [word for word in key_words if word not in marked]
    share = 1 - len(missing) / len(key_words) if key_words else 0
    is_concern = share < _LEAST_KEY_WORDS_COVERED
    return Finding(
        "key words covered",
        share,
        is_concern,
        f"{share:.0%} of the {len(key_words)} words that set this text apart are in some term."
        + _examples("Not", missing)
        + " The model misses the subject: train it on some of this text." * is_concern,
    )


def _occurrences_missed(analysis: Analysis) -> Finding:
    rows = sorted(analysis.sets["predicted"], key=lambda row: -row["missed"])
    share = analysis.share_missed()
    is_concern = share > _MOST_MISSED
    return Finding(
        "occurrences missed",
        share if rows else None,
        is_concern,
        f"The model leaves {share:.0%} of the occurrences of its own terms unmarked."
        + _examples("Most of", [row["term"] for row in rows if row["missed"]])
        + " Its counts are too low: a `terms` model marks every occurrence." * is_concern,
    )


def _carried_over(analysis: Analysis, *, is_for_terms: bool) -> Finding:
    """Measure the share of the predicted terms that were labelled in the training data.

    A high share is a concern only for a model that finds terms. A concept or an entity is one in
    any domain, but a term of one domain may not be a term in another.
    """
    rows = sorted(analysis.sets["predicted"], key=lambda row: -row["found"])
    carried = [row["term"] for row in rows if row["is_carried_over"]]
    share = len(carried) / max(len(rows), 1)
    is_concern = is_for_terms and share > _MOST_CARRIED_OVER
    return Finding(
        "carried over",
        share if rows else None,
        is_concern,
        f"{share:.0%} of its terms were labelled in its training data."
        + _examples("Such as", carried)
        + " Unless this text has the training data's subject, check those first." * is_concern,
    )


def _text_frequency(analysis: Analysis, words: Counter[str], *, is_tagger: bool) -> Finding:
    rate = analysis.general.mean_per_million(words.elements())
    is_concern = is_tagger and (rate or 0) > _MOST_TEXT_PER_MILLION
    return Finding(
        "text frequency",
        rate,
        is_concern,
        f"Stop words aside, the text's words occur {rate or 0:.0f} times in a million words of "
        "general language."
        + " Taggers miss terms made of common words: use a `terms` model."
        * is_concern,
    )


def _examples(lead: str, phrases: list[str]) -> str:
    return f" {lead}: {', '.join(phrases[:_SHOWN])}." if phrases else ""

"""Run a model on examples, and score what it finds."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import TERM, Example, Span, as_raw_text, as_terms
from nerpipe.examples.reading import read_examples
from nerpipe.models.model import Model
from nerpipe.progress import progress_bar
from nerpipe.scoring.evaluation import Evaluation, compare
from nerpipe.scoring.names import find_names, score_names
from nerpipe.scoring.term_lists import score_terms
from nerpipe.text.texts import Finder

log = logging.getLogger(__name__)


def evaluate(model: Model, data: list[str], *, max_words: int | None = None) -> Evaluation:
    """Score a model on files of examples.

    Every gold span counts, even one that the model can't find. `max_words` leaves out longer spans,
    both gold and found.
    """
    examples = list(read_examples(data))
    if model.ranker:
        examples = list(map(as_terms, examples))
    labels = {span.label for example in examples for span in example.spans}
    if not labels:
        raise NerpipeError(f"{', '.join(data)}: there are no labelled spans to score against.")
    if unknown := sorted(labels - set(model.labels)):
        log.warning(
            "The model never gives the label(s) %s, so those spans are all missed. It has: %s.",
            *(", ".join(unknown), ", ".join(model.labels)),
        )
    return score(model, examples, list(predict(model, examples)), max_words=max_words)


def evaluate_names(
    finder: Finder, language: str, data: list[str], *, max_words: int | None = None
) -> Evaluation:
    examples = list(map(as_raw_text, read_examples(data)))
    found = find_names(finder, [example.text for example in examples], language)
    if max_words:
        found = [_up_to(max_words, e.text, spans) for e, spans in zip(examples, found, strict=True)]
        examples = [replace(e, spans=_up_to(max_words, e.text, e.spans)) for e in examples]
    return score_names(examples, found, finder.labels)


def evaluate_finder(
    finder: Finder, language: str, data: list[str], *, max_words: int | None = None
) -> Evaluation:
    """Score a finder that has one label and no training phrases.

    Every gold span is treated as having that label.
    """
    examples, [label] = list(map(as_raw_text, read_examples(data))), finder.labels
    texts = [example.text for example in examples]
    gold = [sorted({span._replace(label=label) for span in one.spans}) for one in examples]
    found = find_names(finder, texts, language)
    gold, found = (_all_up_to(max_words, texts, side) for side in (gold, found))
    return compare(texts, gold, found, documents=[example.doc for example in examples])


def predict(model: Model, examples: list[Example]) -> Iterator[list[Span]]:
    with progress_bar("Scoring", unit="texts", total=len(examples)) as bar:
        for mentions in model.annotate(examples):
            yield [Span(found.start_char, found.end_char, found.label) for found in mentions]
            bar.update()


def score(
    model: Model, examples: list[Example], found: list[list[Span]], *, max_words: int | None = None
) -> Evaluation:
    texts, gold = [example.text for example in examples], [example.spans for example in examples]
    gold, found = (_all_up_to(max_words, texts, side) for side in (gold, found))
    seen, documents = model.vocabulary.has_phrases, [example.doc for example in examples]
    result = compare(texts, gold, found, were_seen=seen, documents=documents)
    if TERM in result.by_type and not max_words:
        return replace(result, term_lists=score_terms(examples, found))
    return result


def _all_up_to(max_words: int | None, texts: list[str], side: list[list[Span]]) -> list[list[Span]]:
    if not max_words:
        return side
    return [_up_to(max_words, text, spans) for text, spans in zip(texts, side, strict=True)]


def _up_to(max_words: int, text: str, spans: list[Span]) -> list[Span]:
    return [s for s in spans if len(text[s.start_char : s.end_char].split()) <= max_words]

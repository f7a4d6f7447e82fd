"""Run a model on examples, and score what it finds."""

import logging
from collections.abc import Iterator
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import find_model
from nerpipe.models.model import Model
from nerpipe.models.saving import load_model
from nerpipe.progress import progress_bar
from nerpipe.scoring.evaluation import Evaluation, compare
from nerpipe.text.sequence import join_texts

log = logging.getLogger(__name__)
_CHARS_AT_ONCE = 200_000


def evaluate(
    model: str | Path | None, data: list[str], *, device: str = "cpu", max_words: int | None = None
) -> Evaluation:
    """Every gold span counts, unless `max_words` leaves the longer ones out, gold and found."""
    loaded = load_model(find_model(model), device)
    examples = list(read_examples(data))
    labels = {span.label for example in examples for span in example.spans}
    if not labels:
        raise NerpipeError(f"{', '.join(data)}: there are no labelled spans to score against.")
    if unknown := sorted(labels - set(loaded.labels)):
        log.warning(
            "The model never gives the label(s) %s, so those spans are all missed. It has: %s.",
            *(", ".join(unknown), ", ".join(loaded.labels)),
        )
    return score(loaded, examples, list(predict(loaded, examples)), max_words=max_words)


def predict(model: Model, examples: list[Example]) -> Iterator[list[Span]]:
    with progress_bar("Scoring", unit="texts", total=len(examples)) as bar:
        for some in _in_groups(examples):
            sequence = join_texts(
                example.split(model.language, keep_tokens=model.keeps_tokens) for example in some
            )
            for mentions in model.mentions([example.text for example in some], sequence):
                yield [Span(found.start_char, found.end_char, found.label) for found in mentions]
            bar.update(len(some))


def score(
    model: Model, examples: list[Example], found: list[list[Span]], *, max_words: int | None = None
) -> Evaluation:
    texts, gold = [example.text for example in examples], [example.spans for example in examples]
    if max_words:
        gold, found = (
            [_up_to(max_words, text, spans) for text, spans in zip(texts, side, strict=True)]
            for side in (gold, found)
        )
    return compare(texts, gold, found, were_seen=model.vocabulary.has_phrases)


def _up_to(max_words: int, text: str, spans: list[Span]) -> list[Span]:
    return [s for s in spans if len(text[s.start_char : s.end_char].split()) <= max_words]


def _in_groups(examples: list[Example]) -> Iterator[list[Example]]:
    group, n_chars = [], 0
    for example in examples:
        group.append(example)
        n_chars += len(example.text)
        if n_chars >= _CHARS_AT_ONCE:
            yield group
            group, n_chars = [], 0
    if group:
        yield group

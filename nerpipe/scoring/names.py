"""Score names in a way that is fair across data sets and models, whose conventions differ.

Labels are mapped to the usual types. A leading "the" and a trailing possessive or full stop are
trimmed from both gold and found names. A type is left out unless both the model and the examples
have it. Inner names are left out if the gold has none.
"""

import logging
import re
from collections.abc import Iterable

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span, outermost
from nerpipe.progress import progress_bar
from nerpipe.scoring.evaluation import Evaluation, compare
from nerpipe.text.names import trimmed_name, type_of
from nerpipe.text.texts import Finder, in_batches

log = logging.getLogger(__name__)
_ARTICLE = re.compile(r"the\s+(?=\S)", re.IGNORECASE)


def find_names(finder: Finder, texts: list[str], language: str) -> list[list[Span]]:
    found = []
    with progress_bar("Scoring", unit="texts", total=len(texts)) as bar:
        for group in in_batches(texts, language):
            for mentions in group.mentions(finder.find(group), finder.labels):
                found.append([Span(m.start_char, m.end_char, m.label) for m in mentions])
            bar.update(len(group.strings))
    return found


def score_names(examples: list[Example], found: list[list[Span]], labels: list[str]) -> Evaluation:
    """Score the found names against the examples. `labels` are all those that the model can give."""
    in_gold = {type_of(span.label) for example in examples for span in example.spans}
    in_model = set(map(type_of, labels))
    if not (types := in_gold & in_model):
        raise NerpipeError(
            f"The model finds {', '.join(sorted(in_model))}, and the examples have "
            f"{', '.join(sorted(in_gold)) or 'no spans'}. Give examples with the model's types."
        )
    if left_out := sorted(in_gold ^ in_model):
        log.info("Only the model or only the examples have %s: not scored.", ", ".join(left_out))
    texts = [example.text for example in examples]
    gold = [comparable(example.text, example.spans, types) for example in examples]
    found = [comparable(text, spans, types) for text, spans in zip(texts, found, strict=True)]
    if all(len(outermost(spans)) == len(spans) for spans in gold):
        found = list(map(outermost, found))
    return compare(texts, gold, found, documents=[example.doc for example in examples])


def comparable(text: str, spans: Iterable[Span], types: Iterable[str]) -> list[Span]:
    kept = set()
    for start, end, label in spans:
        if type_of(label) in types:
            start, end = trimmed_name(text, start, end)
            article = _ARTICLE.match(text, start, end)
            start = article.end() if article else start
            end = start + (len(text[start:end].rstrip(". ")) or end - start)
            kept.add(Span(start, end, type_of(label)))
    return sorted(kept)

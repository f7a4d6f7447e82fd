"""Split examples into a training set and a validation set.

Silver examples, which were labelled automatically, are never held out for validation.
"""

import logging
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example
from nerpipe.examples.reading import read_examples, split_part
from nerpipe.training.recipe import Recipe

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    items: Iterable[Example]
    """These may be read only once, so that a large set is never held in memory as text."""
    sources: list[str]
    """Where the examples came from, for messages and the model card."""


def read_split(
    recipe: Recipe, train: list[str], dev: list[str] | None
) -> tuple[Examples, Examples]:
    if dev:
        return Examples(read_examples(train), train), Examples(read_examples(dev), dev)
    if recipe.training.hold_out == "sentences":
        return split_sentences(recipe, Examples(read_examples(train), train))
    silver = [source for source in train if next(read_examples([source])).is_silver]
    locations = [split_part(source)[0] for source in train if source not in silver]
    if not locations:
        raise NerpipeError(f"{', '.join(train)}: silver data can't validate a model. Give --dev.")
    log.info(
        "With no --dev, 80%% of the documents train and 10%% validate. Score the model on the rest: "
        "give `nerpipe evaluate` %s.",
        " ".join(f"{location}#test" for location in locations),
    )
    for location in locations:
        first = next(read_examples([location]))
        if first.token_bounds is not None and not (first.doc or first.part):
            log.warning(
                "%s names no documents, so it is split by sentence, which flatters a model. Give each "
                'line a "doc", or start each document with -DOCSTART- or # newdoc.',
                location,
            )
    train, dev = ([f"{name}#{part}" for name in locations] for part in ("train", "dev"))
    return read_split(recipe, train + silver, dev)


def split_sentences(recipe: Recipe, examples: Examples) -> tuple[Examples, Examples]:
    """Hold out a tenth of the gold sentences for validation, chosen by the recipe's seed.

    All the other sentences, including every silver one, are for training.
    """
    sentences = [part for example in examples.items for part in example.sentences(recipe.language)]
    gold = [index for index, sentence in enumerate(sentences) if not sentence.is_silver]
    if len(gold) < 10:
        raise NerpipeError(
            f"{', '.join(examples.sources)}: {len(gold)} annotated sentence(s) are too few to hold "
            "a tenth out. Give more, or give --dev."
        )
    held = set(random.Random(recipe.training.seed).sample(gold, len(gold) // 10))
    return (
        replace(examples, items=[s for index, s in enumerate(sentences) if index not in held]),
        replace(examples, items=[sentences[index] for index in sorted(held)]),
    )

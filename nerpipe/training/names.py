"""Prepare examples for a names model.

Labels are mapped to the usual types, and articles and possessives are trimmed from names. Inner
names and varied copies of the sentences are then added.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, as_names, as_raw_text, outermost
from nerpipe.settings import Proportion
from nerpipe.sources.phrase_lists import read_phrases
from nerpipe.text.names import type_of
from nerpipe.training.inner_names import InnerNames
from nerpipe.training.variation import Name, Variation, loosely_spaced

log = logging.getLogger(__name__)
_LOOSELY_SPACED = 0.25


@dataclass(frozen=True, kw_only=True)
class NameTraining:
    """The table [names] of a recipe."""

    nest: bool = True
    """Whether to add inner names to data that has no nested ones.

    An inner name is one that the data marks on its own elsewhere.
    """
    copies: Annotated[int, Meta(ge=0)] = 2
    """Each sentence with a name is also read this many times with other names in it."""
    headlines: Proportion = 0.2
    """The share of those copies that is set in title case or capitals."""
    list: str = ""
    """A file of further names to swap in, with a type for each, as `nerpipe phrases` reads it."""


def name_examples(
    examples: Iterable[Example], settings: NameTraining, *, language: str, seed: int
) -> Iterator[Example]:
    examples = map(as_names, map(as_raw_text, examples))
    sentences = [part for example in examples for part in example.sentences(language)]
    listed = _listed_names(settings.list) if settings.list else []
    if settings.nest and all(len(outermost(s.spans)) == len(s.spans) for s in sentences):
        inner = InnerNames(sentences)
        sentences = list(map(inner.added_to, sentences))
        listed = [Name(text, label, tuple(inner.within(text, label))) for text, label, _ in listed]
    variation = Variation(sentences, listed, seed)
    for sentence in sentences:
        yield sentence
        for _ in range(settings.copies):
            is_headline = variation.random.random() < settings.headlines
            if sentence.spans or is_headline:
                # A headline may keep its own names, since real headlines are full of well-known
                # ones.
                keeps_names = is_headline and variation.random.random() < 0.5
                copy = sentence if keeps_names else variation.with_other_names(sentence)
                if variation.random.random() < _LOOSELY_SPACED:
                    copy = loosely_spaced(copy)
                yield variation.as_headline(copy) if is_headline else copy


def _listed_names(file: str) -> list[Name]:
    names = [Name(text, type_of(type)) for text, type in read_phrases(file, None) if type]
    if not names:
        raise NerpipeError(f"{file}: no name here has a type. Give each a type in a second column.")
    return names

"""The bundled models that give a ranker its evidence on grammar and names."""

from collections.abc import Collection

from nerpipe.models.folder import NAMES_MODEL, TAGGERS, find_model
from nerpipe.models.loading import load_model
from nerpipe.term_ranking.traits import TraitReader, grammar_traits, name_traits


def trait_readers(language: str, kinds: Collection[str]) -> dict[str, TraitReader]:
    """Return a reader for each kind of evidence in `kinds`.

    A kind is left out if no bundled model gives it in this language.
    """
    readers: dict[str, TraitReader] = {}
    if "grammar" in kinds and language in TAGGERS:
        tag = load_model(find_model(TAGGERS[language])).tag
        readers["grammar"] = lambda sequence, spans: grammar_traits(sequence, spans, tag(sequence))
    if "names" in kinds and (folder := find_model(NAMES_MODEL)).language == language:
        find = load_model(folder).find_spans
        readers["names"] = lambda sequence, spans: name_traits(sequence, spans, find(sequence))
    return readers

"""Choose a corpus's names model, and load models for use from Python."""

from pathlib import Path
from typing import TYPE_CHECKING

from nerpipe.errors import NerpipeError
from nerpipe.finders.kinds import load_finder, locate_model
from nerpipe.models.folder import AUTO, DEFAULT_MODEL, NAMES_MODEL, NONE, PATTERNS, ModelFolder

if TYPE_CHECKING:
    from nerpipe.finders.layers import Extractor
    from nerpipe.models.model import Model


def chosen_names(names: str, *, model: str, language: str) -> str:
    """Work out which names model `auto` stands for. Any other choice stays as it is.

    It is the bundled names model if the language is English and `model` is the bundled concepts
    model or `patterns`. Otherwise it is `none`.
    """
    if names != AUTO:
        return names
    return NAMES_MODEL if model in (DEFAULT_MODEL, PATTERNS) and language == "en" else NONE


def locate_names(names: str | Path) -> ModelFolder | None:
    if names == NONE:
        return None
    folder = locate_model(names)
    if folder.kind == PATTERNS:
        raise NerpipeError(f"{names}: it gives names no types. Give it as --model.")
    if folder.has_ranker:
        raise NerpipeError(
            f"{names}: a terms model ranks a whole corpus, and finds no names. Give it as --model."
        )
    return folder


def load_layers(
    model: str | Path | None, names: str | Path | None, device: str
) -> "Model | Extractor":
    from nerpipe.finders.layers import Extractor
    from nerpipe.models.loading import load_model

    first = locate_model(DEFAULT_MODEL if model is None else model)
    if names in (None, AUTO):
        names = NAMES_MODEL if model is None else NONE
    second = locate_names(names or NONE)
    language = first.language or (second and second.language) or "en"
    if second and first.has_ranker:
        raise NerpipeError(
            f"{model}: a terms model can't be loaded with names. Load the two apart."
        )
    if second:
        concepts, typed = load_finder(first, device), load_finder(second, device)
        return Extractor(language=language, concepts=concepts, names=typed)
    if first.finds_names:
        return Extractor(language=language, concepts=None, names=load_finder(first, device))
    if first.kind == PATTERNS:
        return Extractor(language=language, concepts=load_finder(first, device), names=None)
    return load_model(first, device)

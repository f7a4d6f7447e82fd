"""Locate the model `patterns`, which is a language's tagger and the shapes of its terms.

A shape is a pattern of parts of speech that a term may have.
"""

import os
import re
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import CONCEPT
from nerpipe.models.folder import (
    DESCRIPTION,
    PATTERNS,
    TAGGERS,
    ModelFolder,
    file_digest,
    find_model,
)
from nerpipe.text.grammars import grammar_of


def is_patterns(model: str | Path) -> bool:
    """Whether `model` means the built-in `patterns`. A model folder of that name takes priority."""
    is_named = isinstance(model, str) and re.fullmatch(f"{PATTERNS}(:[a-z]{{2,3}})?", model)
    return bool(is_named) and not Path(model, DESCRIPTION).exists()


def has_tagger(language: str) -> bool:
    return language in TAGGERS or bool(stanza_taggers(language))


def pattern_model(language: str) -> ModelFolder:
    """Describe the `patterns` model of a language.

    The description includes the shapes, so changing them changes the model's id, and a corpus's
    terms are then extracted again.
    """
    description = {"name": f"{PATTERNS}-{language}", "kind": PATTERNS, "language": language}
    own = {**description, "labels": [CONCEPT], "shapes": grammar_of(language).shapes}
    if language in TAGGERS:
        tagger = find_model(TAGGERS[language])
        files = tagger.description["files"]
        return ModelFolder(tagger.path, own | {"tagger": tagger.description, "files": files})
    if not (taggers := stanza_taggers(language)):
        raise NerpipeError(
            f"There is no tagger for language {language!r}, so `patterns` can't find its terms. "
            f"{', '.join(TAGGERS)} are bundled. {stanza_advice(language)}"
        )
    return ModelFolder(stanza_folder(), own | {"stanza": [*map(file_digest, taggers)], "files": {}})


def stanza_advice(language: str) -> str:
    return (
        f"""Get Stanza's with: python -c "import stanza; stanza.download('{language}')" """.strip()
    )


def stanza_taggers(language: str) -> list[Path]:
    return sorted((stanza_folder() / language / "pos").glob("*.pt"))


def stanza_folder() -> Path:
    if given := os.environ.get("STANZA_RESOURCES_DIR"):
        return Path(given)
    from stanza.resources.common import DEFAULT_MODEL_DIR

    return Path(DEFAULT_MODEL_DIR)

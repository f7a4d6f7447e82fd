"""Part-of-speech taggers. Each gives one universal tag for every token of a sequence."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerpipe.errors import NerpipeError
from nerpipe.models.batches import cut_windows
from nerpipe.models.folder import TAGGER, TAGGERS, ModelFolder, find_model
from nerpipe.models.loading import load_model
from nerpipe.models.patterns import stanza_advice, stanza_folder, stanza_taggers
from nerpipe.text.sequence import TokenSequence

Tagger = Callable[[TokenSequence], NDArray[np.str_]]


@cache
def load_tagger(name: str, language: str, stanza_dir: str | None = None) -> Tagger:
    """Load the tagger `bundled` or `stanza`, or a model trained with the `tagger` preset.

    For a trained model, `name` is its folder.
    """
    if name == "stanza":
        return partial(_tag_with_stanza, _load_stanza(language, stanza_dir))
    folder = find_model(_bundled(language) if name == "bundled" else name)
    if (
        not folder.description["head"].get("exclusive")
        or "NOUN" not in folder.description["labels"]
    ):
        raise NerpipeError(
            f"{name}: this model is no part-of-speech tagger. Train one with --preset tagger."
        )
    if folder.language != language:
        raise NerpipeError(
            f"The tagger {name!r} is for language {folder.language!r}, and the corpus is in "
            f"{language!r}. Use --tagger stanza."
        )
    return load_model(folder).tag


def tagger_of(folder: ModelFolder) -> Tagger:
    """Load the tagger that a model of the kind `patterns` uses."""
    if "tagger" in folder.description:
        return load_model(ModelFolder(folder.path, folder.description["tagger"])).tag
    return load_tagger("stanza", folder.description["language"])


def _bundled(language: str) -> str:
    return TAGGERS.get(language, TAGGER)


def best_tagger(language: str, stanza_dir: str | None = None) -> str:
    """Choose Stanza if its models are installed or asked for, and otherwise the bundled tagger."""
    return "stanza" if stanza_dir or stanza_taggers(language) else "bundled"


def _load_stanza(language: str, folder: str | None) -> Any:
    import stanza

    folder = folder or str(stanza_folder())
    try:
        return stanza.Pipeline(
            language,
            dir=folder,
            processors="tokenize,pos",
            tokenize_pretokenized=True,
            download_method=None,
            verbose=False,
        )
    except (OSError, ValueError) as error:
        raise NerpipeError(
            f"{folder}: Stanza has no tagger for language {language!r} here. Give --stanza-dir. "
            + stanza_advice(language)
        ) from error


def _tag_with_stanza(pipeline: Any, sequence: TokenSequence) -> NDArray[np.str_]:
    # Long sentences are cut up, because Stanza's memory use grows with a sentence's length.
    windows = cut_windows(sequence.sentence_edges, size=200, margin=20)
    if not len(windows):
        return np.array([], np.str_)
    tagged = pipeline(
        [sequence.forms(*edges) for edges in zip(windows.start, windows.end, strict=True)]
    )
    cores = zip(windows.core_start - windows.start, windows.core_end - windows.start, strict=True)
    return np.array(
        [
            word.upos
            for sentence, (start, end) in zip(tagged.sentences, cores, strict=True)
            for word in sentence.words[start:end]
        ]
    )

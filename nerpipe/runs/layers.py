"""Work out from a corpus's settings which model each of its layers should have."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nerpipe.finders.kinds import locate_model
from nerpipe.finders.loading import chosen_names, locate_names
from nerpipe.models.folder import AUTO, PATTERNS, TAGGERS, ModelFolder
from nerpipe.models.patterns import has_tagger, stanza_advice
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.manifest import Layers, Manifest
from nerpipe.storage.phrases import as_model
from nerpipe.storage.workspace import Workspace
from nerpipe.text.languages import other_language

if TYPE_CHECKING:
    from nerpipe.extract.finders import Finders

log = logging.getLogger(__name__)
_SAMPLE_TEXTS, _SAMPLE_CHARS = 50, 5000


@dataclass(frozen=True, kw_only=True)
class Models:
    concepts: ModelFolder
    names: ModelFolder | None = None
    phrases: ModelFolder | None = None

    @property
    def layers(self) -> Layers:
        return Layers(*(model.id if model else None for model in (self.names, self.phrases)))

    def finders(self, config: CorpusConfig) -> "Finders":
        from nerpipe.extract.finders import Finders, ModelSource
        from nerpipe.finders.layers import plain_label

        return Finders(
            by_layer={
                layer: ModelSource(model, config.device)
                for layer, model in vars(self).items()
                if model
            },
            layers=self.layers,
            language=config.language,
            label=plain_label(self.concepts.description["labels"]),
        )


def wanted_models(workspace: Workspace, corpus: str, config: CorpusConfig) -> Models:
    return Models(
        concepts=locate_model(config.model, config.language),
        names=locate_names(
            chosen_names(config.names, model=config.model, language=config.language)
        ),
        phrases=as_model(workspace.phrases_file(corpus)),
    )


def announce(models: Models, corpus: str, config: CorpusConfig, manifest: Manifest) -> None:
    """Warn of a model for another language, and say when stored documents gain or lose names."""
    for model, option in ((models.concepts, "--model"), (models.names, "--names")):
        if model and model.language not in (None, config.language):
            log.warning(
                "The model %s was trained on language %r and the corpus is in %r, so expect poor "
                "results. %s",
                *(model.id, model.language, config.language, _remedy(option, config.language)),
            )
    if not (current := manifest.extractions.get(manifest.model or "")):
        return
    old, new = current.layers.names, models.layers.names
    if new and not old:
        way_out = " To do without, give --names none." if config.names == AUTO else ""
        log.info("%r gains names, so %s reads its stored documents too.%s", corpus, new, way_out)
    elif old and not new:
        way_back = (
            f" To keep them, give --names {old.partition('@')[0]}." if config.names == AUTO else ""
        )
        log.info("%r loses the names that %s found.%s", corpus, old, way_back)
    elif old != new:
        log.info("The names of %r are found again, by %s.", corpus, new)


def _remedy(option: str, language: str) -> str:
    training = f"Train a model for it, and give it as {option}."
    if option != "--model":
        return training
    if has_tagger(language):
        return f"Give --model {PATTERNS}, or train a model for it, and give it as {option}."
    return f"{training} Or give --model {PATTERNS}, which needs a tagger. {stanza_advice(language)}"


def check_language(texts: list[str], corpus: str, stated: str) -> None:
    sample = " ".join(text[:_SAMPLE_CHARS] for text in texts[:: len(texts) // _SAMPLE_TEXTS + 1])
    if found := other_language(sample, stated):
        model = f" --model {PATTERNS}" * (found in TAGGERS and found != "en")
        log.warning(
            "The language of %r is %r, but its texts look like %r. If so, run: "
            "nerpipe run --corpus %s --language %s%s",
            *(corpus, stated, found, corpus, found, model),
        )

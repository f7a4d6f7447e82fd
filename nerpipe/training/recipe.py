"""A recipe holds the checked settings of a training run.

It is made from a preset, with the changes in the user's config file and options.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import CONCEPT
from nerpipe.finders.kinds import lasting_name
from nerpipe.models.folder import ModelFolder, find_model
from nerpipe.models.network import Component, choose_encoder, choose_head
from nerpipe.settings import Count, Positive, Proportion, parse_settings
from nerpipe.term_ranking.evidence import TRAIT_KINDS
from nerpipe.term_ranking.ranker import RankerSettings
from nerpipe.training.names import NameTraining

_PRESETS = Path(__file__).parent / "presets"
_CAN_SKIP_SENTENCES = {("lstm", "begin"), ("transformer", "begin")}


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    epochs: Count = 10
    batch_tokens: Count = 2048
    batch_sentences: Count | None = None
    learning_rate: Positive = 0.002
    encoder_learning_rate: Positive | None = None
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Proportion = 0.03
    weight_decay: Proportion = 0.01
    clip_norm: Annotated[float, Meta(ge=0)] = 1.0
    patience: Annotated[int, Meta(ge=0)] = 0
    """Stop after this many epochs without a better validation score; 0 never stops early."""
    select: Literal["micro", "macro", "loss", "last"] = "micro"
    hold_out: Literal["documents", "sentences"] = "documents"
    """How to split the training data when there is no validation data.

    "documents" splits the documents 80/10/10, and "sentences" splits sentences 90/10 at random.
    """
    thresholds: Literal["by_length", "shared", "none"] = "shared"
    recall_weight: Positive = 1.0
    """The beta of the F-beta score that thresholds are chosen to maximise.

    Above 1, a missed span costs more than a wrong one.
    """
    damping: Proportion = 0.0
    """A phrase that occurs n times has its loss divided by n to this power."""
    sampling_noise: Proportion = 0.0
    """The share by which skipping sentences in a backward pass may raise the variance."""
    seed: Annotated[int, Meta(ge=0)] = 0


@dataclass(frozen=True, kw_only=True)
class CardSettings:
    summary: str = ""
    licence: str = ""
    credits: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class _Tables:
    language: str = "en"
    keep_tokens: bool = False
    english_rules: bool = False
    start_from: str | None = None
    encoder: dict[str, Any]
    head: dict[str, Any]
    training: dict[str, Any] = field(default_factory=dict)
    card: dict[str, Any] = field(default_factory=dict)
    names: dict[str, Any] = field(default_factory=dict)
    ranker: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Recipe:
    preset: str
    language: str
    keep_tokens: bool
    """Whether to read an example's own tokens, if it has any, instead of tokenising its text."""
    english_rules: bool
    """Whether extraction corrects English concepts with `nerpipe.models.english_rules`."""
    encoder: Component
    head: Component
    training: TrainingSettings
    card: CardSettings
    names: NameTraining
    """These settings are used only with the head of kind `names`."""
    ranker: RankerSettings | None
    earlier: ModelFolder | None = None
    """The model whose weights training starts from."""
    changes: dict[str, Any] = field(default_factory=dict)
    """What the user changed in the preset."""
    for_concepts: "Recipe | None" = None
    """The recipe to use instead if the examples' only label is `concept`.

    Waldis and Mazzola's paper has different settings for concepts and for typed entities.
    """
    is_for_entities_only: bool = False

    def for_labels(self, labels: list[str]) -> "Recipe":
        if labels != [CONCEPT]:
            return self
        if self.is_for_entities_only:
            raise NerpipeError(
                f"The preset {self.preset} is for typed entities, and these examples have only the "
                f"label {CONCEPT!r}. Use another preset."
            )
        return self.for_concepts or self


def preset_names() -> list[str]:
    return sorted(file.stem for file in _PRESETS.glob("*.toml"))


def load_recipe(
    preset: str, config: Path | None = None, changes: Mapping[str, Any] | None = None
) -> Recipe:
    if preset not in preset_names():
        raise NerpipeError(
            f"There is no preset {preset!r}. Use one of: {', '.join(preset_names())}."
        )
    layers = _preset_layers(preset)
    concepts = reduce(overlay, (layer.pop("concepts", {}) for layer in layers))
    entities_only = [layer.pop("entities_only", False) for layer in layers]
    own = overlay(_read_toml(config) if config else {}, changes or {})
    where = str(config or f"preset {preset}")
    earlier = find_model(str(own["start_from"])) if own.get("start_from") else None
    last = [_structure_of(earlier, reduce(overlay, layers), preset), own] if earlier else [own]
    return replace(
        _checked(preset, [*layers, *last], where),
        earlier=earlier,
        changes=own,
        for_concepts=replace(
            _checked(preset, [*layers, concepts, *last], where), earlier=earlier, changes=own
        ),
        is_for_entities_only=any(entities_only),
    )


def _structure_of(earlier: ModelFolder, tables: dict[str, Any], preset: str) -> dict[str, Any]:
    """Return the language, encoder and head of the model that training starts from.

    These override the preset's own, so the preset only says how to train.
    """
    described = earlier.description
    if "ranker" in tables or earlier.has_ranker:
        raise NerpipeError(
            f"{earlier.path}: a terms model can't start from another, since its ranker must learn on "
            "domains that no span model has seen. Train on the old and the new examples together."
        )
    if any(described[part]["kind"] != tables[part]["kind"] for part in ("encoder", "head")):
        raise NerpipeError(
            f"{earlier.path}: this model is of another kind than the preset {preset} makes. Give "
            f"--preset {described.get('preset')}."
        )
    return {part: described[part] for part in ("language", "encoder", "head")}


def gather_changes(
    preset: str,
    *,
    config: str | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    language: str | None = None,
    start_from: str | Path | None = None,
) -> dict[str, Any]:
    """Merge a config file and the options that override it into one table of changes to a preset.

    The changes are checked before they are returned.
    """
    training = {"epochs": epochs, "seed": seed}
    options: dict[str, Any] = {
        "encoder": {} if encoder is None else {"name": encoder},
        "training": {name: value for name, value in training.items() if value is not None},
    } | ({} if language is None else {"language": language})
    if start_from:
        options["start_from"] = lasting_name(str(start_from))
    file = Path(config) if config else None
    load_recipe(preset, file, options)
    return overlay(_read_toml(file) if file else {}, options)


def _preset_layers(preset: str) -> list[dict[str, Any]]:
    table = _read_toml(_PRESETS / f"{preset}.toml")
    return [*_preset_layers(table.pop("extends")), table] if "extends" in table else [table]


def _checked(preset: str, layers: list[Mapping[str, Any]], where: str) -> Recipe:
    tables = parse_settings(_Tables, reduce(overlay, layers, {}), where)
    if tables.encoder.get("kind") == "cnn" and "name" in tables.encoder:
        raise NerpipeError(
            f"{where}: the cnn encoder is trained from nothing, so it takes no --encoder. Use "
            "--preset accurate for a Hugging Face encoder."
        )
    if tables.encoder.get("one_per_length") and tables.head.get("kind") != "begin":
        raise NerpipeError(f"{where}: one_per_length needs the head of kind 'begin'.")
    if tables.training.get("damping") and tables.head.get("kind") != "span":
        raise NerpipeError(f"{where}: damping needs the head of kind 'span'.")
    kinds = (tables.encoder.get("kind"), tables.head.get("kind"))
    if tables.training.get("sampling_noise") and kinds not in _CAN_SKIP_SENTENCES:
        raise NerpipeError(
            f"{where}: sampling_noise needs the 'begin' head, on an 'lstm' or a 'transformer'."
        )
    ranker = None
    if tables.ranker is not None:
        ranker = parse_settings(RankerSettings, tables.ranker, f"{where}, [ranker]")
        if not set(ranker.evidence) - {"title", *TRAIT_KINDS}:
            raise NerpipeError(
                f"{where}, [ranker]: name some evidence other than 'title', 'grammar' and 'names'."
            )
        if ranker.more_encoders and tables.encoder.get("kind") not in ("frozen", "transformer"):
            raise NerpipeError(f"{where}, [ranker]: more_encoders needs a Hugging Face encoder.")
    return Recipe(
        ranker=ranker,
        preset=preset,
        language=tables.language,
        keep_tokens=tables.keep_tokens,
        english_rules=tables.english_rules,
        encoder=choose_encoder(tables.encoder, where),
        head=choose_head(tables.head, where),
        training=parse_settings(TrainingSettings, tables.training, f"{where}, [training]"),
        card=parse_settings(CardSettings, tables.card, f"{where}, [card]"),
        names=parse_settings(NameTraining, tables.names, f"{where}, [names]"),
    )


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise NerpipeError(f"{file}: {error}. Give --config a TOML file saved as UTF-8.") from error


def overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply `changes` to `base`, merging their tables key by key.

    A table that changes its `kind` replaces the old table whole, since another kind has other
    settings.
    """
    merged = dict(base)
    for key, value in changes.items():
        old = base.get(key)
        both_tables = isinstance(value, dict) and isinstance(old, dict)
        if both_tables and old and value.get("kind", old.get("kind")) == old.get("kind"):
            value = old | value
        merged[key] = value
    return merged

"""Find a model's folder from the name that a user gives it, and load a finder from that folder.

Every kind of model is a folder of files, with an id that is a hash of them. A model of any kind can
therefore be sent to a worker. The id is known without loading the model, so a refresh with nothing
to do loads none.
"""

import json
import re
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from nerpipe.errors import NerpipeError
from nerpipe.files.urls import absolute
from nerpipe.models.folder import (
    DESCRIPTION,
    ModelFolder,
    file_digest,
    find_model,
    is_bundled,
)
from nerpipe.models.patterns import is_patterns, pattern_model
from nerpipe.models.spacy_pipelines import SPACY, pipeline_folder

if TYPE_CHECKING:
    from nerpipe.text.texts import Finder

_LOADERS = {
    "nerpipe": "nerpipe.models.loading:load_model",
    "huggingface": "nerpipe.finders.huggingface:HuggingFaceFinder",
    "spacy": "nerpipe.finders.spacy_entities:SpacyFinder",
    "patterns": "nerpipe.finders.patterns:PatternFinder",
    "phrases": "nerpipe.finders.phrases:PhraseFinder",
}
"""The loader for each kind of model. It is called with the folder and a device."""
_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/\w[\w.-]*", re.ASCII)
_TOKENIZER_FILES = ["*.json", "vocab.txt", "merges.txt", "*.model", "bpe.codes"]
_WEIGHT_FILES = ["model*.safetensors", "pytorch_model*.bin"]  # The first is preferred.


def load_finder(folder: ModelFolder, device: str = "cpu", *, in_haste: bool = False) -> "Finder":
    """Load the finder for a model's folder.

    With `in_haste`, another library's transformer may run in eight-bit integers, which is quicker
    but gives different results for a few names.
    """
    finder = resolve_name(_LOADERS[folder.kind])(folder, device)
    if in_haste and hasattr(finder, "hasten"):
        finder.hasten()
    return finder


def locate_model(model: str | Path, language: str = "en") -> ModelFolder:
    """Find the folder of a model of any kind.

    One of our own models is given by its folder, URL or bundled name, a Hugging Face model by its
    name or folder, and a spaCy pipeline as `spacy:NAME`. `patterns` means the patterns of
    `language`, unless it names a language itself, as `patterns:fr` does.
    """
    if is_patterns(model):
        return pattern_model(str(model).partition(":")[2] or language)
    if isinstance(model, str) and model.startswith(SPACY):
        return _spacy_model(model)
    if isinstance(model, str) and _is_hub_name(model):
        return _hugging_face_model(_from_hub(model), model)
    path = Path(model).expanduser()
    if (path / "config.json").is_file() and not (path / DESCRIPTION).exists():
        return _hugging_face_model(path.absolute(), str(model))
    return find_model(model)


def is_named(model: str) -> bool:
    """Say whether `model` is a name, which unlike a path means the same in any working folder."""
    is_package = model.startswith(SPACY) and not Path(model.removeprefix(SPACY)).is_dir()
    return is_bundled(model) or is_patterns(model) or is_package or _is_hub_name(model)


def lasting_name(model: str) -> str:
    """Return the name under which a corpus remembers a model. A path is made absolute."""
    if is_named(model):
        return model
    return (
        SPACY + absolute(model.removeprefix(SPACY)) if model.startswith(SPACY) else absolute(model)
    )


def _is_hub_name(model: str) -> bool:
    """Say whether `model` looks like the name of a model on the Hugging Face hub.

    It doesn't if its first part exists here as a path. A mistyped "models/mine" is therefore not
    sent to the hub, as long as the folder `models` is there.
    """
    return bool(_HUB_NAME.fullmatch(model)) and not Path(model.partition("/")[0]).exists()


def _from_hub(name: str) -> Path:
    """Return the folder of a hub model, downloading it if necessary.

    The hub is asked only if the local cache lacks the model, so the model never changes by itself.
    """
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    for is_offline in (True, False):
        for weights in _WEIGHT_FILES:
            try:
                wanted = [*_TOKENIZER_FILES, weights]
                path = Path(
                    snapshot_download(name, allow_patterns=wanted, local_files_only=is_offline)
                )
            except Exception as error:  # The hub's client passes on its HTTP library's errors.
                if is_offline and isinstance(error, LocalEntryNotFoundError):
                    continue
                raise NerpipeError(
                    f"{name}: there is no such folder, and Hugging Face gave no model of that name "
                    f"({str(error).strip().splitlines()[0]}). Check the name and the connection, "
                    "or give a folder's absolute path."
                ) from error
            if any(path.glob(weights)):
                return path
    return path


def _hugging_face_model(path: Path, name: str) -> ModelFolder:
    from nerpipe.finders.tags import types_of_tags

    try:
        config = json.loads((path / "config.json").read_bytes())
        is_tagger = any(a.endswith("ForTokenClassification") for a in config["architectures"])
    except (OSError, ValueError, KeyError, TypeError):
        is_tagger = False
    weights = next((found for pattern in _WEIGHT_FILES if (found := [*path.glob(pattern)])), [])
    if not is_tagger or not weights:
        lack = "is no token-classification model" if not is_tagger else "has no PyTorch weights"
        raise NerpipeError(
            f"{name}: this Hugging Face model {lack}. Give one that tags names, such as "
            "dslim/distilbert-NER."
        )
    files = [*weights, *(file for pattern in _TOKENIZER_FILES for file in path.glob(pattern))]
    tags = [*config.get("id2label", {0: "LABEL_0", 1: "LABEL_1"}).values()]
    short_name = Path(name).name if _is_hub_name(name) else path.resolve().name
    return _described(path, files, name=short_name, kind="huggingface", labels=types_of_tags(tags))


def _spacy_model(model: str) -> ModelFolder:
    from nerpipe.text.names import type_of

    path = pipeline_folder(model)
    meta = json.loads((path / "meta.json").read_bytes())
    by_component = meta.get("labels", {})
    labels = [label for part in ("ner", "entity_ruler") for label in by_component.get(part, [])]
    if not labels:
        raise NerpipeError(
            f"{model}: this spaCy pipeline finds no entities. Give one with an `ner` component, "
            "such as spacy:en_core_web_sm."
        )
    return _described(
        path,
        [file for file in path.rglob("*") if file.is_file()],
        name=f"{meta['lang']}_{meta['name']}",
        kind="spacy",
        labels=sorted(set(map(type_of, labels))),
        language=None if meta["lang"] == "xx" else meta["lang"],
    )


def _described(path: Path, files: list[Path], **description: Any) -> ModelFolder:
    digests = {file.relative_to(path).as_posix(): file_digest(file) for file in sorted(files)}
    return ModelFolder(path, description | {"files": digests})

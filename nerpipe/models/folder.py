"""Find a model's folder and identify it, without loading torch."""

import hashlib
import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import replacing
from nerpipe.files.urls import is_url

FORMAT_VERSION = 2
DESCRIPTION, ENCODER, FELLOW = "model.json", "encoder", "fellow-"
WEIGHTS, MEMORY, VOCABULARY = "weights.safetensors", "memory.safetensors", "vocabulary.safetensors"
BUNDLED = Path(__file__).parent.parent / "bundled"
DEFAULT_MODEL = "concepts-en"
NAMES_MODEL = "names-en"
TAGGERS = {language: f"tagger-{language}" for language in ("en", "fr", "de", "es", "nl")}
TAGGER = TAGGERS["en"]
PATTERNS = "patterns"
_NEEDED = ("name", "encoder", "head", "language", "labels", "thresholds", "files")
AUTO, NONE = "auto", "none"
"""The values that `--names` accepts other than a model."""


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: dict[str, Any]

    @property
    def kind(self) -> str:
        """One of the kinds of model that `nerpipe.finders.kinds` can load."""
        return self.description.get("kind", "nerpipe")

    @property
    def language(self) -> str | None:
        """The model's language, or None if its description doesn't give one."""
        return self.description.get("language")

    @property
    def finds_names(self) -> bool:
        if self.kind == "nerpipe":
            return self.description["head"]["kind"] == "names"
        return self.kind != PATTERNS

    @property
    def has_ranker(self) -> bool:
        return "ranker" in self.description

    @property
    def can_be_compiled(self) -> bool:
        """Whether `nerpipe.models.compiled` can run it, so that a CPU needs no torch for it."""
        if self.kind != "nerpipe" or self.has_ranker:
            return "tagger" in self.description
        encoder, head = (self.description[part].get("kind") for part in ("encoder", "head"))
        return encoder == "cnn" and head in ("span", "names")

    @property
    def id(self) -> str:
        """The model's name, and a hash of everything that decides its output.

        Hashing the description is enough, since the description holds a hash of each file.
        """
        content = json.dumps(self.description, sort_keys=True).encode()
        return f"{self.description['name']}@{xxhash.xxh3_64_hexdigest(content)[:8]}"

    def check_files(self) -> None:
        for name, digest in self.description["files"].items():
            file = self.path / name
            if not file.is_file() or file_digest(file) != digest:
                raise NerpipeError(
                    f"{file}: this part of the model is missing or has changed since training. "
                    "Copy the whole model folder again."
                )


def is_bundled(model: str) -> bool:
    return model in (DEFAULT_MODEL, NAMES_MODEL, *TAGGERS.values())


def find_model(model: str | Path | None) -> ModelFolder:
    """Find a model from its folder, its fsspec URL or its bundled name.

    None stands for the bundled concept model.
    """
    model = DEFAULT_MODEL if model is None else model
    if isinstance(model, str) and is_url(model):
        return _fetch(model.rstrip("/"))
    path = BUNDLED / model if isinstance(model, str) and is_bundled(model) else Path(model)
    file = path.expanduser().absolute() / DESCRIPTION
    if not file.is_file():
        raise NerpipeError(
            f"{model}: this is not a model folder, as it has no {DESCRIPTION}. Give a folder that "
            f"`nerpipe train` wrote, or {DEFAULT_MODEL} or {NAMES_MODEL} for a bundled model."
        )
    try:
        description = json.loads(file.read_bytes())
        version = int(description["format_version"])
    except (ValueError, KeyError, TypeError) as error:
        raise NerpipeError(
            f"{file}: this is not a nerpipe model's description. Copy the model folder again."
        ) from error
    if version > FORMAT_VERSION:
        raise NerpipeError(
            f"{file.parent}: the model has format version {version}, and this nerpipe reads up to "
            f"{FORMAT_VERSION}. Upgrade nerpipe."
        )
    if missing := [key for key in _NEEDED if key not in description]:
        raise NerpipeError(
            f"{file}: the description lacks {missing[0]!r}. Copy the model folder again."
        )
    if any(name.startswith("/") or ".." in name.split("/") for name in description["files"]):
        raise NerpipeError(f"{file}: it names a file outside the model's folder. Don't use it.")
    return ModelFolder(file.parent, description)


def _fetch(url: str) -> ModelFolder:
    """Download a model into the cache.

    If the cache already has this version of the model, only the description is downloaded.
    """
    from nerpipe.files.transfer import cache_folder, download

    with tempfile.TemporaryDirectory() as folder:
        download(f"{url}/{DESCRIPTION}", Path(folder, DESCRIPTION))
        remote = find_model(Path(folder))
        copy = cache_folder() / "models" / file_digest(Path(folder, DESCRIPTION))
        if not copy.exists():
            with replacing(copy) as partial:
                for name in remote.description["files"]:
                    download(f"{url}/{name}", partial / name)
                shutil.copy(remote.path / DESCRIPTION, partial)
                ModelFolder(partial, remote.description).check_files()
    return ModelFolder(copy, remote.description)


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

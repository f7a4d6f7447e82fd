"""Find a model's folder and identify it, without loading torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from nerpipe.errors import NerpipeError

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
BUNDLED = Path(__file__).parent.parent / "bundled"
DEFAULT_MODEL = "concepts-en"
TAGGER = "tagger-en"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: dict[str, Any]

    @property
    def language(self) -> str:
        return self.description["language"]

    @property
    def id(self) -> str:
        """Its name and a hash of all that decides its output: the description hashes the files."""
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
    return model in (DEFAULT_MODEL, TAGGER)


def find_model(model: str | Path | None) -> ModelFolder:
    """`model` is a folder or a bundled model's name; None is the bundled concept model."""
    model = DEFAULT_MODEL if model is None else model
    path = BUNDLED / model if isinstance(model, str) and is_bundled(model) else Path(model)
    file = path.expanduser().absolute() / DESCRIPTION
    if not file.is_file():
        raise NerpipeError(
            f"{model}: this is not a model folder, as it has no {DESCRIPTION}. Give a folder that "
            f"`nerpipe train` wrote, or {DEFAULT_MODEL} for the bundled model."
        )
    try:
        description = json.loads(file.read_bytes())
        version = description["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise NerpipeError(
            f"{file}: this is not a nerpipe model's description. Copy the model folder again."
        ) from error
    if version > FORMAT_VERSION:
        raise NerpipeError(
            f"{file.parent}: the model has format version {version}, and this nerpipe reads up to "
            f"{FORMAT_VERSION}. Upgrade nerpipe."
        )
    return ModelFolder(file.parent, description)


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

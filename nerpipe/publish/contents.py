"""What a database was built from. The next publish compares it with what is wanted."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import xxhash

from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest
from nerpipe.storage.reviews import Reviews


@dataclass(frozen=True, kw_only=True, eq=False)
class PublishedCorpus:
    """What the database shows of one corpus."""

    corpus: Corpus
    manifest: Manifest
    statistics: Path
    runs: list[RunRecord]
    reviews: Reviews


class CorpusContents(msgspec.Struct, kw_only=True):
    statistics: str
    """The name of its snapshot's statistics, which changes with its documents and mentions."""
    reviews: str
    edits: str = ""
    model: str | None
    other_models: list[str]


class Contents(msgspec.Struct, kw_only=True):
    sql_version: int
    titles: list[str]
    diagnoses: list[str]
    corpora: dict[str, CorpusContents]

    def can_become(self, wanted: "Contents") -> bool:
        """Whether a copy can be amended. A corpus or a model that goes takes a build from nothing."""
        return (self.sql_version, self.diagnoses) == (wanted.sql_version, wanted.diagnoses) and all(
            name in wanted.corpora
            and had.model in (None, wanted.corpora[name].model)
            and had.other_models == wanted.corpora[name].other_models
            for name, had in self.corpora.items()
        )


class Marker(msgspec.Struct, kw_only=True):
    """The file `published`, beside the database."""

    contents: Contents
    checksum: str
    """Of the database. One that somebody has edited is no base for the next."""
    dead_documents: int = 0
    """Those whose rows were deleted since the last build from nothing. They still take space."""


def read_marker(file: Path) -> Marker | None:
    """None if there is none, or an earlier release wrote it."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Marker)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()

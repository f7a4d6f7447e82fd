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

Digest = xxhash.xxh3_128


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
    """The name of the snapshot's statistics. It changes when the documents or mentions do."""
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
        """Whether a copy of this database can be amended so that it holds `wanted`.

        If a corpus or a model has to go, the database must be built from nothing.
        """
        return (self.sql_version, self.diagnoses) == (wanted.sql_version, wanted.diagnoses) and all(
            name in wanted.corpora
            and had.model in (None, wanted.corpora[name].model)
            and had.other_models == wanted.corpora[name].other_models
            for name, had in self.corpora.items()
        )


class Marker(msgspec.Struct, kw_only=True):
    """The content of the file `published`, which lies beside the database and describes it."""

    contents: Contents
    checksum: str
    """The database's checksum. A database that somebody has edited is not amended but rebuilt."""
    dead_documents: int = 0
    """Documents deleted since the last build from nothing. Their rows still take up space."""


def read_marker(file: Path) -> Marker | None:
    """Return the marker, or None if the file is missing or an earlier release wrote it."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Marker)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, Digest).hexdigest()

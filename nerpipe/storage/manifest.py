"""A corpus's manifest. A file on disk counts only once the manifest names it."""

import uuid
from typing import Any

import msgspec
import xxhash
from msgspec import Struct, field

from nerpipe.storage.config import FORMAT_VERSION, LOCAL


def new_name() -> str:
    return uuid.uuid4().hex[:16]


def fingerprint(*parts: object) -> str:
    return xxhash.xxh3_64_hexdigest(msgspec.json.encode(parts, order="deterministic"))


class Layers(Struct, frozen=True):
    """The ids of the finders that run beside a concepts model. None means a layer is absent."""

    names: str | None = None
    phrases: str | None = None


class Shard(Struct, frozen=True, omit_defaults=True):
    """A Parquet file with one row for each text."""

    name: str
    texts: int
    chars: int
    layers: Layers | None = None
    """The layers that a shard of mentions holds.

    This is None for shards of text. It is also None for mentions of format 1, which have only
    concepts and fewer fields.
    """


class StagedShard(Struct, frozen=True):
    """A shard that has been read but is not yet in the catalogue.

    It lets an ingest that was killed carry on where it stopped.
    """

    texts: Shard
    entries: str
    items: dict[str, tuple[int, int]]
    """For each reading (one pass over a file), the range of items that the shard covers."""
    errors: bool = False
    """Whether some items couldn't be parsed. If so, a later run reads them again to report them."""


class FileEntry(Struct, kw_only=True):
    """The last reading of a source file."""

    stamp: str
    """The file's size and times. As long as they stay the same, the file is not opened."""
    content: str
    options: dict[str, Any]
    reader_version: int
    ending: str = ""
    """The file ending for a web URL's format. It is stored because only the server may tell it."""
    skipped: dict[str, int] = field(default_factory=dict)
    rejected: int = 0
    damage: str | None = None
    """Why the file could be read only in part. It stays an error until the file changes."""
    retry: bool = False
    """Whether a worker failed on part of the file, so that the file must be read again."""


class Extraction(Struct, kw_only=True):
    """The stored mentions of one concepts model, together with those of the other layers."""

    language: str
    extractor_version: int
    layers: Layers = Layers()
    """The layers that are wanted. Until `covers` is set, some shards may still have other ones."""
    shards: list[Shard] = field(default_factory=list)
    covers: str | None = None
    """The name of the catalogue whose documents have all been extracted."""
    marked: list[Shard] | None = None
    """For a model with a ranker, these shards hold every use of the accepted terms.

    Such a model keeps only its candidates in `shards`.
    """
    marked_from: str | None = None
    """A fingerprint of the candidates, the documents and the titles that `marked` came from."""

    def published_shards(self) -> list[Shard]:
        return self.shards if self.marked is None else self.marked

    def layers_of_shards(self) -> Layers:
        """Return the layers that the files in `shards` should have.

        A ranker's candidates have no other layers, because those are added when the terms are
        marked.
        """
        return self.layers if self.marked is None else Layers()

    def splits_as(self, other: "Extraction") -> bool:
        """Whether the same finder would give the same spans in both extractions."""
        return (self.language, self.extractor_version) == (other.language, other.extractor_version)


class Manifest(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    id: str = field(default_factory=new_name)
    shards_at: str = LOCAL
    files: dict[str, FileEntry] = field(default_factory=dict)
    catalogue: str | None = None
    documents: int = 0
    words: int = 0
    duplicate: int = 0
    superseded: int = 0
    texts: list[Shard] = field(default_factory=list)
    """Together these shards hold each text exactly once."""
    staged: list[StagedShard] = field(default_factory=list)
    model: str | None = None
    extractions: dict[str, Extraction] = field(default_factory=dict)

    def shard_names(self) -> set[str]:
        shards = self.texts + [staged.texts for staged in self.staged]
        for done in self.extractions.values():
            shards += done.shards + (done.marked or [])
        return {shard.name for shard in shards} | {staged.entries for staged in self.staged}

    def current_models(self) -> set[str]:
        layers = self.extractions[self.model].layers if self.model else Layers()
        return set(filter(None, (self.model, layers.names, layers.phrases)))

    def published_state(self) -> str:
        """Return a fingerprint that changes whenever the database's view of this corpus would."""
        return fingerprint(self.catalogue, self.model, self.extractions, self.texts, self.shards_at)


class Snapshot(Struct, kw_only=True):
    """What the database shows of a corpus. It stays whole while a later run is under way."""

    manifest: Manifest
    statistics: str
    statistics_version: int
    titles: str = ""
    """A checksum of the Wikipedia titles in the corpus's files. It is empty if there are none."""

"""Turn a batch of a reader's items into a staged shard, on a worker or in the calling process."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from nerpipe.errors import SourceError
from nerpipe.labelling.titles import title_key
from nerpipe.sources.records import Deferred, Item, Parsed, Record, Rejected, Skipped, Title
from nerpipe.storage import schemas
from nerpipe.storage.compaction import write_shard
from nerpipe.storage.manifest import StagedShard, new_name
from nerpipe.storage.store import ShardStore
from nerpipe.text.forms import stable_hash

# Each item counts as this many characters on top of its text, so that a million one-line records
# don't end up in one shard.
_ITEM_CHARS = 50


@dataclass
class ItemBatch:
    items: list[tuple[str, int, Item]] = field(default_factory=list)
    """Each item comes with the id of its reading and its number within that reading."""
    covers: dict[str, tuple[int, int]] = field(default_factory=dict)
    chars: int = 0

    def add(self, reading: str, number: int, item: Item) -> None:
        self.items.append((reading, number, item))
        self.covers[reading] = (self.covers.get(reading, (number,))[0], number + 1)
        self.chars += _ITEM_CHARS
        if isinstance(item, Deferred):
            self.chars += item.size
        elif isinstance(item, Record):
            self.chars += len(item.text)


def ingest_shard(batch: ItemBatch, store: ShardStore) -> tuple[StagedShard, dict[str, SourceError]]:
    """Parse a batch and store it as a staged shard.

    Returns the shard, and the first error of each reading that had an item that couldn't be parsed.
    """
    entries, texts = [], {}
    errors: dict[str, SourceError] = {}
    for reading, number, item in batch.items:
        try:
            for offset, parsed in enumerate(expand(item)):
                entry = _entry(parsed) | {"reading": reading, "ordinal": number << 24 | offset}
                entries.append(entry)
                if isinstance(parsed, Record):
                    texts[entry["text_hash"]] = parsed.text
        except SourceError as error:
            errors.setdefault(reading, error)
    columns = [list(texts), [len(text) for text in texts.values()], list(texts.values())]
    staged = StagedShard(
        texts=write_shard(store, "texts", pa.table(columns, schema=schemas.TEXTS)),
        entries=f"entries/{new_name()}.parquet",
        items=batch.covers,
        errors=bool(errors),
    )
    store.write_table(staged.entries, pa.Table.from_pylist(entries, schemas.ENTRIES))
    return staged, errors


def expand(item: Item) -> Iterator[Parsed]:
    if isinstance(item, Deferred):
        yield from item.parse()
    else:
        yield item


def _entry(item: Parsed) -> dict[str, Any]:
    if isinstance(item, Record):
        return {
            "kind": "record",
            "member": item.member,
            "position": item.position,
            "page": item.page,
            "text_hash": stable_hash(item.text),
            "n_words": len(item.text.split()),
            "id": item.id,
            "title": item.title,
            "url": item.url,
            "published": item.published,
            "revised": item.revised,
            "meta": json.dumps(item.meta, ensure_ascii=False),
        }
    if isinstance(item, Title):
        key = title_key(item.title)
        return {"kind": "title", "title": item.title, "target": item.target, "title_key": key}
    if isinstance(item, Rejected):
        return {"kind": "rejected", "position": item.position, "reason": item.reason}
    if isinstance(item, Skipped):
        return {"kind": "skipped", "reason": item.reason}
    return {"kind": "notice", "reason": item.message}

"""Rewrite shards to drop repeated and unused rows, and to merge tiny files."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from nerpipe.storage.manifest import Layers, Shard, new_name
from nerpipe.storage.store import ShardStore
from nerpipe.text.words import Indices

_MOST_TINY_SHARDS = 8


def write_shard(
    store: ShardStore, kind: str, table: pa.Table, layers: Layers | None = None
) -> Shard:
    chars = int(table["n_chars"].to_numpy().sum())
    shard = Shard(f"{kind}/{new_name()}.parquet", len(table), chars, layers)
    store.write_table(shard.name, table)
    return shard


def read_rows(store: ShardStore, name: str, hashes: Indices) -> pa.Table:
    table = store.read_table(name)
    return table.filter(np.isin(table["text_hash"].to_numpy(), hashes))


def compact(
    store: ShardStore,
    shards: list[Shard],
    live: dict[str, Indices],
    *,
    must_rewrite: set[str],
    shard_chars: int,
) -> list[Shard]:
    """Rewrite the shards that need it, and return the new list of shards.

    `live` gives, for each shard, the hashes of the texts to keep. The shards must all be of one
    kind and have the same layers. The old files stay on disk until the next clean-up.
    """
    shards = [shard for shard in shards if shard.name in live]
    tiny = {shard.name for shard in shards if shard.chars < shard_chars / 4}
    rewrite = must_rewrite | {s.name for s in shards if len(live[s.name]) <= s.texts * 0.7}
    if len(tiny) > _MOST_TINY_SHARDS:
        rewrite |= tiny
    tables = (read_rows(store, s.name, live[s.name]) for s in shards if s.name in rewrite)
    merged = [
        write_shard(store, shards[0].name.partition("/")[0], table, shards[0].layers)
        for table in _joined(tables, shard_chars)
    ]
    return [shard for shard in shards if shard.name not in rewrite] + merged


def _joined(tables: Iterable[pa.Table], shard_chars: int) -> Iterator[pa.Table]:
    waiting, chars = [], 0
    for table in tables:
        waiting.append(table)
        chars += table["n_chars"].to_numpy().sum()
        if chars >= shard_chars * 0.75:
            yield pa.concat_tables(waiting)
            waiting, chars = [], 0
    if waiting:
        yield pa.concat_tables(waiting)

"""Find the mentions in one shard's texts, on a worker or in the calling process."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa

from nerpipe.extract.columns import mention_columns, stored_layer
from nerpipe.extract.finders import Finders
from nerpipe.finders.layers import Found, joined, merge
from nerpipe.storage import schemas
from nerpipe.storage.compaction import read_rows, write_shard
from nerpipe.storage.manifest import Shard
from nerpipe.storage.store import ShardStore
from nerpipe.text.texts import Texts
from nerpipe.text.words import Indices

TextsByShard = dict[str, Indices]
"""The hashes of some texts, grouped by the name of the shard that holds their rows."""


@dataclass(frozen=True)
class Extracted:
    shard: Shard
    documents: int
    """How many documents a finder had to read. For the others, every layer was already stored."""
    words: int
    mentions: int


def extract_shard(
    wanted: TextsByShard,
    store: ShardStore,
    finders: Finders,
    stored: dict[str, TextsByShard],
    threads: int = 1,
) -> Extracted:
    """Find the mentions in the `wanted` texts, and write them as a new shard.

    `stored` says, for each layer, which shards of mentions already hold that layer for which texts.
    Those spans are copied and not found again. With several `threads`, the layers read the texts at
    the same time.
    """
    table = pa.concat_tables(read_rows(store, name, hashes) for name, hashes in wanted.items())
    texts = Texts(table["text"].to_pylist(), finders.language)
    all_hashes = table["text_hash"].to_numpy()
    by_hash, read_shard = all_hashes.argsort(), cache(store.read_table)
    found: dict[str, list[Found]] = {"concepts": [], "names": [], "phrases": []}
    was_read, unread = np.zeros(len(table), np.bool_), {}
    for layer in finders.by_layer:
        is_missing = np.ones(len(table), np.bool_)
        for name, hashes in stored.get(layer, {}).items():
            rows = read_shard(name).filter(np.isin(read_shard(name)["text_hash"], hashes))
            numbers = by_hash[all_hashes.searchsorted(rows["text_hash"], sorter=by_hash)]
            found[layer].append(stored_layer(rows["mentions"], layer, texts.starts[numbers]))
            is_missing[numbers] = False
        if is_missing.any():
            unread[layer] = np.flatnonzero(is_missing)
        was_read |= is_missing
    with ThreadPoolExecutor(threads) as pool:
        each = pool.map if threads > 1 else map
        new = each(lambda layer: _find(finders, layer, texts, unread[layer]), unread)
        for layer, spans in zip(unread, new, strict=True):
            found[layer].append(spans)

    merged = merge(*map(joined, found.values()), label=finders.label)
    mentions, nesting = mention_columns(texts, merged)
    columns = [table["text_hash"], table["n_chars"], mentions, nesting]
    shard = write_shard(
        store, "mentions", pa.table(columns, schema=schemas.MENTIONS), finders.layers
    )
    words = sum(len(texts.strings[number].split()) for number in np.flatnonzero(was_read))
    return Extracted(shard, int(was_read.sum()), words, len(mentions.values))


def _find(finders: Finders, layer: str, texts: Texts, numbers: Indices) -> Found:
    """Find a layer's spans in the texts at `numbers`. Positions count through all of `texts`."""
    finder = finders.load(layer)
    if len(numbers) == len(texts.strings):
        return Found(finder.find(texts), finder.labels)
    some = Texts([texts.strings[number] for number in numbers], texts.language)
    spans = finder.find(some)
    shift = (texts.starts[numbers] - some.starts[:-1])[some.text_of(spans.start)]
    return Found(replace(spans, start=spans.start + shift, end=spans.end + shift), finder.labels)

"""The catalogue lists every record that a corpus has read, and says which are its documents."""

import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from nerpipe.database.engine import Engine, open_engine
from nerpipe.files.atomic import replacing
from nerpipe.files.urls import is_url
from nerpipe.ingest.changes import Reading
from nerpipe.ingest.keying import give_keys
from nerpipe.sources.records import OPTION_NAMES
from nerpipe.storage import schemas
from nerpipe.storage.compaction import compact
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import FileEntry, Manifest, Shard, new_name
from nerpipe.storage.store import ShardStore

_READINGS = pa.schema(
    [
        *((name, "string") for name in ("reading", "source", "content", "last_content")),
        *((name, "bool") for name in ("trust_ids", "keeps_keys", "is_read_anew")),
    ]
)
_MISREAD = pa.schema([("source", "string"), ("text_hash", "int64")])
_MOVED = pa.schema([("source", "string"), ("content", "string")])
_KEY_OPTIONS = ("id_column", "url_column")


@dataclass
class Merged:
    outcomes: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)


def update_catalogue(
    corpus: Corpus,
    manifest: Manifest,
    *,
    readings: Collection[Reading] = (),
    removed: Collection[str] = (),
    misread: Iterable[tuple[str, int]] = (),
    shard_chars: int,
) -> Merged:
    """Take in the staged shards of `readings` and drop the `removed` files, in one atomic step.

    `misread` holds pairs of a source and a text hash. Each is a text that the source gave only
    under its earlier options, and its stored record is dropped.
    """
    all_texts = manifest.texts + [staged.texts for staged in manifest.staged]
    store, catalogue = corpus.store(manifest), new_name()
    with open_engine(corpus.scratch) as engine:
        engine.view_catalogue(corpus, manifest)
        engine.view_shards("entries", store, (s.entries for s in manifest.staged), schemas.ENTRIES)
        engine.view_table("readings", _readings_table(readings, manifest))
        engine.view_shards("all_texts", store, (shard.name for shard in all_texts), schemas.TEXTS)
        rows = [{"source": source, "text_hash": text_hash} for source, text_hash in misread]
        engine.view_table("misread", pa.Table.from_pylist(rows, _MISREAD))
        engine.view_table("removed", pa.table({"source": pa.array(removed, pa.string())}))
        moved = _moved_files(readings, manifest)
        rows = [{"source": source, "content": manifest.files[source].content} for source in moved]
        engine.view_table("moved", pa.Table.from_pylist(rows, _MOVED))
        give_keys(engine)
        engine.run("ingest/merge")
        with replacing(corpus.derived(catalogue)) as folder:
            folder.mkdir()
            for table in schemas.CATALOGUE:
                engine.save(table, folder / f"{table}.parquet")
        merged = _account(engine, readings)
        totals = engine.run("ingest/totals").fetchall()[0]
        texts = _tidy_texts(engine, store, all_texts, shard_chars)

    manifest.files |= {reading.source: reading.entry for reading in readings}
    # A moved file keeps a blank entry. The catalogue may still hold records from its earlier
    # versions, and the file may come back.
    for source in moved:
        manifest.files[source] = FileEntry(stamp="", content="", options={}, reader_version=0)
    for source in removed:
        del manifest.files[source]
    manifest.catalogue, manifest.texts, manifest.staged = catalogue, texts, []
    manifest.documents, manifest.words, manifest.duplicate, manifest.superseded = totals
    corpus.save_manifest(manifest)
    return merged


def _moved_files(readings: Collection[Reading], manifest: Manifest) -> list[str]:
    """Find stored files that are gone, but whose bytes were just read under another path.

    Both must have been read with the same options.
    """
    read = {r.entry.content: r.entry.options for r in readings if not r.entry.retry}
    return [
        source
        for source, entry in manifest.files.items()
        if read.get(entry.content) == entry.options
        and not is_url(source)
        and not os.path.lexists(source)
    ]


def _readings_table(readings: Collection[Reading], manifest: Manifest) -> pa.Table:
    rows = []
    for reading in readings:
        now, last = reading.entry, manifest.files.get(reading.source, reading.entry)
        rows.append(
            {
                "reading": reading.id,
                "source": reading.source,
                "content": now.content,
                "last_content": last.content,
                "trust_ids": "id_column" in now.options,
                "keeps_keys": all(now.options.get(o) == last.options.get(o) for o in _KEY_OPTIONS),
                "is_read_anew": now.reader_version != last.reader_version
                and all(now.options.get(o) == last.options.get(o) for o in OPTION_NAMES),
            }
        )
    return pa.Table.from_pylist(rows, _READINGS)


def _account(engine: Engine, readings: Collection[Reading]) -> Merged:
    merged = Merged(Counter(dict(engine.connection.sql("FROM outcomes").fetchall())))
    entries = {reading.id: reading.entry for reading in readings}
    for reading, kind, reason, count in engine.connection.sql(
        "SELECT reading, kind, if(kind = 'rejected', '', reason), count(*) "
        "FROM entries SEMI JOIN readings USING (reading) "
        "WHERE kind IN ('skipped', 'rejected', 'notice') GROUP BY ALL ORDER BY ALL"
    ).fetchall():
        if kind == "notice":
            merged.notices += [reason] * (reason not in merged.notices[-1:])
            continue
        merged.outcomes[kind] += count
        if kind == "skipped":
            entries[reading].skipped[reason] = count
            merged.outcomes["empty"] += count * (reason == "empty")
        else:
            entries[reading].rejected = count
    merged.notices[:0] = _notices_of_nothing(engine)
    return merged


def _notices_of_nothing(engine: Engine) -> list[str]:
    """Return a warning for each file that has only empty or rejected records."""
    barren = engine.connection.sql(
        "SELECT source, count(*) FROM entries JOIN readings USING (reading) "
        "WHERE kind <> 'notice' GROUP BY ALL "
        "HAVING bool_and(kind = 'rejected' OR reason IS NOT DISTINCT FROM 'empty') ORDER BY ALL"
    ).fetchall()
    return [
        f"{source}: it gave no document, as its {count:,} record(s) are empty or rejected. "
        "Check the file, --text-column and --encoding."
        for source, count in barren
    ]


def _tidy_texts(
    engine: Engine, store: ShardStore, shards: list[Shard], shard_chars: int
) -> list[Shard]:
    """Compact the shards of text, keeping one copy of each text that some record uses.

    Superseded texts are kept, because removing the newer file makes them current again.
    """
    engine.view_shards("texts", store, (shard.name for shard in shards), schemas.TEXTS)
    files = [shard.name.rpartition("/")[2] for shard in shards]
    ages = pa.table(
        {"file": pa.array(files, pa.string()), "age": pa.array(range(len(files)), "int64")}
    )
    engine.view_table("ages", ages)
    engine.connection.execute(
        "CREATE TEMP TABLE copies AS "
        "SELECT filename, text_hash, age = min(age) OVER (PARTITION BY text_hash) AS is_first "
        "FROM texts JOIN ages ON file = parse_filename(filename)"
    )
    live = "FROM copies SEMI JOIN records USING (text_hash) WHERE is_first"
    return compact(
        store,
        shards,
        engine.hashes_by_shard(live, shards),
        must_rewrite=set(engine.hashes_by_shard("FROM copies WHERE NOT is_first", shards)),
        shard_chars=shard_chars,
    )

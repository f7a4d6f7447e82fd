"""Give newly read records their keys, by the rules of `identity`."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from nerpipe.database.engine import Engine
from nerpipe.ingest.identity import Version, is_edit, settle_keys

_SETTLED = pa.schema([("source", "string"), ("ordinal", "int64"), ("key", "string")])
_EDITED = pa.schema(
    [
        ("source", "string"),
        ("member", "string"),
        ("text_hash", "int64"),
        ("new_key", "string"),
    ]
)


def give_keys(engine: Engine) -> None:
    """Make the table `new_records`, in which every newly read record has its key.

    This also makes the view `edited`, which lists the stored texts that the new records supersede.
    """
    engine.run("ingest/keys")
    settled: list[dict[str, Any]] = []
    edited: list[dict[str, Any]] = []
    for id, rows in groupby(_rows(engine, "ingest/shared_ids"), itemgetter("id")):
        versions = (Version(**{k: v for k, v in row.items() if k != "id"}) for row in rows)
        settled += [
            {"source": version.source, "ordinal": version.ordinal, "key": version.key}
            for version in settle_keys(id, versions)
        ]
    for row in _rows(engine, "ingest/changed_texts"):
        texts = row.pop("old_text"), row.pop("new_text")
        if row["is_same_file"] or is_edit(*texts):
            (settled if row["is_read_anew"] else edited).append(row)
    engine.view_table("settled", pa.Table.from_pylist(settled, _SETTLED))
    engine.view_table("edited", pa.Table.from_pylist(edited, _EDITED))
    engine.run("ingest/settle")


def _rows(engine: Engine, script: str) -> Iterator[dict[str, Any]]:
    result = engine.run(script)
    names = [column[0] for column in result.description]
    while rows := result.fetchmany(256):
        yield from (dict(zip(names, row, strict=True)) for row in rows)

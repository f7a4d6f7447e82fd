"""The parts of a tally that read the texts: fingerprints, definitions of acronyms, and names."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa

from nerpipe.database.engine import Engine
from nerpipe.entities.documents import Written, document_names
from nerpipe.publish.tally_tables import LISTS, Tally
from nerpipe.repeats.fingerprints import Sentences, passage_prints, sentence_prints
from nerpipe.repeats.words import Words
from nerpipe.text.forms import stable_hash
from nerpipe.text.texts import grouped_by_size

_EXCERPTS = pa.schema(
    {"text_hash": "int64", "start_char": "int32", "end_char": "int32", "passage": "string"}
)


def read_places(engine: Engine, texts: dict[int, str]) -> Tally:
    """Fingerprint the texts' sentences and passages, and find their definitions of acronyms.

    The excerpts are cut in Python because SQL's substr reads a text from its start each time, which
    takes quadratic time on a long text.
    """
    connection = engine.connection
    places = engine.run("tally/places").fetchall()
    excerpts = [(text, start, end, texts[text][start:end]) for text, start, end in places]
    engine.view_table("excerpts", _table(excerpts, _EXCERPTS))
    engine.run("tally/excerpts")
    openings = connection.table("galleries").fetchall()
    galleries = [(*place, stable_hash(opening)) for *place, opening in openings]
    sentences, passages = zip(*_fingerprints(engine, texts), strict=True)
    return {
        "sentences": pa.concat_tables([*sentences, _table(galleries, LISTS["sentences"])]),
        "passages": pa.concat_tables(passages),
        "definitions": connection.table("definitions").to_arrow_table(),
    }


def _fingerprints(engine: Engine, texts: dict[int, str]) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Yield the fingerprints of the sentences that have mentions, and of the passages in them.

    Each pair of tables covers a few texts.
    """
    query = (
        "SELECT text_hash, sentence_start, min(sentence_end) FROM spans GROUP BY ALL ORDER BY ALL"
    )
    columns = engine.connection.sql(query).to_arrow_table().columns
    all_hashes, all_starts, all_ends = (column.to_numpy() for column in columns)
    for group in grouped_by_size(sorted(texts), lambda text_hash: len(texts[text_hash])):
        rows = slice(all_hashes.searchsorted(group[0]), all_hashes.searchsorted(group[-1], "right"))
        text_hash, start = all_hashes[rows], all_starts[rows]
        words = Words([texts[one] for one in group])
        sentences = Sentences(np.searchsorted(group, text_hash), start, all_ends[rows])
        whole, parts = sentence_prints(words, sentences), passage_prints(words, sentences)
        in_sentence = [text_hash[parts.sentence], start[parts.sentence]]
        yield (
            pa.table([text_hash[whole.sentence], *whole[1:]], schema=LISTS["sentences"]),
            pa.table([*in_sentence, *parts[1:]], schema=LISTS["passages"]),
        )


def read_names(written: list[tuple], texts: dict[int, str]) -> pa.Table:
    rows = [
        (
            *(text, one.concept_id, one.type, name.spelling, one.uses, one.outer_uses),
            *(name.key, name.is_plainly_short, name.plain_key, name.middle, name.company_key),
            candidates,
        )
        for text, own in groupby(written, itemgetter(0))
        for one, name, candidates in document_names(texts[text], [Written(*r[1:]) for r in own])
    ]
    return _table(rows, LISTS["names"])


def _table(rows: list[tuple], schema: pa.Schema) -> pa.Table:
    columns = list(map(list, zip(*rows, strict=True)))
    return pa.table(columns, schema=schema) if rows else schema.empty_table()

"""A corpus's statistics, kept as Parquet so that publishing another corpus needn't repeat them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa

from nerpipe.database.engine import Engine, open_engine
from nerpipe.files.atomic import replacing
from nerpipe.publish.variants import group_variants
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Manifest, fingerprint
from nerpipe.text.forms import normal_form
from nerpipe.text.frequency import zipf_scale
from nerpipe.text.phrases import phrase_key

TABLES = ("stats", "type_stats", "nesting", "members", "forms", "boilerplate", "arrivals")
_DOCUMENT_ARRIVALS = "document_arrivals.parquet"
_PASSAGES = pa.schema(
    {"doc_id": pa.int64(), "start_char": pa.int32(), "end_char": pa.int32(), "passage": pa.string()}
)
_FORMS = pa.schema(
    [
        ("concept_id", pa.int64()),
        ("concept", pa.string()),
        ("language", pa.string()),
        ("n_words", pa.int16()),
        ("zipf", pa.float64()),
        ("title_key", pa.int64()),
    ]
)


def statistics_file(folder: Path, model: str, table: str) -> Path:
    return folder / f"{fingerprint(model)}-{table}.parquet"


def compute_statistics(
    corpus: Corpus,
    manifest: Manifest,
    *,
    run_id: int,
    out: Path,
    scratch: Path,
    previous: Path | None = None,
) -> None:
    """What `previous` lacks counts as brought by the run `run_id`; the rest isn't looked up again."""

    def earlier(pattern: str) -> Iterable[Path]:
        return previous.glob(pattern) if previous else []

    store = corpus.store(manifest)
    with open_engine(scratch) as engine, replacing(out) as folder:
        folder.mkdir()
        engine.view_documents(corpus, manifest)
        engine.view_files("known_forms", earlier("*-forms.parquet"), _FORMS)
        engine.view_files("known_documents", earlier(_DOCUMENT_ARRIVALS), _arrivals("text_hash"))
        engine.run("statistics/documents", run_id=run_id)
        engine.save("document_arrivals", folder / _DOCUMENT_ARRIVALS)
        for model, extraction in manifest.extractions.items():
            engine.view_mentions("extracted", store, extraction.published_shards())
            known = earlier(statistics_file(folder, model, "arrivals").name)
            engine.view_files("known_concepts", known, _arrivals("concept_id"))
            engine.run("statistics/counts")
            with _describing_concepts(engine, extraction.language):
                _cut_passages(engine)
                engine.run("statistics/passages")
            engine.run("statistics/scores", is_ranked=extraction.marked is not None)
            engine.run("statistics/arrivals")
            group_variants(engine, extraction.language)
            for table in TABLES:
                engine.save(table, statistics_file(folder, model, table))


def _arrivals(key: str) -> pa.Schema:
    return pa.schema([(key, pa.int64()), ("run_id", pa.int32())])


def _cut_passages(engine: Engine) -> None:
    """Not in SQL: substr reads a text from its start each time, which is quadratic in a long one."""
    result, tables = engine.run("statistics/places"), [_PASSAGES.empty_table()]
    while rows := result.fetchmany(256):
        cut = [(doc, a, b, text[a:b]) for doc, text, places in rows for a, b in places]
        tables.append(pa.table(list(map(list, zip(*cut, strict=True))), schema=_PASSAGES))
    engine.view_table("passages", pa.concat_tables(tables))


@contextmanager
def _describing_concepts(engine: Engine, language: str) -> Iterator[None]:
    """Makes the table `forms`. Python looks them up on one core, so DuckDB may work meanwhile."""
    connection = engine.connection
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE forms AS SELECT DISTINCT ON (concept_id) * EXCLUDE (filename) "
        "FROM known_forms SEMI JOIN counts USING (concept_id)"
    )
    unknown = connection.sql(
        "SELECT concept_id, any_value(spelling) AS spelling "
        "FROM spellings ANTI JOIN forms USING (concept_id) GROUP BY ALL"
    ).to_arrow_table()
    with ThreadPoolExecutor(1) as thread:
        described = thread.map(partial(_forms, language), unknown.to_batches(100_000))
        yield
        for table in described:
            engine.view_table("new_forms", table)
            connection.execute("INSERT INTO forms FROM new_forms")


def _forms(language: str, batch: pa.RecordBatch) -> pa.Table:
    zipf = zipf_scale(language)
    forms = [normal_form(spelling) for spelling in batch["spelling"].to_pylist()]
    columns = [
        batch["concept_id"],
        forms,
        [language] * len(forms),
        [form.count(" ") + 1 for form in forms],
        [zipf(form) for form in forms],
        [phrase_key(form) for form in forms],
    ]
    return pa.table(columns, schema=_FORMS)

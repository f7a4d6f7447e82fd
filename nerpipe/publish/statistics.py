"""Compute a corpus's statistics. They are kept as Parquet, so the next run counts only changes."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from nerpipe.cluster import Workers
from nerpipe.database.engine import Engine, open_engine
from nerpipe.files.atomic import replacing
from nerpipe.models.folder import PATTERNS
from nerpipe.publish import counting
from nerpipe.publish.variants import group_variants
from nerpipe.sources.tables.columns import OUTLET_COLUMNS
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Manifest, fingerprint
from nerpipe.storage.store import ShardStore
from nerpipe.text.forms import normal_form
from nerpipe.text.frequency import zipf_scale
from nerpipe.text.inflection import base_of
from nerpipe.text.phrases import phrase_key

TABLES = (
    *(*counting.TABLES, "stats", "type_stats", "members", "forms", "arrivals"),
    *("boilerplate", "stories", "entity_ids", "name_links"),
)
DOCUMENT_ARRIVALS = "document_arrivals.parquet"
_BY_PATTERNS = re.compile(rf"{PATTERNS}-[a-z]{{2,3}}@")
_FORMS_A_JOB = 20_000
_ENTITY_IDS = pa.schema(
    dict.fromkeys(["root", "entity_id", "documents"], pa.int64())
    | {"run_id": pa.int32(), "is_unresolved": pa.bool_()}
)
_FORMS = pa.schema(
    [
        ("concept_id", pa.int64()),
        ("concept", pa.string()),
        ("language", pa.string()),
        ("n_words", pa.int16()),
        ("zipf", pa.float64()),
        ("title_key", pa.int64()),
        ("base", pa.string()),
        ("distance", pa.int32()),
    ]
)


@dataclass(frozen=True, kw_only=True)
class LastStatistics:
    folder: Path
    store: ShardStore
    """The store that still holds the shards that these statistics counted."""
    has_sound_counts: bool
    """This is false if an earlier release made the statistics, or if a rebuild was asked for.

    They are then used only to tell which run first brought each document, concept and entity, and
    to keep the entities' ids.
    """


def statistics_file(folder: Path, model: str, table: str) -> Path:
    return folder / f"{fingerprint(model)}-{table}.parquet"


def compute_statistics(
    corpus: Corpus,
    manifest: Manifest,
    *,
    run_id: int,
    out: Path,
    scratch: Path,
    last: LastStatistics | None,
    workers: Workers,
) -> None:
    """Write a corpus's statistics to the folder `out`, building on `last` where possible.

    Anything that `last` lacks is recorded as having arrived with the run `run_id`.
    """

    def earlier(pattern: str) -> list[Path]:
        return list(last.folder.glob(pattern)) if last else []

    def earlier_counts(model: str, table: str) -> list[Path]:
        files = [earlier(statistics_file(out, model, name).name) for name in counting.TABLES]
        is_sound = last and last.has_sound_counts and all(files)
        return earlier(statistics_file(out, model, table).name) if is_sound else []

    store = corpus.store(manifest)
    with open_engine(scratch) as engine, replacing(out) as folder:
        folder.mkdir()
        engine.view_documents(corpus, manifest)
        engine.view_files("known_documents", earlier(DOCUMENT_ARRIVALS), _arrivals("text_hash"))
        engine.run("statistics/documents", run_id=run_id, outlet_columns=OUTLET_COLUMNS)
        engine.save("document_arrivals", folder / DOCUMENT_ARRIVALS)
        for model, extraction in manifest.extractions.items():
            engine.view_mentions("extracted", store, extraction.published_shards())
            counting.update_counts(
                engine,
                store=store,
                last_store=last.store if last else store,
                last=partial(earlier_counts, model),
                workers=workers,
            )
            engine.view_files("known_forms", earlier_counts(model, "forms"), _FORMS)
            _describe_concepts(engine, extraction.language, workers, store)
            known = earlier(statistics_file(folder, model, "arrivals").name)
            engine.view_files("known_concepts", known, _arrivals("concept_id"))
            known = earlier(statistics_file(folder, model, "entity_ids").name)
            engine.view_files("known_entities", known, _ENTITY_IDS)
            for script in ("statistics/repeats", "entities/resolve", "entities/ids"):
                engine.run(script)
            engine.run("statistics/scores", is_ranked=extraction.marked is not None)
            if _BY_PATTERNS.match(model):
                engine.run("statistics/pattern_scores")
            engine.run("statistics/arrivals")
            group_variants(engine, extraction.language)
            for table in TABLES:
                engine.save(table, statistics_file(folder, model, table))


def _arrivals(key: str) -> pa.Schema:
    return pa.schema([(key, pa.int64()), ("run_id", pa.int32())])


def _describe_concepts(engine: Engine, language: str, workers: Workers, store: ShardStore) -> None:
    """Make the table `forms`, which has each concept's normal form and facts about that form.

    Only the concepts that the last statistics lack are looked up.
    """
    connection = engine.connection
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE forms AS "
        "SELECT * EXCLUDE (filename) FROM known_forms SEMI JOIN counts USING (concept_id)"
    )
    unknown = connection.sql(
        "SELECT concept_id, min(spelling) AS spelling "
        "FROM spellings ANTI JOIN forms USING (concept_id) GROUP BY ALL"
    ).to_arrow_table()
    calls = (
        partial(_forms, language, batch["concept_id"].to_pylist(), batch["spelling"].to_pylist())
        for batch in unknown.to_batches(_FORMS_A_JOB)
    )
    for table in counting.results_of(workers, calls, store):
        engine.view_table("new_forms", table)
        connection.execute("INSERT INTO forms FROM new_forms")


def _forms(language: str, ids: list[int], spellings: list[str]) -> pa.Table:
    zipf, forms = zipf_scale(language), list(map(normal_form, spellings))
    bases = [base_of(form, language) for form in forms]
    columns = [
        ids,
        forms,
        [language] * len(forms),
        [form.count(" ") + 1 for form in forms],
        [zipf(form) for form in forms],
        [phrase_key(form) for form in forms],
        [base and base.key for base in bases],
        [base and base.distance for base in bases],
    ]
    return pa.table(columns, schema=_FORMS)

"""Build a new database file from the corpora's snapshots."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from msgspec import json
from msgspec.structs import asdict

from nerpipe.database.engine import Engine, open_engine
from nerpipe.publish.diagnoses import load_diagnoses
from nerpipe.publish.statistics import statistics_file
from nerpipe.publish.variants import follow_redirects
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest
from nerpipe.storage.reviews import Reviews

_SHARED_SCHEMA = ("documents", "accounting", "overlap", "aliases", "terms", "reviews")
_RESULTS_SCHEMA = ("mentions", "concepts", "statistics", "variants")
# Each may use those before it.
_QUESTIONS = ("lookup", "contexts", "trends", "neighbours", "comparisons")
# Plain queries see each corpus's current model; this schema has the same tables for earlier ones.
_OTHER_MODELS = "other_models"


@dataclass(frozen=True, kw_only=True)
class PublishedCorpus:
    """What the database shows of one corpus."""

    corpus: Corpus
    manifest: Manifest
    statistics: Path
    runs: list[RunRecord]
    reviews: Reviews


Results = list[tuple[PublishedCorpus, str]]


def build_database(
    file: Path,
    corpora: list[PublishedCorpus],
    titles: list[Path],
    diagnoses: list[Path],
) -> None:
    current: Results = []
    others: Results = []
    for published in corpora:
        for model in published.manifest.extractions:
            (current if model == published.manifest.model else others).append((published, model))
    with open_engine(file.parent) as engine:
        connection, quoted = engine.connection, str(file).replace("'", "''")
        # The default format of DuckDB 2 doesn't open in 1.x clients.
        connection.execute(f"ATTACH '{quoted}' AS nerpipe (STORAGE_VERSION 'v1.0.0'); USE nerpipe")
        for script in _SHARED_SCHEMA:
            engine.run(f"schema/{script}")
        engine.view_titles(titles)
        engine.run("load/aliases")
        for published in corpora:
            _load_documents(engine, published.corpus, published.manifest)
            _load_runs(engine, published.corpus, published.runs)
            _load_reviews(engine, published.corpus, published.reviews)
        _load_results(engine, current)
        for published, model in current:
            engine.view_files("arrived", [statistics_file(published.statistics, model, "arrivals")])
            engine.run("load/terms", corpus=published.corpus.name)
        engine.run("load/overlap")
        for script in _QUESTIONS:
            engine.run(f"questions/{script}")
        connection.execute(f"CREATE SCHEMA {_OTHER_MODELS}; USE nerpipe.{_OTHER_MODELS}")
        _load_results(engine, others)
        load_diagnoses(engine, diagnoses)
        connection.execute("CHECKPOINT nerpipe; USE memory; DETACH nerpipe")


def _load_documents(engine: Engine, corpus: Corpus, manifest: Manifest) -> None:
    extraction = manifest.extractions.get(manifest.model or "")
    summary = {
        "model": manifest.model,
        "names_model": extraction and extraction.layers.names,
        "phrase_list": extraction and extraction.layers.phrases,
        "language": extraction and extraction.language,
        "n_documents": manifest.documents,
        "n_words": manifest.words,
        "is_extracted": bool(extraction and extraction.covers == manifest.catalogue),
    }
    engine.view_table("summary", pa.Table.from_pylist([summary]))
    engine.view_documents(corpus, manifest)
    engine.run("load/documents", corpus=corpus.name)


def _load_runs(engine: Engine, corpus: Corpus, runs: list[RunRecord]) -> None:
    if runs:
        engine.view_table("history", pa.Table.from_pylist([asdict(run) for run in runs]))
        engine.run("load/runs", corpus=corpus.name)


def _load_reviews(engine: Engine, corpus: Corpus, reviews: Reviews) -> None:
    if reviews != Reviews():
        engine.run("load/reviews", corpus=corpus.name, reviews=json.encode(reviews).decode())


def _load_results(engine: Engine, results: Results) -> None:
    def files(table: str, chosen: Results) -> list[Path]:
        return [statistics_file(published.statistics, model, table) for published, model in chosen]

    for script in _RESULTS_SCHEMA:
        engine.run(f"schema/{script}")
    for result in results:
        published, model = result
        corpus, manifest = published.corpus, published.manifest
        shards = manifest.extractions[model].published_shards()
        engine.view_catalogue(corpus, manifest)
        engine.view_mentions("extracted", corpus.store(manifest), shards)
        for table in ("stats", "type_stats", "nesting", "boilerplate"):
            engine.view_files(table, files(table, [result]))
        engine.view_files("stored_members", files("members", [result]))
        follow_redirects(engine)
        engine.run("load/results", corpus=corpus.name, model=model)
    if results:
        engine.view_files("forms", files("forms", results))
        engine.view_files("spellings", files("members", results))
        engine.run("load/concepts")

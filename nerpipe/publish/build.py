"""Make a database file show the corpora's snapshots, by changing only what differs.

A build from nothing is the same work on an empty file.
"""

from pathlib import Path

import pyarrow as pa
from msgspec import json
from msgspec.structs import asdict

from nerpipe.database.engine import Engine, open_engine
from nerpipe.publish import results
from nerpipe.publish.contents import Contents, Marker, PublishedCorpus
from nerpipe.publish.diagnoses import load_diagnoses
from nerpipe.publish.statistics import DOCUMENT_ARRIVALS
from nerpipe.publish.teaching import FEWEST_DECISIONS, teach
from nerpipe.storage import schemas

_SHARED_SCHEMA = (
    *("internal", "documents", "accounting", "overlap", "aliases"),
    *("terms", "entities", "reviews"),
)
_RESULTS_SCHEMA = ("mentions", "concepts", "statistics", "variants")
# Each script may use the macros of the scripts before it.
_QUESTIONS = (
    *("lookup", "subjects", "search", "contexts", "trends"),
    *("neighbours", "comparisons", "entities", "sentences", "terms"),
)
# Plain queries see each corpus's current model. This schema has the same tables for earlier models.
_OTHER_MODELS = "other_models"
_MOST_DEAD_SHARE, _FEW_DEAD = 0.3, 100


class TooMuchChangedError(Exception):
    """A build from nothing would be quicker, and would leave a smaller file."""


class Build:
    def __init__(
        self, corpora: list[PublishedCorpus], wanted: Contents, base: Marker | None
    ) -> None:
        """`base` describes the file to amend. If it is None, the file must not exist yet."""
        self.corpora, self.wanted, self.had = corpora, wanted, base.contents if base else None
        self.dead_documents = base.dead_documents if base else 0
        self.has_new_titles = not self.had or self.had.titles != wanted.titles

    def run(self, file: Path, titles: list[Path], diagnoses: list[Path]) -> None:
        with open_engine(file.parent) as engine:
            connection, quoted = engine.connection, str(file).replace("'", "''")
            # The default format of DuckDB 2 doesn't open in 1.x clients.
            connection.execute(f"ATTACH '{quoted}' AS nerpipe (STORAGE_VERSION 'v1.0.0')")
            connection.execute("USE nerpipe; SET checkpoint_threshold = '1TB'")
            if not self.had:
                _create_schema(engine, diagnoses)
            self._load(engine, titles)
            connection.execute("CHECKPOINT nerpipe; USE memory; DETACH nerpipe")

    def _load(self, engine: Engine, titles: list[Path]) -> None:
        engine.view_titles(titles)
        if self.has_new_titles:
            engine.run("load/aliases")
        recounted = self._differing("statistics")
        for published in recounted:
            _load_documents(engine, published)
        # New titles regroup every corpus, since a redirect may join variants in any of them.
        edited = [one for one in self._differing("edits") if one not in recounted]
        regrouped = self.corpora if self.has_new_titles else recounted + edited
        retitled = self._load_results(engine, regrouped, are_current=True)
        for published in self.corpora:
            name, model = published.corpus.name, published.manifest.model
            if published.runs:
                engine.view_table(
                    "history", pa.Table.from_pylist(list(map(asdict, published.runs)))
                )
                engine.run("load/runs", corpus=name)
            if is_reviewed := published in self._differing("reviews"):
                reviews = json.encode(published.reviews).decode()
                engine.run("load/reviews", corpus=name, reviews=reviews)
            if model and published in recounted:
                engine.view_files("arrived", results.files_of("arrivals", [(published, model)]))
                engine.run("load/arrivals", corpus=name)
            if model and (is_reviewed or published in regrouped or name in retitled):
                result = results.result_name(published, model)
                for script in ("habits", "terms"):
                    engine.run(f"load/{script}", corpus=name, result=result)
                if len(published.reviews.terms) >= FEWEST_DECISIONS:
                    teach(engine, name)
        if recounted:
            engine.run("load/overlap")
        engine.connection.execute(f"USE nerpipe.{_OTHER_MODELS}")
        self._load_results(engine, regrouped, are_current=False)

    def _differing(self, part: str) -> list[PublishedCorpus]:
        had, wanted = self.had.corpora if self.had else {}, self.wanted.corpora
        return [
            published
            for published in self.corpora
            if getattr(had.get(published.corpus.name), part, None)
            != getattr(wanted[published.corpus.name], part)
        ]

    def _load_results(
        self, engine: Engine, changed: list[PublishedCorpus], *, are_current: bool
    ) -> set[str]:
        """Load the results of the changed corpora, for either their current or earlier models.

        Returns the names of the corpora in which a concept's Wikipedia title has changed.
        """
        every = [
            (published, model)
            for published in self.corpora
            for model in published.manifest.extractions
            if (model == published.manifest.model) == are_current
        ]
        if not (to_load := [result for result in every if result[0] in changed]):
            return set()
        connection = engine.connection
        connection.execute("CREATE OR REPLACE TEMP TABLE touched (concept_id BIGINT)")
        for published, model in to_load:
            self._count_dead(results.find_changes(engine, published, model))
            results.load_changes(engine, published, model)
            if are_current:
                results.load_entities(engine)
        engine.view_files("forms", results.files_of("forms", every))
        engine.view_files("spellings", results.files_of("members", every))
        engine.run("load/concepts")
        affected = "SELECT DISTINCT corpus FROM concept_stats SEMI JOIN retitled USING (concept_id)"
        return {corpus for (corpus,) in connection.sql(affected).fetchall()}

    def _count_dead(self, n_documents: int) -> None:
        self.dead_documents += n_documents
        n_live = sum(published.manifest.documents for published in self.corpora)
        if self.dead_documents > max(_MOST_DEAD_SHARE * n_live, _FEW_DEAD):
            raise TooMuchChangedError


def _create_schema(engine: Engine, diagnoses: list[Path]) -> None:
    for script in (*_SHARED_SCHEMA, *_RESULTS_SCHEMA):
        engine.run(f"schema/{script}")
    for script in _QUESTIONS:
        engine.run(f"questions/{script}")
    engine.connection.execute(f"CREATE SCHEMA {_OTHER_MODELS}; USE nerpipe.{_OTHER_MODELS}")
    for script in _RESULTS_SCHEMA:
        engine.run(f"schema/{script}")
    load_diagnoses(engine, diagnoses)
    engine.connection.execute("USE nerpipe.main")


def _load_documents(engine: Engine, published: PublishedCorpus) -> None:
    corpus, manifest = published.corpus, published.manifest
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
    engine.view_files("document_arrivals_now", [published.statistics / DOCUMENT_ARRIVALS])
    engine.run("load/documents", corpus=corpus.name)
    new = engine.hashes_by_shard(
        "FROM texts SEMI JOIN new_documents USING (text_hash)", manifest.texts
    )
    engine.view_shards("texts", corpus.store(manifest), new, schemas.TEXTS)
    engine.run("load/texts")

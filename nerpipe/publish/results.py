"""Bring one model's results for one corpus up to date in a database. The steps are in sql/load."""

from pathlib import Path

from nerpipe.database.engine import Engine
from nerpipe.publish.contents import PublishedCorpus
from nerpipe.publish.edits import edit_entities, edit_terms
from nerpipe.publish.statistics import statistics_file
from nerpipe.publish.variants import follow_redirects
from nerpipe.storage.manifest import Shard, fingerprint

# This much text has about two million mentions, which are held in memory while they are loaded and
# counted.
_CHARS_AT_ONCE = 32_000_000
_READ_AS_STORED = (
    *("stats", "type_stats", "nesting", "boilerplate", "counted", "forms"),
    *("stories", "name_links", "entity_ids", "name_roles"),
)


def result_name(published: PublishedCorpus, model: str) -> str:
    return fingerprint(published.corpus.name, model)


def files_of(table: str, results: list[tuple[PublishedCorpus, str]]) -> list[Path]:
    return [statistics_file(published.statistics, model, table) for published, model in results]


def find_changes(engine: Engine, published: PublishedCorpus, model: str) -> int:
    """Work out how a result differs from what the database holds. This is the first step.

    Returns the number of documents whose mentions will be deleted.
    """
    engine.view_catalogue(published.corpus, published.manifest)
    for table in _READ_AS_STORED:
        engine.view_files(table, files_of(table, [(published, model)]))
    engine.view_files("stored_members", files_of("members", [(published, model)]))
    follow_redirects(engine)
    engine.run("load/links")
    edits, language = (
        published.reviews.regroupings(),
        published.manifest.extractions[model].language,
    )
    edit_terms(engine, edits, language)
    edit_entities(engine, edits, language)
    corpus = published.corpus.name
    result = result_name(published, model)
    engine.run("load/changes", corpus=corpus, model=model, result=result, language=language)
    return engine.count("gone")


def load_changes(engine: Engine, published: PublishedCorpus, model: str) -> None:
    engine.run("load/outdated")
    if any(map(engine.count, ("gone", "flipped", "regrouped"))):
        engine.run("load/tally", sign=-1)
        engine.run("load/amend")
        engine.run("load/tally", sign=1)
    engine.run("load/relink")
    store = published.corpus.store(published.manifest)
    fresh = {
        file for (file,) in engine.connection.sql("SELECT DISTINCT shard FROM fresh").fetchall()
    }
    shards = published.manifest.extractions[model].published_shards()
    for some in _in_batches([shard for shard in shards if shard.name.rpartition("/")[2] in fresh]):
        engine.view_mentions("extracted", store, some)
        engine.run("load/mentions")
        engine.run("load/tally", sign=1)
    engine.connection.execute("DROP TABLE tallied")
    engine.run("load/ledger")
    engine.run("load/results")


def load_entities(engine: Engine) -> None:
    """Load the entities and stories. This last step is only for a corpus's current model."""
    engine.run("load/entities")
    engine.run("load/capitals")
    engine.run("load/stories")


def _in_batches(shards: list[Shard]) -> list[list[Shard]]:
    batches: list[list[Shard]] = []
    for shard in shards:
        if not batches or sum(other.chars for other in batches[-1]) >= _CHARS_AT_ONCE:
            batches.append([])
        batches[-1].append(shard)
    return batches

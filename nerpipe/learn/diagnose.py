"""The diagnose stage: run models over some texts, analyse what they find, and publish that."""

import logging
import re
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nerpipe.diagnosis.analyses import Analysis, Row
from nerpipe.diagnosis.findings import findings, trust
from nerpipe.diagnosis.general_language import GeneralLanguage
from nerpipe.diagnosis.plots import plot_diagnosis
from nerpipe.errors import NerpipeError
from nerpipe.examples.reading import read_examples
from nerpipe.files.atomic import delete, replacing
from nerpipe.labelling.taggers import Tagger, best_tagger, load_tagger
from nerpipe.learn.texts import corpus_texts
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.publish.stage import publish
from nerpipe.scoring.evaluate import predict
from nerpipe.scoring.term_lists import Found, score_terms
from nerpipe.storage.config import check_corpus_name
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
MOST_WORDS = 100_000


def diagnose(
    workspace: Workspace,
    *,
    data: list[str],
    corpus: str | None = None,
    model: str | None = None,
    compare: str | None = None,
    name: str | None = None,
    counts: str | None = None,
    max_words: int = MOST_WORDS,
    device: str = "auto",
    stanza_dir: str | None = None,
) -> tuple[dict[str, list[Row]], Path]:
    """Run a diagnosis, and return each table's rows and the folder of the tables and plots."""
    if bool(data) == bool(corpus):
        raise NerpipeError("Give either annotated DATA or --corpus NAME.")
    name = check_corpus_name(name or corpus or _name_for(data[0]), "diagnosis")
    config = workspace.corpora()[workspace.known_corpus(corpus).name] if corpus else None
    folders = [
        find_model(model or (config.model if config else None)),
        *map(find_model, [compare] if compare else []),
    ]
    language = config.language if config else folders[0].language or "en"
    general = GeneralLanguage(language, counts)
    texts = corpus_texts(workspace, corpus, max_words or None) if corpus else read_examples(data)
    examples = list(texts)
    models = [load_model(folder, device, titles=workspace.title_keys) for folder in folders]
    found: list[Found] = [list(predict(loaded, examples)) for loaded in models]
    analysis = Analysis(
        examples=examples,
        language=language,
        found=found[0],
        found_by_other=found[1] if compare else None,
        vocabulary=models[0].vocabulary,
        general=general,
        tagger=_tagger(language, stanza_dir),
    )
    reasons, now = list(findings(analysis, models[0])), datetime.now(UTC).replace(tzinfo=None)
    run = {
        "corpus": corpus,
        "model": folders[0].id,
        "other_model": folders[1].id if compare else None,
        "has_gold": analysis.gold is not None,
        "n_texts": len(examples),
        "n_words": sum(len(example.text.split()) for example in examples),
        "frequencies": general.source,
        "trust": trust(reasons),
        "made_at": now,
    }
    tables = {
        "runs": [run],
        "findings": [asdict(reason) for reason in reasons],
        "terms": analysis.terms,
        "term_sets": list(analysis.term_sets()),
        "patterns": analysis.patterns(),
        "curve": list(analysis.curve()),
        "scores": [
            {"model": folder.id, "scoring": scoring}
            | {"n_gold": tally.gold, "n_predicted": tally.found, "n_right": tally.right}
            | {"precision": tally.precision, "recall": tally.recall, "f1": tally.f1}
            for folder, spans in zip(folders, found, strict=True)
            if analysis.gold
            for scoring, tally in score_terms(examples, spans).items()
        ],
        "comparison": list(analysis.comparison()),
    }
    return tables, _store(workspace, workspace.diagnoses / name / f"{now:%Y%m%d-%H%M%S-%f}", tables)


def _store(workspace: Workspace, folder: Path, tables: dict[str, list[Row]]) -> Path:
    with workspace.publishing(), workspace.editing_corpora():
        with replacing(folder) as partial:
            partial.mkdir()
            for table, rows in tables.items():
                if named := [{"name": folder.parent.name} | row for row in rows]:
                    pq.write_table(pa.Table.from_pylist(named), partial / f"{table}.parquet")
            plot_diagnosis(tables, partial)
        for older in set(folder.parent.iterdir()) - {folder}:
            delete(older)
    publish(workspace)
    return folder


def _name_for(location: str) -> str:
    return "-".join(re.findall(r"\w+", location.rstrip("/").rpartition("/")[2]))[:64] or "data"


def _tagger(language: str, stanza_dir: str | None) -> Tagger | None:
    name = best_tagger(language, stanza_dir)
    if name == "bundled" and language != "en":
        log.warning("Patterns are left out: Stanza has no tagger for language %r here.", language)
        return None
    return load_tagger(name, language, stanza_dir)

"""What a workspace has stored, what is pending and what was rejected."""

from collections import Counter
from typing import Any

import msgspec

from nerpipe.errors import NerpipeError
from nerpipe.files.urls import is_web
from nerpipe.ingest.changes import find_changes
from nerpipe.publish.stage import is_published
from nerpipe.runs.layers import wanted_models
from nerpipe.storage.locks import is_held
from nerpipe.storage.manifest import Layers
from nerpipe.storage.workspace import Workspace


def corpus_status(workspace: Workspace, name: str) -> dict[str, Any]:
    corpus, config = workspace.known_corpus(name), workspace.corpora()[name]
    manifest, runs, running = corpus.manifest(), corpus.runs(), is_held(corpus.lock_file)
    changes = find_changes(config, manifest)
    problems = changes.unreachable + changes.rotated
    extraction = manifest.extractions.get(manifest.model or "")
    try:
        models = wanted_models(workspace, name, config)
        model, layers = models.concepts.id, models.layers
    except NerpipeError as error:
        model, layers = (
            manifest.model or config.model,
            extraction.layers if extraction else Layers(),
        )
        problems.append(str(error))
    extraction = manifest.extractions.get(model)
    covers = extraction.covers if extraction and extraction.layers == layers else None
    last_run = runs[-1] if runs else None
    if last_run and last_run.status == "running" and not running:
        last_run.status = "interrupted"
    problems += last_run.errors if last_run else []
    problems += [entry.damage for entry in manifest.files.values() if entry.damage]
    return {
        "corpus": name,
        "sources": list(config.sources),
        "excluded": config.excluded,
        "language": config.language,
        "model": model,
        "names_model": layers.names,
        "phrase_list": layers.phrases,
        "earlier_models": [known for known in manifest.extractions if known != model],
        "files": len(manifest.files),
        "documents": manifest.documents,
        "words": manifest.words,
        "shards": len(manifest.shard_names()),
        "records": {
            "kept": manifest.documents,
            "duplicate": manifest.duplicate,
            "superseded": manifest.superseded,
            "skipped": dict(sum((Counter(e.skipped) for e in manifest.files.values()), Counter())),
            "rejected": sum(entry.rejected for entry in manifest.files.values()),
        },
        "pending_files": [
            file for file in changes.candidates if not is_web(file) or file not in manifest.files
        ],
        "extracted": covers == manifest.catalogue,
        "published": is_published(workspace, corpus),
        "running": running,
        "last_run": msgspec.to_builtins(last_run),
        "problems": list(dict.fromkeys(problems)),
    }

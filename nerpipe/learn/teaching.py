"""Have a slow model label texts, and never the same text twice.

The spans that it finds are kept in the workspace under each text's hash. The texts are not kept.
"""

import json
import logging
from functools import partial
from pathlib import Path

from nerpipe.cluster import Job, Workers
from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Span
from nerpipe.extract.finders import ModelSource
from nerpipe.files.atomic import write_whole
from nerpipe.progress import progress_bar
from nerpipe.storage.manifest import new_name
from nerpipe.storage.store import ShardStore
from nerpipe.storage.workspace import Workspace
from nerpipe.text.forms import stable_hash
from nerpipe.text.texts import Texts, grouped_by_size

log = logging.getLogger(__name__)
# If the run is killed, one job's work is lost. That is a minute or so for a large model.
_CHARS_A_JOB = 60_000


def teach(
    workspace: Workspace, teacher: ModelSource, texts: list[str], *, language: str, workers: int
) -> list[list[Span]]:
    folder = workspace.path / "taught" / f"{teacher.folder.id}-{language}"
    known = _stored(folder)
    waiting = list(dict.fromkeys(text for text in texts if stable_hash(text) not in known))
    log.info(
        f"{teacher.folder.id} has {_n_words(waiting):,} of {_n_words(texts):,} words left to label."
    )
    jobs = (
        Job(teacher.folder.id, partial(_label, teacher, some, language), some)
        for some in grouped_by_size(waiting, len, _CHARS_A_JOB)
    )
    with (
        Workers(workers) as pool,
        progress_bar("Labelling", unit="words", total=_n_words(waiting)) as bar,
    ):
        for job, outcome in pool.run(jobs, store=ShardStore(str(folder)), few=2):
            if isinstance(outcome, Exception):
                raise NerpipeError(f"{job.name}: {outcome}. Run again; the labels so far are kept.")
            write_whole(folder / f"{new_name()}.json", json.dumps(outcome).encode())
            known |= outcome
            bar.update(_n_words(job.subject))
    return [known[stable_hash(text)] for text in texts]


def _label(teacher: ModelSource, strings: list[str], language: str) -> dict[int, list[Span]]:
    finder, texts = teacher.load(), Texts(strings, language)
    found = texts.mentions(finder.find(texts), finder.labels)
    return {
        stable_hash(text): [Span(m.start_char, m.end_char, m.label) for m in mentions]
        for text, mentions in zip(strings, found, strict=True)
    }


def _stored(folder: Path) -> dict[int, list[Span]]:
    return {
        int(text_hash): [Span(*span) for span in spans]
        for file in sorted(folder.glob("*.json"))
        for text_hash, spans in json.loads(file.read_bytes()).items()
    }


def _n_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)

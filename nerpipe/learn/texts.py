"""Read the texts of a corpus, or of files outside any corpus, as examples with no spans."""

import tempfile
from collections.abc import Iterator

from nerpipe.database.engine import open_engine
from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example
from nerpipe.runs.request import Request
from nerpipe.runs.run import start_run
from nerpipe.storage.workspace import Workspace


def corpus_texts(
    workspace: Workspace, name: str, most_words: int | None = None
) -> Iterator[Example]:
    """Yield a corpus's texts, or with `most_words` a sample that is the same every time."""
    corpus = workspace.known_corpus(name)
    with corpus.writing(), open_engine(corpus.scratch) as engine:
        manifest = corpus.manifest()
        if not manifest.documents:
            raise NerpipeError(f"The corpus {name!r} has no documents. Ingest some.")
        engine.view_documents(corpus, manifest)
        result = engine.run("document_texts", most_words=most_words)
        while rows := result.fetchmany(256):
            yield from (Example(text=text, spans=[], doc=doc) for doc, text in rows)


def source_texts(sources: list[str]) -> Iterator[Example]:
    """Yield the texts of any sources that `nerpipe ingest` can read."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        with start_run(workspace, "texts", Request(sources=sources), command="ingest") as run:
            run.ingest()
        if not run.manifest.documents:
            raise NerpipeError(f"{', '.join(sources)}: there is no text here. Give other files.")
        yield from corpus_texts(workspace, "texts")

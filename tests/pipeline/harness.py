"""Drive the command line on a scratch workspace, and read what it published."""

import contextlib
import io
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from nerpipe.cli.main import main

ROOT = Path(__file__).parent.parent.parent
MODEL = ROOT / "tests" / "stored" / "v1" / "tiny"
PATIENCE = 300  # Seconds. Only a hang should reach it.
NERPIPE = [sys.executable, "-m", "nerpipe"]
# What must equal a clean run's. `runs` tells the history, so it differs.
RESULTS = (
    *("documents", "mentions", "concepts", "concept_stats", "concept_type_stats"),
    *("concept_nesting", "corpus_overlap", "corpora", "aliases"),
)
ACCOUNTS = ("records", "rejects")
# What must equal a build from nothing of the same workspace.
EVERY_TABLE = (
    *(*RESULTS, *ACCOUNTS, "terms", "variants", "arrivals", "reviews", "edits"),
    *("entities", "entity_spellings", "boilerplate_passages", "document_arrivals"),
    *(f"other_models.{name}" for name in ("mentions", "concepts", "concept_stats", "variants")),
)


@dataclass
class Outcome:
    code: int
    out: str
    err: str


class Project:
    """A folder of sources, and a workspace."""

    def __init__(self, folder, workspace="workspace"):
        self.folder, self.workspace = folder, folder / workspace
        self.sources, self.database = folder / "sources", self.workspace / "nerpipe.duckdb"

    def other(self, workspace):
        """Another workspace beside the same sources."""
        return Project(self.folder, workspace)

    def copy(self, workspace):
        shutil.copytree(self.workspace, self.folder / workspace, symlinks=True)
        return self.other(workspace)

    def write(self, name, content):
        path = self.sources / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def arguments(self, *arguments):
        return [*map(str, arguments), "--workspace", str(self.workspace)]

    def attempt(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                main(self.arguments(*arguments))
            except SystemExit as stop:
                code = stop.code
        if isinstance(code, str):  # As the interpreter does.
            return Outcome(1, out.getvalue(), f"{err.getvalue()}{code}\n")
        return Outcome(code, out.getvalue(), err.getvalue())

    def do(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome

    def fail(self, *arguments):
        """The one error message of a command that must fail."""
        outcome = self.attempt(*arguments)
        before, _, message = f"\n{outcome.err}".partition("\nerror: ")
        assert outcome.code == 1 and message and "\nerror: " not in message, before
        return message

    def run(self, *arguments, corpus="news"):
        return self.do(*run_command(*arguments, corpus=corpus))

    def refresh(self, corpus="news"):
        """The record of a run with nothing but the remembered settings."""
        self.do("run", "--corpus", corpus, "--top", 0)
        return self.last_run(corpus)

    def status(self, corpus="news"):
        return json.loads(self.do("status", "--corpus", corpus, "--format", "json").out)[0]

    def last_run(self, corpus="news"):
        return self.status(corpus)["last_run"]

    def query(self, query):
        with duckdb.connect(self.database.resolve(), read_only=True) as connection:
            return connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.query(query)]

    def texts(self):
        return self.column("SELECT text FROM documents ORDER BY ALL")

    def tables(self, names=RESULTS + ACCOUNTS):
        with duckdb.connect(self.database.resolve(), read_only=True) as connection:
            return {n: connection.execute(f"FROM {n} ORDER BY ALL").fetchall() for n in names}

    def litter(self):
        """Temporary files, and shards or tables that no manifest names."""
        files = [*self.workspace.rglob("*.partial"), *self.workspace.glob("building")]
        for corpus in self.workspace.glob("corpora/*"):
            named = "".join(file.read_text() for file in corpus.glob("*.json"))
            stored = [*corpus.glob("shards/*/*"), *corpus.glob("tables/*"), *corpus.glob("scratch")]
            files += [file for file in stored if file.name not in named]
        return files


def run_command(*arguments, corpus="news"):
    """In one process, with the tiny model. Later options win."""
    return ["run", "--corpus", corpus, "--model", MODEL, "--workers", 1, "--top", 0, *arguments]


def changed_model(folder, **changes):
    shutil.copytree(MODEL, folder)
    description = json.loads((folder / "model.json").read_text()) | {"name": folder.name} | changes
    (folder / "model.json").write_text(json.dumps(description))
    return folder


def sorted_texts(*articles):
    return sorted(article["text"] for article in articles)

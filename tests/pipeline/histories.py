"""Random histories of one corpus, checked after each run against the rules in rules.py."""

import csv
import io
import shutil
import signal
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.pipeline.faults import forker
from tests.pipeline.harness import EVERY_TABLE, Project, run_command
from tests.pipeline.invented import json_lines
from tests.pipeline.rules import Expected, Row

# Few stories and two outlets, so that ids and texts meet often.
ROWS = st.builds(
    lambda story, version, outlet, day: Row(
        story, version, outlet, day, keyed_by=("id", "id", "url", "text")[story % 4]
    ),
    st.integers(0, 7),
    st.integers(0, 2),
    st.sampled_from(["coast", "hill"]),
    st.integers(1, 3),
)
NAMES = st.sampled_from(
    [
        "day9.csv",
        "day10.csv",
        "day2.jsonl",
        "late/day1.csv",
        "late/[a].jsonl",
        "1.txt",
        "late/1.txt",
    ]
)
PICKS = st.integers(0, 99)
ANCHOR = "anchor.txt"  # A corpus keeps one file, so that its folder is never empty.


class History(RuleBasedStateMachine):
    def __init__(self, forks, tally):
        super().__init__()
        self.forks, self.tally = forks, tally
        self.project = Project(Path(tempfile.mkdtemp()))
        self.files, self.expected, self.is_unchecked = {}, Expected(), False
        self.n_changes = 0

    def teardown(self):
        try:
            if self.is_unchecked:
                self.refresh()
            if self.project.database.exists():
                amended = self.project.tables(EVERY_TABLE)
                self.project.do("publish", "--rebuild")
                assert amended == self.project.tables(EVERY_TABLE)
            self.tally["histories, with those that Hypothesis cut short"] += bool(self.files)
        finally:
            shutil.rmtree(self.project.folder)

    @initialize(first=st.dictionaries(NAMES, st.lists(ROWS, min_size=1, max_size=4), max_size=3))
    def start(self, first):
        for name, rows in {ANCHOR: [Row(99, 0, "coast", 1, "text")], **first}.items():
            self._write(name, rows)
        self._run(self.project.sources, "--shard-chars", 400, "--text-column", "text")

    @rule(name=NAMES, rows=st.lists(ROWS, min_size=1, max_size=4))
    def add_or_overwrite(self, name, rows):
        self._write(name, rows)

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=PICKS, row=ROWS)
    def append(self, pick, row):
        name = self._file(pick)
        self._write(name, [*self.files[name], row])

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=PICKS, at=PICKS)
    def edit(self, pick, at):
        name = self._file(pick)
        rows = list(self.files[name])
        at %= len(rows)
        rows[at] = replace(rows[at], version=rows[at].version + 1)
        self._write(name, rows)

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=PICKS, number=st.integers(1, 12))
    def rename(self, pick, number):
        name = self._file(pick)
        rows = self.files[name]
        self._delete(name)
        self._write(f"old{number}{Path(name).suffix}", rows)

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=PICKS)
    def rotate(self, pick):
        self._delete(self._file(pick))

    @precondition(lambda self: len(self.expected.records) > 1)
    @rule(pick=PICKS, killed_at=st.none() | st.integers(0, 30))
    def remove(self, pick, killed_at):
        names = sorted(self.expected.records.keys() - {ANCHOR})
        name = names[pick % len(names)]
        command = ["remove", self.project.sources / name, "--corpus", "news"]
        if killed_at is None:
            self.project.do(*command)
        elif self._is_killed(command, killed_at):
            # If the killed one had got far enough, this one finds no such file.
            again = self.project.attempt(*command)
            assert again.code == 0 or "no such source or file" in again.err, again.err
        self.expected.remove(name, is_present=name in self.files)
        self.tally["removals"] += 1
        assert self.project.texts() == self.expected.documents()

    @precondition(lambda self: self.expected.excluded & self.files.keys())
    @rule(pick=PICKS)
    def add_again(self, pick):
        names = sorted(self.expected.excluded & self.files.keys())
        name = names[pick % len(names)]
        self.expected.excluded.remove(name)
        self.tally["files added again"] += 1
        self._run(self.project.sources / name, "--text-column", self.expected.column)

    @precondition(lambda self: self.is_unchecked and self.n_changes < 2)
    @rule()
    def change_option(self):
        self.expected.column = "body" if self.expected.column == "text" else "text"
        self.n_changes += 1
        self.tally["changes of option"] += 1
        self._run("--text-column", self.expected.column)

    @precondition(lambda self: self.is_unchecked)
    @rule()
    def refresh(self):
        self._run()

    @precondition(lambda self: self.expected.pending(self.files))
    @rule(at=st.integers(0, 45))
    def kill_a_refresh(self, at):
        before = self.project.texts()
        self._is_killed(run_command(), at)
        if not self.project.status()["pending_files"]:
            self.expected.refresh(self.files)
        assert self.project.texts() in (before, self.expected.documents())

    def _is_killed(self, command, at):
        outcome = self.forks.attempt(self.project, command, "kill_before_change", at)
        assert outcome.code in (0, -signal.SIGKILL), outcome.err
        self.tally["kills"] += outcome.code != 0
        self.is_unchecked = True
        return outcome.code != 0

    def _run(self, *arguments):
        project = self.project
        before = project.status()["documents"] if project.database.exists() else 0
        project.run(*arguments)
        n_read, documents = self.expected.refresh(self.files), self.expected.documents()
        assert project.texts() == documents
        run = project.last_run()
        assert run["records_read"] == run["kept"] + run["duplicate"] + run["superseded"] == n_read
        assert before + run["kept"] - run["replaced"] + run["restored"] == len(documents)
        self._check_tables(len(documents))
        self.is_unchecked = False
        self.tally["runs"] += 1

    def _check_tables(self, n_documents):
        [counts] = self.project.query("""
            SELECT
                (SELECT count(*) FROM records WHERE status = 'kept'),
                (SELECT count(DISTINCT doc_id) FROM documents),
                (SELECT count(*) FROM mentions) - (SELECT coalesce(sum(freq), 0) FROM concept_stats),
                (SELECT count(*) FROM mentions LEFT JOIN documents USING (corpus, doc_id)
                 WHERE surface IS DISTINCT FROM substr(text, start_char + 1, end_char - start_char))
        """)
        assert counts == (n_documents, n_documents, 0, 0)
        assert self.project.litter() == []

    def _file(self, pick):
        names = sorted(self.files.keys() - {ANCHOR})
        return names[pick % len(names)]

    def _delete(self, name):
        (self.project.sources / name).unlink()
        del self.files[name]
        self.is_unchecked = True

    def _write(self, name, rows):
        """A file holds one version of each story, as an export does."""
        rows = tuple({row.story: row for row in rows}.values())
        cells = [row.cells() for row in rows]
        if name.endswith(".txt"):
            rows, content = (replace(rows[-1], day=1),), cells[-1]["text"]
        elif name.endswith(".jsonl"):
            content = json_lines(cells)
        else:
            table = io.StringIO()
            csv.writer(table).writerows([cells[0].keys(), *(row.values() for row in cells)])
            content = table.getvalue()
        self.project.write(name, content)
        self.files[name], self.is_unchecked = rows, True


def check_histories(count, *, steps, random_seed, tally, shrink=False):
    """`tally` is a Counter of what happened."""
    chosen = settings(
        max_examples=count,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, *[Phase.shrink] * shrink],
    )
    with forker() as forks:
        run_state_machine_as_test(seed(random_seed)(lambda: History(forks, tally)), settings=chosen)

"""The published statistics against a plain count of what `nerpipe.load` finds."""

import math
import random
from collections import Counter, defaultdict
from datetime import date
from functools import cache
from itertools import combinations
from statistics import mean
from typing import NamedTuple

import pytest
import wordfreq

import nerpipe
from nerpipe.text.forms import normal_form
from tests.pipeline.harness import MODEL, Project
from tests.pipeline.invented import articles, json_lines


class Span(NamedTuple):
    doc: str
    day: date | None
    start: int
    end: int
    surface: str
    labels: tuple[str, ...]

    @property
    def concept(self):
        return normal_form(self.surface)

    def holds(self, other):
        inside = self.start <= other.start and other.end <= self.end
        return self.doc == other.doc and self != other and inside


class Count:
    def __init__(self, rows):
        self.words = sum(len(row["text"].split()) for row in rows)
        self.spans = []
        found = nerpipe.load(MODEL).extract(row["text"] for row in rows)
        for row, mentions in zip(rows, found, strict=True):
            labels = defaultdict(tuple)
            for m in mentions:
                labels[m.start_char, m.end_char, m.surface] += (m.label,)
            day = date.fromisoformat(row["date"]) if row["date"] else None
            self.spans += [Span(row["id"], day, *place, labels[place]) for place in labels]
        self.pairs = [(a, b) for a in self.spans for b in self.spans if a.holds(b)]
        self.held = {inner for _, inner in self.pairs}
        self.freq = Counter(span.concept for span in self.spans)

    def level(self, span):
        return 1 + max(
            (self.level(inner) for outer, inner in self.pairs if outer == span), default=0
        )

    def counts(self, concept, label=None):
        spans = [s for s in self.spans if s.concept == concept and label in (None, *s.labels)]
        days = [span.day for span in spans if span.day]
        documents, standalone = {span.doc for span in spans}, set(spans) - self.held
        first, last = min(days, default=None), max(days, default=None)
        return len(spans), len(documents), len(standalone), first, last


@pytest.fixture(scope="module", params=range(2), ids="seed {}".format)
def published(request, tmp_path_factory):
    """A project of three corpora, and the plain count of each."""
    rng, project = random.Random(request.param), Project(tmp_path_factory.mktemp("statistics"))
    counts = {}
    for corpus, size in {"a": 30, "b": 3, "c": 1}.items():
        rows = articles(size, seed=rng.randrange(10**6))
        for row in rng.sample(rows, size // 3):
            row["date"] = ""
        # A copy and an outdated version, which no count may include.
        left_out = [rows[0] | {"id": "zz-copy", "date": ""}]
        rows[-1]["date"] = "2024-06-01"
        outdated = rows[-1] | {"date": "2001-01-01", "text": "The invented Red Cross left."}
        project.write(f"{corpus}/1.jsonl", json_lines(rows + left_out))
        project.write(f"{corpus}/2.jsonl", json_lines([outdated]))
        project.run(
            project.sources / corpus, "--shard-chars", rng.randint(900, 3000), corpus=corpus
        )
        counts[corpus] = Count(rows)
    return project, counts


def by_key(project, query, n_keys):
    rows = project.query(query)
    table = {row[:n_keys]: row[n_keys:] for row in rows}
    assert len(table) == len(rows)
    return table


def test_the_data_has_the_hard_cases(published):
    count = published[1]["a"]
    assert max(map(count.level, count.spans)) == 3
    assert any(len(outer.labels) == 2 for outer, _ in count.pairs)
    assert any("\u00a0" in span.surface for span in count.spans)


def test_mentions_with_their_levels(published):
    project, counts = published
    assert by_key(
        project,
        "SELECT corpus, source_id, start_char, end_char, label, surface, concept, m.n_words, level,"
        " is_outermost FROM mentions m JOIN documents USING (corpus, doc_id)"
        " JOIN concepts USING (concept_id)",
        5,
    ) == {
        (corpus, s.doc, s.start, s.end, label): (
            *(s.surface, s.concept, len(s.surface.split())),
            *(count.level(s), s not in count.held),
        )
        for corpus, count in counts.items()
        for s in count.spans
        for label in s.labels
    }


def test_offsets_are_code_points_and_lie_inside_one_sentence(published):
    assert published[0].query(
        "SELECT bool_and(substr(text, start_char + 1, end_char - start_char) = surface),"
        " bool_and(sentence_start <= start_char AND end_char <= sentence_end),"
        " bool_and(substr(text, sentence_end, 1) = '.'),"
        " bool_or(contains(left(text, start_char), '😀'))"
        " FROM mentions JOIN documents USING (corpus, doc_id)"
    ) == [(True, True, True, True)]


COUNTS = "freq, doc_freq, standalone_freq, first_seen, last_seen"


def test_a_span_with_two_labels_counts_once_by_concept(published):
    project, counts = published
    assert by_key(project, f"SELECT corpus, concept, {COUNTS} FROM concept_stats", 2) == {
        (corpus, concept): count.counts(concept)
        for corpus, count in counts.items()
        for concept in count.freq
    }


def test_it_counts_under_each_label_by_type(published):
    project, counts = published
    query = f"SELECT corpus, concept, label, {COUNTS} FROM concept_type_stats"
    assert by_key(project, query, 3) == {
        (corpus, span.concept, label): count.counts(span.concept, label)
        for corpus, count in counts.items()
        for span in count.spans
        for label in span.labels
    }


def test_nesting(published):
    project, counts = published
    pairs = Counter(
        (corpus, outer.concept, inner.concept)
        for corpus, count in counts.items()
        for outer, inner in count.pairs
    )
    assert by_key(
        project,
        "SELECT corpus, o.concept, i.concept, freq FROM concept_nesting"
        " JOIN concepts o ON o.concept_id = outer_id JOIN concepts i ON i.concept_id = inner_id",
        3,
    ) == {pair: (freq,) for pair, freq in pairs.items()}


@cache
def zipf(concept):
    return wordfreq.zipf_frequency(concept, "en")


def test_c_value_and_keyness(published):
    project, counts = published
    found = by_key(project, "SELECT corpus, concept, c_value, keyness FROM concept_stats", 2)
    for corpus, count in counts.items():
        for concept, freq in count.freq.items():
            holders = {outer.concept for outer, inner in count.pairs if inner.concept == concept}
            nested = mean(count.freq[holder] for holder in holders) if holders else 0
            c_value = math.log2(len(concept.split()) + 1) * (freq - nested)
            keyness = math.log2(freq / count.words / (10 ** max(zipf(concept), 1) / 1e9))
            assert found[corpus, concept] == pytest.approx((c_value, keyness))


def test_concepts(published):
    project, counts = published
    spellings = defaultdict(Counter)
    for span in (span for count in counts.values() for span in count.spans):
        spellings[span.concept][" ".join(span.surface.split())] += 1
    query = "SELECT concept, language, display, n_words, zipf FROM concepts"
    assert by_key(project, query, 1) == {
        (concept,): ("en", max(sorted(seen), key=seen.get), len(concept.split()), zipf(concept))
        for concept, seen in spellings.items()
    }


def test_overlap(published):
    project, counts = published
    found = by_key(project, "FROM corpus_overlap", 2)
    assert set(found) == set(combinations(counts, 2))
    for names, overlap in found.items():
        a, b = (counts[name].freq for name in names)
        shared = a.keys() & b.keys()
        covered = [sum(freq[concept] for concept in shared) / freq.total() for freq in (a, b)]
        assert overlap == pytest.approx((len(shared), len(shared) / len(a | b), *covered))

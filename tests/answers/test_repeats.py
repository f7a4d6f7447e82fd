"""Repeated text, and the questions that read texts."""

import random
from datetime import date

import duckdb
import numpy as np
import pytest

from nerpipe.repeats.fingerprints import PASSAGE_WORDS, WINDOW, Sentences, passage_prints
from nerpipe.repeats.words import Words
from tests.answers.county import article, filler, refresh
from tests.pipeline.harness import EVERY_TABLE


def flags(county, surface, titles):
    return set(
        county.column(
            "SELECT is_boilerplate FROM mentions JOIN documents USING (corpus, doc_id) "
            f"WHERE surface = '{surface}' AND title LIKE '{titles}%'"
        )
    )


def test_a_passage_inside_a_sentence_is_furniture_and_the_rest_of_it_is_not(county):
    assert flags(county, "quiz", "plug") == flags(county, "Ada Quill", "plug") == {True}
    assert flags(county, "budget", "plug") == flags(county, "dredger", "plug") == {False}
    assert county.column("SELECT sum(freq) FROM timeline('news', 'quiz')") == [0]
    assert county.column("SELECT sum(freq) FROM timeline('news', 'quiz', boilerplate := true)") == [
        5
    ]
    assert county.query("FROM concordance('news', 'ten more stories')") == []


def test_a_much_quoted_sentence_counts(county):
    assert flags(county, "flood barrier", "quote") == {False}


def test_near_copies_are_one_story_and_no_furniture(county):
    stories = county.query(
        "SELECT list(title ORDER BY title) FROM documents GROUP BY story_id HAVING count(*) > 1"
    )
    assert stories == [([f"wire{number}" for number in range(5)],)]
    assert flags(county, "Harbour Trust", "wire") == {False}
    leading = (
        "SELECT doc_freq, story_freq FROM leading_entities('news') WHERE name = 'Harbour Trust'"
    )
    assert county.query(leading) == [(6, 2)]


def test_stories_and_furniture_follow_a_refresh(own_county):
    first = article(
        "first", f"The Harbour Trust has a flood. {filler(20, 8)}", "2031-01-01", "Agency"
    )
    plugs = [article(f"plug{n}", f"{filler(n)} So ends {n}.") for n in range(3)]
    refresh(own_county, first, *plugs, name="first.jsonl")
    assert own_county.column(
        "SELECT count(*) FROM documents WHERE story_id = (SELECT doc_id FROM documents WHERE title = 'first')"
    ) == [6]
    amended = own_county.tables(EVERY_TABLE)
    own_county.do("publish", "--rebuild")
    assert own_county.tables(EVERY_TABLE) == amended


@pytest.mark.parametrize("seed", range(20))
def test_a_shared_run_is_covered_wherever_it_stands(seed):
    rng = random.Random(seed)

    def words(count):
        return [f"{rng.choice('aé字𝒳')}{rng.randrange(10**6)}" for _ in range(count)]

    run = words(PASSAGE_WORDS + WINDOW - 1 + rng.randrange(20))
    texts = [
        rng.choice(" \n\xa0").join(words(rng.randrange(9)) + run + words(rng.randrange(9)))
        for _ in range(2)
    ]
    whole = Sentences(np.arange(2), np.zeros(2, int), np.array([*map(len, texts)]))
    prints = passage_prints(Words(texts), whole)
    shared = np.intersect1d(*(prints.fingerprint[prints.sentence == number] for number in (0, 1)))
    for number, text in enumerate(texts):
        own = (prints.sentence == number) & np.isin(prints.fingerprint, shared)
        covered = text[prints.start[own].min() : prints.end[own].max()].split()
        assert set(run) <= set(covered) <= set(text.split())


def test_any_words_are_found_in_any_case_and_spacing(county):
    lines = county.query(
        "SELECT title, mention, after FROM concordance('news', 'Kick the CAN', width := 4) ORDER BY ALL"
    )
    assert lines == [("act", "kick the can", ", bu"), ("care", "kick the can", " aga")]
    assert county.column("SELECT mention FROM concordance('news', 'don’t kick')") == ["don't kick"]
    assert county.column("SELECT count(*) FROM concordance('news', 'Quill', words := true)") == [15]
    for hostile in (".*", "((", "\\", ""):
        with pytest.raises(duckdb.Error, match="has no words"):
            county.query(f"FROM concordance('news', '{hostile}')")


def test_search_needs_every_word(county):
    assert county.column("SELECT title FROM search('news', 'ARDEN \"kick the can\"')") == ["act"]
    assert county.query("FROM search('news', 'tidecare', outlet := 'coast post')") == []
    assert county.column("SELECT n_found FROM search('news', 'quill', top := 1)") == [7]
    with pytest.raises(duckdb.Error, match="Did you mean: Tidecare"):
        county.query("FROM search('news', 'tidecar')")


def test_a_timeline_shows_empty_periods(county):
    rows = county.query(
        "SELECT period, doc_freq, n_documents, share FROM timeline('news', 'Tom Quill', "
        "outlet := 'Arden Herald', since := '2031-04-01')"
    )
    assert rows == [(date(2031, 4, 1), 0, 0, None), (date(2031, 5, 1), 1, 1, 1.0)]


def test_outlets_and_periods_are_compared(county):
    assert "flood barrier" in county.column(
        "SELECT term FROM compare_outlets('news', 'Coast Post')"
    )
    march = (
        "SELECT term FROM compare_periods('news', '2031-03-01', '2031-03-31', '2031-04-01', "
        "'2031-04-30', type := 'person')"
    )
    assert set(county.column(march)[:2]) == {"Ada Quill", "Nia Yarrow"}
    with pytest.raises(duckdb.Error, match="Did you mean: Coast Post"):
        county.query("FROM leading_entities('news', outlet := 'Cost Post')")
    with pytest.raises(duckdb.Error, match='no type "people"'):
        county.query("FROM leading_entities('news', type := 'people')")


def test_the_outlet_is_the_column_or_else_the_host(county, town):
    assert "Coast Post" in county.column("SELECT outlet FROM documents")
    assert set(town.column("SELECT outlet FROM documents")) == {"news.example", None}


def test_after_a_first_run_only_the_latest_days_are_new(county):
    assert set(county.column("SELECT term FROM new_terms('news')")) == {"Tom Quill", "Port Elva"}

import json
import re
import subprocess
import sys
from datetime import date

import duckdb
import pytest

from tests.answers.town import json_lines, word_list
from tests.pipeline.harness import ROOT


def reasons(town, phrase):
    return dict(town.query(f"SELECT spelling, reason FROM term_variants('news', '{phrase}')"))


def test_spellings_are_joined_and_say_why(town):
    assert reasons(town, "HF") == {
        "heart failure": None,
        "Heart failure": "case",
        "heart-failure": "punctuation",
        "heart failures": "inflection",
        "HF": "acronym",
    }
    assert reasons(town, "council")["council's"] == "possessive"
    assert reasons(town, "ferry")["ferries"] == "inflection"
    assert reasons(town, "lorry") == {"truck": None, "lorry": "redirect"}
    [evidence] = town.column("SELECT evidence FROM variants WHERE spelling = 'HF'")
    assert evidence == '"heart failure (HF)" in 1 document'


@pytest.mark.parametrize(("one", "other"), [("US", "us"), ("AIDS", "aids"), ("Windows", "window")])
def test_lookalikes_stay_apart(town, one, other):
    assert one in reasons(town, one)
    assert not set(reasons(town, one)) & set(reasons(town, other))


def test_groups_hold_every_mention_once(town):
    totals = "SELECT corpus, sum(freq) FROM {} GROUP BY ALL ORDER BY ALL"
    mentions = town.query("SELECT corpus, count(*) FROM mentions GROUP BY ALL ORDER BY ALL")
    assert town.query(totals.format("terms")) == town.query(totals.format("variants")) == mentions


def test_rising_allows_for_volume_and_ignores_furniture(town):
    # "council" is in three times as many documents in April, but so is everything.
    rising = town.column("SELECT term FROM rising('news', '2031-04-01', '2031-04-30')")
    assert set(rising[:2]) == {"flood", "sandbag"}
    assert not {"newsletter", "April"} & set(rising)
    assert town.query("SELECT status, rank FROM terms WHERE term = 'newsletter'") == [
        ("boilerplate", None)
    ]


def test_timeline(town):
    assert town.query("SELECT period, doc_freq, n_documents FROM timeline('news', 'flood')") == [
        *((date(2031, month, 1), 0, 10) for month in (1, 2, 3)),
        (date(2031, 4, 1), 20, 30),
    ]


def test_contexts(town):
    lines = town.query("SELECT before, mention, after FROM concordance('news', 'café', width := 5)")
    assert lines == [("in a ", "café", ".")]
    examples = town.query("SELECT sentence, doc_id FROM examples('news', 'flood', top := 3)")
    assert len({doc for _, doc in examples}) == 3
    assert all(re.fullmatch(r"The flood took sandbag \d+ away\.", text) for text, _ in examples)


def test_nesting_reaches_any_depth(town):
    longer = town.query("SELECT term, freq FROM longer_terms('news', 'ferry')")
    assert longer == [("harbour ferry", 31), ("night harbour ferry", 1)]
    nested = town.column("SELECT term FROM nested_terms('news', 'night harbour ferry')")
    assert nested == ["harbour ferry", "ferry", "harbour"]


def test_association_and_comparisons(town):
    assert town.column("SELECT term FROM related_terms('news', 'flood')") == ["sandbag"]
    assert town.column("SELECT term FROM shared_terms('news', 'energy')") == ["council"]
    assert (
        town.column("SELECT lower(term) FROM distinctive_terms('energy', 'news')")[0] == "turbine"
    )
    untitled = town.column("SELECT term FROM untitled_terms('news')")
    assert untitled == ["harbour ferry", "night harbour ferry"]


def test_new_terms_are_those_of_the_latest_refresh(own_town):
    later = own_town.write("later.jsonl", json_lines([{"text": "Floods stopped a turbine."}]))
    with word_list("floods|turbine"):
        own_town.run(later)
        own_town.refresh()  # An idle refresh doesn't empty the list.
    assert own_town.column("SELECT term FROM new_terms('news')") == ["turbine"]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("timeline('nwes', 'flood')", 'no corpus "nwes". Did you mean: news'),
        ("examples('news', 'harbor ferry')", "Did you mean: harbour ferry"),
        ("related_terms('news', 'zzz')", 'no concept "zzz"'),
        ("concordance('news', 'flod')", "Did you mean: flood"),
        ("longer_terms('news', 'fery')", "Did you mean: ferry"),
        ("shared_terms('news', 'enrgy')", "Did you mean: energy"),
        ("rising('news', '1999-01-01', '1999-02-01')", "run from 2031-01-01 to 2031-04-30"),
    ],
)
def test_an_unknown_name_gets_the_nearest(town, question, message):
    with pytest.raises(duckdb.Error, match=message):
        town.query(f"FROM {question}")


@pytest.mark.parametrize(("page", "project"), [("cookbook", "town"), ("entities", "county")])
def test_the_manual_s_queries_run_in_this_client_and_an_old_one(request, page, project):
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    town = request.getfixturevalue(project)
    counts = [len(town.query(query)) for query in queries]
    assert len(counts) > 5 and all(counts)
    old = ROOT / ".venv" / "duckdb-1"
    if not old.is_dir():
        pytest.skip("scripts/setup dev installs DuckDB 1.1")
    program = (
        "import json, sys; sys.path.insert(0, sys.argv[1]); import duckdb;"
        "assert duckdb.__version__ == '1.1.3'; db = duckdb.connect(sys.argv[2], read_only=True);"
        "print([len(db.execute(query).fetchall()) for query in json.load(sys.stdin)])"
    )
    command = [sys.executable, "-c", program, old, town.database.resolve()]
    done = subprocess.run(command, input=json.dumps(queries), capture_output=True, text=True)
    assert done.stdout.strip() == str(counts), done.stderr


def test_a_gallery_s_captions_are_furniture(own_town):
    def gallery(day):
        captions = [f"Photo ticket {n} of 12: the tram at stop {day}{n}." for n in range(1, 13)]
        return {"date": f"2031-05-{day:02}", "text": " ".join([*captions, f"Flood {day} rose."])}

    with word_list():
        source = own_town.write("galleries.jsonl", json_lines(map(gallery, range(1, 15, 3))))
        own_town.run(source, corpus="galleries")
    statuses = own_town.query("SELECT lower(term), status FROM terms WHERE corpus = 'galleries'")
    assert dict(statuses) == {"ticket": "boilerplate", "tram": "boilerplate", "flood": "candidate"}

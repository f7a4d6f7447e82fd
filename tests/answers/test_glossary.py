import csv
import json

import openpyxl
import pytest
from lxml import etree

from tests.answers.town import word_list
from tests.pipeline.harness import changed_model


def export(project, file, *options):
    project.do("terms", "--corpus", "news", "--out", file, *options)
    return file


def csv_rows(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return {row["term"]: row for row in csv.DictReader(stream)}


def statuses(project):
    return dict(project.query("SELECT term, status FROM terms WHERE corpus = 'news'"))


def test_an_entry_is_whole_in_csv_and_json(town, tmp_path):
    row = csv_rows(export(town, tmp_path / "g.csv"))["heart failure"]
    assert (row["freq"], row["doc_freq"]) == ("6", "3")
    assert "HF" in row["variants"].split(" | ")
    assert "heart" in row["example"].lower() and row["url"].startswith("https://news.example/")
    assert row["wikipedia"] == "https://en.wikipedia.org/wiki/Heart_failure"
    entries = list(map(json.loads, export(town, tmp_path / "g.jsonl").read_bytes().splitlines()))
    assert [entry["rank"] for entry in entries] == list(range(1, len(entries) + 1))
    assert "newsletter" not in {entry["term"] for entry in entries}


def test_text_is_never_a_formula(town, tmp_path):
    rows = csv_rows(export(town, tmp_path / "g.csv"))
    assert rows["tram"]["example"].startswith("'=HYPERLINK") and "'=cmd" in rows
    sheet = openpyxl.load_workbook(export(town, tmp_path / "g.xlsx")).worksheets[0]
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert any(str(cell.value).startswith("=HYPERLINK") for cell in cells)
    assert all(cell.data_type != "f" for cell in cells)


def test_tbx_keeps_markup_as_text(town, tmp_path):
    tree = etree.parse(export(town, tmp_path / "g.tbx"))
    assert {"a<b", "HF", "café"} <= {term.text for term in tree.iter("{*}term")}
    assert any("</script><img" in context.text for context in tree.iter("{*}descrip"))


def test_tbx_is_valid(town, tmp_path, public_data):
    schema = etree.RelaxNG(file=str(public_data / "tbx" / "TBXcoreStructV03.rng"))
    schema.assertValid(etree.parse(export(town, tmp_path / "all.tbx", "--all")))
    schema.assertValid(etree.parse(export(town, tmp_path / "empty.tbx", "--accepted")))


def test_decisions_survive_a_refresh_and_another_model(own_town, tmp_path):
    book = openpyxl.load_workbook(export(own_town, tmp_path / "g.xlsx"))
    decisions = {"heart failure": "accepted", "budget": "No", "=cmd": "rejected"}
    for _, term, decision, *_ in book.worksheets[0].iter_rows(min_row=2):
        decision.value = decisions.get(term.value)
    book.save(tmp_path / "g.xlsx")
    (tmp_path / "stop.txt").write_text("# Not terms\nFerries\n")
    stop = ("--stop-list", tmp_path / "stop.txt")
    own_town.do("review", tmp_path / "g.xlsx", "--corpus", "news", *stop)
    expected = {"heart failure": "accepted", "budget": "rejected", "ferry": "stopped"}
    assert statuses(own_town).items() >= (expected | {"=cmd": "rejected"}).items()

    with word_list("heart failure|budget|ferry|ferries|flood"):
        own_town.run("--model", changed_model(tmp_path / "another"))
    assert statuses(own_town) == expected | {"flood": "candidate"}
    assert list(csv_rows(export(own_town, tmp_path / "a.csv", "--accepted"))) == ["heart failure"]
    assert set(csv_rows(export(own_town, tmp_path / "b.csv"))) == {"heart failure", "flood"}


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8-sig", ";"), ("utf-16", "\t")])
def test_a_sheet_as_spreadsheets_save_it(own_town, tmp_path, encoding, mark):
    lines = [["Term", "Decision", "Note"], ["café", "yes", "menu"], [], ["flood", "", ""]]
    (tmp_path / "r.csv").write_text("".join(mark.join(row) + "\r\n" for row in lines), encoding)
    own_town.do("review", tmp_path / "r.csv", "--corpus", "news")
    assert own_town.query("SELECT concept, decision, note FROM reviews") == [
        ("café", "accepted", "menu")
    ]


def test_a_faulty_review_stores_nothing(own_town, tmp_path):
    (tmp_path / "r.csv").write_text("term,decision\nflood,accepted\nbudget,perhaps\n")
    message = own_town.fail("review", tmp_path / "r.csv", "--corpus", "news")
    assert "r.csv" in message and "'perhaps' is no decision" in message
    assert own_town.query("FROM reviews") == []


def test_mistakes_are_explained(town, tmp_path):
    assert "news" in town.fail("terms", "--corpus", "nwes")
    assert ".tbx" in town.fail("terms", "--corpus", "news", "--out", tmp_path / "g.pdf")
    assert "harbour ferry" in town.do("terms", "--corpus", "news", "--top", 10).out


def test_an_edited_term_is_the_one_that_is_accepted(own_town, tmp_path):
    rows = ["harbour,accepted,en:harbour ferry", "ferries,accepted,en:ferry", "2-Sep,no,en:budget"]
    (tmp_path / "r.csv").write_text("\n".join(["term,decision,key", *rows]))
    own_town.do("review", tmp_path / "r.csv", "--corpus", "news")
    assert own_town.column("SELECT concept FROM reviews ORDER BY 1") == [
        "budget",
        "ferry",
        "harbour",
    ]

"""When two records are one document. All the news here is invented."""

import shutil

import pytest

from nerpipe.ingest import changes
from nerpipe.sources import reading
from nerpipe.sources.records import Record
from tests.pipeline.invented import json_lines

FERRY = "The ferry to Arden is late again, and the harbour board blames the spring tides."
CORRECTED = FERRY.replace("spring", "autumn")
PIER = "Engineers will shut the old pier for a month, to mend its rotten timbers."


def load(project, *arguments):
    said = project.do("ingest", *arguments, "--corpus", "news").err
    project.do("publish")
    return said


def documents(project):
    return dict(project.query("SELECT text, doc_id FROM documents"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"url": "https://north.example/a"}, {"url": "https://south.example/a", "text": CORRECTED}),
        ({"source": "North Star"}, {"source": "South Post", "text": CORRECTED}),
        ({"title": "Ferry late"}, {"title": "Pier shut"}),
        ({}, {}),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_two_outlets_with_one_id_both_stay_and_can_be_corrected(project, one, other, together):
    one, other = {"id": 5001, "text": FERRY} | one, {"id": 5001, "text": PIER} | other
    project.write("north.jsonl", json_lines([one]))
    if not together:
        load(project, project.sources)
    project.write("south.jsonl", json_lines([other]))
    load(project, project.sources)
    ids = documents(project)
    assert ids.keys() == {FERRY, other["text"]}

    longer = other["text"] + " More follows."
    project.write("south.jsonl", json_lines([other | {"text": longer}]))
    assert "1 superseded document" in load(project)
    assert documents(project) == {FERRY: ids[FERRY], longer: ids[other["text"]]}


@pytest.mark.parametrize(
    "names", [("2024-03-01/a", "2024-03-02/a"), ("day9", "day10"), ("2023/z", "2024/z")]
)
def test_the_later_path_wins_a_tie(project, names):
    for name in names:
        rows = ({"id": f"a{n}", "date": "2024-03-01", "text": f"{name} {n}"} for n in range(8))
        project.write(f"{name}.jsonl", json_lines(rows))
    load(project, project.sources)
    assert project.texts() == [f"{names[1]} {n}" for n in range(8)]


def test_a_named_key_joins_what_nothing_else_would(project):
    project.write("draft.csv", f'slug,title,text\n1,Ferry,"{FERRY}"\n')
    project.write("final.csv", f'slug,title,text\n1,Pier,"{PIER}"\n')
    load(project, project.sources, "--id-column", "slug")
    assert project.texts() == [PIER]


def test_an_overwritten_text_is_an_edit_or_a_new_document(project):
    for text in (FERRY, CORRECTED):
        load(project, project.write("1.txt", text))
    assert project.texts() == [CORRECTED]
    assert project.query(
        "SELECT count(DISTINCT doc_id), list(status ORDER BY status) FROM records"
    ) == [(1, ["kept", "superseded"])]
    assert project.column("SELECT replaced FROM runs ORDER BY run_id") == [0, 1]

    for text in (PIER, "Story 1 of day 1.", "Story 1 of day 2."):
        load(project, project.write("1.txt", text))
    assert project.texts() == sorted([CORRECTED, PIER, "Story 1 of day 1.", "Story 1 of day 2."])


@pytest.mark.parametrize("first", [40, 1000])
def test_a_key_outlasts_its_files_growth(project, first):
    def write(count, text):
        rows = [f"{first},{text}", *(f"{first + n},Story {n}." for n in range(1, count))]
        load(project, project.write("a.csv", "\n".join(["id,text", *rows])))

    write(10, "Wrong figure.")
    before = documents(project)
    write(first + 10, "Right figure.")
    before["Right figure."] = before.pop("Wrong figure.")
    assert before.items() <= documents(project).items()
    assert len(documents(project)) == first + 10


def test_a_row_keeps_its_doc_id_when_another_takes_its_id(project):
    load(project, project.write("a.jsonl", json_lines([{"id": "x", "text": FERRY}])))
    before = documents(project)
    project.write("a.jsonl", json_lines([{"id": "x", "text": FERRY}, {"id": "x", "text": PIER}]))
    load(project)
    assert before.items() < documents(project).items()


def test_another_column_replaces_the_rows_that_the_file_still_holds(project):
    def write(*numbers):
        return project.write(
            "a.jsonl", json_lines({"text": f"Teaser {n}", "long": f"Story {n}"} for n in numbers)
        )

    load(project, write(1, 2))
    write(2, 3)
    load(project, "--text-column", "long")
    assert project.texts() == ["Story 2", "Story 3", "Teaser 1"]


@pytest.mark.parametrize("appended", [[], [{"text": PIER}]])
def test_a_newer_reader_keeps_doc_ids(project, monkeypatch, appended):
    def read_file(location, options, read=reading.read_file):
        for item in read(location, options):
            if isinstance(item, Record):
                item.text = item.text.replace("spring", "autumn")
            yield item

    load(project, project.write("a.jsonl", json_lines([{"text": FERRY}])))
    doc_id = documents(project)[FERRY]
    monkeypatch.setattr(changes, "READER_VERSION", changes.READER_VERSION + 1)
    monkeypatch.setattr(reading, "read_file", read_file)
    project.write("a.jsonl", json_lines([{"text": FERRY}, *appended]))
    load(project)
    assert (documents(project)[CORRECTED], len(documents(project))) == (doc_id, 1 + len(appended))


def test_the_summary_and_sql_account_for_every_record(project):
    rows = [{"id": name, "date": "2024-03-01", "text": f"Story {name}"} for name in "ab"]
    load(project, file := project.write("1.jsonl", json_lines(rows)))
    shutil.copy(file, project.sources / "copy.jsonl")
    project.write("1.jsonl", json_lines([*rows, {"text": "New."}, {"text": ""}]) + "{broken\n")
    project.write("2.jsonl", json_lines([rows[0] | {"date": "2020-01-01", "text": "A draft."}]))

    said = load(project, project.sources)

    assert (
        "8 records from 3 file(s): 1 new, 2 unchanged, 1 superseded, 2 duplicate, 1 empty, 1 rej"
        in said
    )
    counts = "records_read, kept, unchanged, superseded, duplicate, empty, rejected"
    assert project.query(f"SELECT {counts} FROM runs WHERE run_id = 2") == [(8, 1, 2, 1, 4, 1, 1)]


def test_a_renamed_file_takes_its_document_along(project):
    load(project, project.write("draft.txt", FERRY).parent)
    (project.sources / "draft.txt").rename(project.sources / "final.txt")
    load(project)
    project.write("final.txt", CORRECTED)
    load(project)
    assert project.texts() == [CORRECTED]


@pytest.mark.parametrize(("later", "kept"), [(CORRECTED, [CORRECTED]), (PIER, [FERRY, PIER])])
def test_a_row_without_a_key_is_superseded_only_by_an_edit_with_its_title(project, later, kept):
    load(project, project.write("a.jsonl", json_lines([{"title": "News", "text": FERRY}])))
    project.write("a.jsonl", json_lines([{"title": "News", "text": later}]))
    load(project)
    assert project.texts() == sorted(kept)


def test_a_version_that_is_the_newest_again_is_counted(project):
    def version(name, text, day):
        return project.write(
            name, json_lines([{"url": "https://north.example/a", "text": text, "date": day}])
        )

    load(
        project,
        version("a.jsonl", FERRY, "2031-03-02"),
        version("b.jsonl", CORRECTED, "2031-03-03"),
    )
    version("b.jsonl", CORRECTED, "2031-03-01")
    assert "1 earlier version(s) are the newest again" in load(project)
    assert project.query("SELECT kept, replaced, restored FROM runs WHERE run_id = 2") == [
        (0, 1, 1)
    ]
    assert project.texts() == [FERRY]

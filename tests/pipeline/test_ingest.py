"""From files to documents: keys, accounts and bad input."""

import bz2
import gzip
import os
import random
import sys

import pyarrow.parquet as pq
import pytest

from nerpipe.sources import reading
from nerpipe.sources.wiki import multistream
from nerpipe.storage import schemas
from tests.pipeline import invented
from tests.pipeline.harness import run_command, sorted_texts
from tests.pipeline.invented import articles, json_lines, wiki_dump, wiki_page

OUTCOMES = "records_read, kept, duplicate, superseded, skipped, rejected"


def test_seven_documents_give_the_same_tables_over_any_number_of_shards(project):
    source = project.write("news.jsonl", json_lines(articles(7)))
    tables, shards = [], []
    for chars in (10**6, 450, 1):
        sharded = project.other(f"of-{chars}")
        sharded.run(source, "--shard-chars", chars)
        tables.append(sharded.tables())
        shards.append(len(list(sharded.workspace.glob("corpora/news/shards/mentions/*"))))
    assert shards == [1, 3, 7]
    assert tables[0] == tables[1] == tables[2]


def test_the_same_file_twice_changes_nothing(project):
    content = json_lines(articles(4))
    source = project.write("news.jsonl", content)
    project.run(source, source)
    once = project.tables()
    project.run(source)
    assert project.tables() == once
    project.run(project.write("copy.jsonl.gz", gzip.compress(content.encode())))
    assert project.tables() | {"records": None} == once | {"records": None}
    assert project.query(f"SELECT {OUTCOMES} FROM runs WHERE run_id = 3") == [(4, 0, 4, 0, 0, 0)]


def test_no_document_is_lost_to_an_id_or_a_url_that_names_none(project):
    files = {
        "padded.csv": "id,text\n007,Invented {}.\n7,Invented {}.\n",
        "counted-1.csv": "id,text\n1,Invented {}.\n2,Invented {}.\n",
        "counted-2.csv": "id,text\n1,Invented {}.\n2,Invented {}.\n",
        "repeated.csv": "id,text\nx,Invented {}.\nx,Invented {}.\n",
        "no-urls.csv": "url,text\n,Invented {}.\n,Invented {}.\n",
        "no-real-urls.csv": "url,text\nn/a,Invented {}.\n-,Invented {}.\n",
        "no-real-urls-2.csv": "url,text\nn/a,Invented {}.\n-,Invented {}.\n",
        "one-url.csv": "url,text\nhttp://a.example/,Invented {}.\nhttp://a.example/,Invented {}.\n",
    }
    for number, (name, content) in enumerate(files.items()):
        project.write(name, content.format(2 * number, 2 * number + 1))
    project.run(project.sources)
    assert project.texts() == sorted(f"Invented {number}." for number in range(2 * len(files)))
    assert project.query("SELECT count(DISTINCT doc_id) FROM documents") == [(2 * len(files),)]
    assert project.column("SELECT source_id FROM documents WHERE text = 'Invented 0.'") == ["007"]


def test_every_record_is_accounted_for(project):
    a, b, c = articles(3)
    outdated = a | {"date": "2020-01-01", "text": "An invented draft."}
    rows = [a, b, c, c | {"id": "copy"}, {"id": "blank", "text": ""}]
    first = project.write("1.jsonl", json_lines(rows) + '{broken\n{"text": "\\ud83d"}\n')
    project.write("2.jsonl", json_lines([outdated]))
    assert "FROM rejects" in project.run(project.sources).err
    assert project.texts() == sorted_texts(a, b, c)
    assert project.query(f"SELECT {OUTCOMES} FROM runs") == [(8, 3, 1, 1, 1, 2)]
    assert project.query("SELECT source, position FROM rejects ORDER BY ALL") == [
        (str(first), "line 6"),
        (str(first), "line 7"),
    ]
    assert project.query("FROM records ANTI JOIN documents USING (corpus, doc_id)") == []


def test_a_tie_between_versions_does_not_depend_on_the_order_of_reading(project):
    [story] = articles(1)
    files = [
        project.write(f"{n}/a.jsonl", json_lines([story | {"text": f"Wind {n}."}])) for n in "12"
    ]
    backwards = project.other("backwards")
    for one, other in zip(files, files[::-1], strict=True):
        project.run(one)
        backwards.run(other)
    assert len(project.texts()) == 1
    assert project.tables() == backwards.tables()


def test_a_shard_with_no_mentions_is_typed_and_is_not_extracted_again(project):
    project.run(project.write("news.jsonl", json_lines([{"text": "\u200b"}, {"text": "."}])))
    [shard] = project.workspace.glob("corpora/news/shards/mentions/*")
    assert pq.read_schema(shard).equals(schemas.MENTIONS)
    assert (len(project.texts()), project.query("FROM mentions")) == (2, [])
    project.run(project.write("more.jsonl", json_lines(articles(1))))
    assert project.last_run()["documents_extracted"] == 1


def test_a_corpus_of_empty_texts_is_published_empty(project):
    project.run(project.write("news.csv", "id,text\na,\nb, \n"))
    assert project.query(f"SELECT {OUTCOMES} FROM runs") == [(2, 0, 0, 0, 2, 0)]
    assert project.texts() == []


def test_a_model_for_another_language_gets_a_warning(project):
    outcome = project.run(project.write("a.txt", "Invented wind."), "--language", "fr-CA")
    assert "warning: The model" in outcome.err
    assert project.column("SELECT DISTINCT language FROM concepts") == ["fr"]


def test_a_redirect_is_a_title_and_an_alias_and_a_newer_dump_replaces_a_page(project):
    pages = [
        wiki_page(1, "Harbour", "The invented [[harbour]] has wind power."),
        wiki_page(2, "Wind power", "#REDIRECT [[Harbour]]"),
        wiki_page(3, "Talk:Harbour", "Invented talk.", namespace=1),
    ]
    project.run(project.write("old.xml", wiki_dump(pages)))
    assert project.query(f"SELECT {OUTCOMES} FROM runs") == [(3, 1, 0, 0, 2, 0)]
    assert project.query("FROM aliases") == [("Wind power", "Harbour")]
    titles = "SELECT wikipedia_title FROM concepts WHERE wikipedia_title NOT NULL ORDER BY 1"
    assert project.column(titles) == ["Harbour", "Wind power"]

    [doc_id] = project.column("SELECT doc_id FROM documents")
    renamed = wiki_page(1, "Port", "An invented grid.", time="2024-03-04T05:06:08Z")
    project.run(project.write("new.xml", wiki_dump([renamed])))
    assert project.query("SELECT doc_id, title FROM documents") == [(doc_id, "Port")]


@pytest.mark.parametrize("kind", ["jsonl.gz", "xml.bz2"])
def test_a_cut_archive_keeps_what_was_read_and_fails_until_it_is_whole(project, kind, monkeypatch):
    monkeypatch.setattr(multistream, "GROUP_BYTES", 2000)
    if kind == "jsonl.gz":
        whole = gzip.compress(json_lines(articles(30)).encode())
    else:
        pieces = [invented.WIKI_HEADER, *invented.wiki_pages(30), invented.WIKI_FOOTER]
        whole = b"".join(bz2.compress(piece.encode()) for piece in pieces)
    source = project.write(f"news.{kind}", whole[: len(whole) * 3 // 4])
    for _ in range(2):
        assert f"{source}: " in project.fail(*run_command(source, "--shard-chars", 3000))
        assert project.last_run()["status"] == "failed"
    assert project.column("SELECT status FROM runs") == ["failed"]
    assert 10 < (kept := len(project.texts())) < 30

    source.write_bytes(whole)
    assert project.refresh()["documents_extracted"] == 30 - kept
    clean = project.other("clean")
    clean.run(source)
    assert project.tables() == clean.tables()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.csv"], "missing.csv: there is no such file"),
        (["empty"], "empty: no files"),
        (["logo.png"], "logo.png"),
        ([], "no sources yet"),
        (["a.txt", "--corpus", "../up"], "can't name a corpus"),
        (["a.txt", "--model", "empty"], "not a model folder"),
        (["a.txt", "--language", "english!"], "no language code"),
        (["a.txt", "--encoding", "klingon"], "--encoding"),
        (["a.txt", "--device", "abacus"], "--device"),
        (["a.txt", "--shard-chars", "0"], "shard_chars"),
        (["a.txt", "--shards", "nosuch://place"], "nosuch://place"),
    ],
)
def test_a_bad_request_gets_one_message_and_leaves_no_trace(project, monkeypatch, arguments, words):
    project.write("a.txt", "Invented.")
    project.write("logo.png", b"")
    (project.sources / "empty").mkdir()
    monkeypatch.chdir(project.sources)
    assert words in project.fail(*run_command(*arguments))
    assert not project.workspace.exists()


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"id,prose\na,Invented wind.\n", ["--text-column", "prose"]),
        (b"text\nInvented caf\xe9.\n", ["--encoding", "cp1252"]),
        (b"date,text\n03/04/2024,Invented wind.\n", ["--date-order", "dmy"]),
    ],
)
def test_a_bad_file_fails_alone_and_its_remedy_works(project, content, remedy):
    project.write("good.jsonl", json_lines(articles(2)))
    bad = project.write("bad.csv", content)
    message = project.fail(*run_command(project.sources))
    assert str(bad) in message and remedy[0] in message
    assert len(project.texts()) == 2
    project.run(bad, *remedy)
    assert len(project.texts()) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_fails_alone(project):
    odd = project.write(os.fsdecode(b"caf\xe9.txt"), "Invented and odd.")
    project.write("plain.txt", "Invented and plain.")
    for source in (odd, project.sources):
        assert "Rename it" in project.fail(*run_command(source))
    assert project.texts() == ["Invented and plain."]


def test_a_file_that_trips_its_reader_fails_alone(project, monkeypatch):
    def read_file(location, options, read=reading.read_file):
        yield from read(location, options)
        if location.endswith("odd.txt"):
            raise RecursionError("too deep")

    monkeypatch.setattr(reading, "read_file", read_file)
    project.write("odd.txt", "Invented and odd.")
    project.write("plain.txt", "Invented and plain.")
    assert "odd.txt: reading it failed" in project.fail(*run_command(project.sources))
    assert project.texts() == ["Invented and plain."]


def test_a_text_is_stored_as_read_and_found_in_to_its_end(project):
    rng = random.Random(0)
    filler = " ".join(rng.choices(["they", "said", "that", "there"], k=3000))
    text = f"\ufb01 😀\x00\r\n{filler} the Red Cross"
    project.run(project.write("news.jsonl", json_lines([{"text": text}])))
    assert project.texts() == [text]
    query = "SELECT start_char FROM mentions WHERE surface = 'Red Cross'"
    assert project.column(query) == [len(text) - len("Red Cross")]

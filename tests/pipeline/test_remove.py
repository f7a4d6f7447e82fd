import pytest

from tests.pipeline.harness import run_command, sorted_texts
from tests.pipeline.invented import articles, json_lines

A, B, C = articles(3)


@pytest.fixture
def files(project):
    return [project.write(f"{n}.jsonl", json_lines([row])) for n, row in enumerate([A, B, C])]


def test_a_file_removed_from_a_folder_stays_out_until_it_is_named(project, files):
    project.run(project.sources)
    project.do("remove", files[0], "--corpus", "news")
    assert project.refresh()["files_read"] == 0
    assert project.texts() == sorted_texts(B, C)
    project.run(files[0])
    assert project.texts() == sorted_texts(A, B, C)


def test_a_deleted_file_keeps_its_documents_until_it_is_removed(project, files):
    project.run(*files)
    files[0].unlink()
    assert str(files[0]) in project.run().err
    assert project.texts() == sorted_texts(A, B, C)
    project.do("remove", project.sources / "[01].jsonl", "--corpus", "news")
    assert project.texts() == sorted_texts(C)
    assert project.status()["sources"] == [str(files[2])]


def test_removing_a_glob_spares_the_files_that_another_source_names(project, files):
    project.run(project.sources / "[01].jsonl", project.sources / "[12].jsonl")
    project.do("remove", project.sources / "[01].jsonl", "--corpus", "news")
    assert project.texts() == sorted_texts(B, C)


def test_removing_the_newer_version_brings_the_older_back(project, files):
    newer = project.write("newer.jsonl", json_lines([A | {"date": "2030-01-01", "text": "Wind."}]))
    project.run(files[0], newer)
    assert project.texts() == ["Wind."]
    project.do("remove", newer, "--corpus", "news")
    clean = project.other("clean")
    clean.run(files[0])
    assert project.tables() == clean.tables()


def test_a_file_that_cannot_be_read_can_be_removed_from_its_folder(project, files):
    bad = project.write("authors.csv", "name\nAnn\n")
    assert "nerpipe remove" in project.fail(*run_command(project.sources))
    project.do("remove", bad, "--corpus", "news")
    assert project.refresh()["status"] == "complete"


def test_removing_the_last_source_deletes_its_text_from_the_disk(project, files):
    project.run(files[0])
    project.do("remove", files[0], "--corpus", "news")
    assert project.texts() == []
    assert list(project.workspace.glob("corpora/news/shards/*/*")) == []


def test_removing_a_corpus_leaves_the_others(project, files):
    project.run(files[0], corpus="other")
    alone = project.tables()
    project.run(files[1])
    project.do("remove", "--corpus", "news")
    assert project.tables() == alone
    assert [folder.name for folder in project.workspace.glob("corpora/*")] == ["other"]
    project.do("remove", "--corpus", "other")
    assert not any(project.tables().values())
    assert project.litter() == []


def test_a_mistyped_removal_removes_nothing(project, files):
    project.run(project.sources)
    assert "no such source" in project.fail("remove", files[0], "typo.csv", "--corpus", "news")
    assert "empty string" in project.fail("remove", "", "--corpus", "news")
    assert "Did you mean: news" in project.fail("remove", "--corpus", "new")
    assert project.status()["documents"] == 3

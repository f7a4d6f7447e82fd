"""Ordinary mishaps with folders, settings and commands. Each works, or fails and says why."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from nerpipe.runs import remove
from nerpipe.storage.reviews import load_reviews
from nerpipe.text.frequency import zipf_scale
from tests.pipeline.harness import NERPIPE, PATIENCE, changed_model, run_command


def story(project, name):
    return project.write(name, json.dumps({"text": f"Invented: {name}"}))


def stories(project):
    return [text.removeprefix("Invented: ") for text in project.texts()]


def test_a_name_with_brackets_removes_only_that_file(project):
    copy, only = story(project, "feed[1].jsonl"), story(project, "feed1.jsonl")
    project.run(project.sources)
    copy.unlink(), only.unlink()
    project.do("remove", copy, "--corpus", "news")
    assert stories(project) == ["feed1.jsonl"]
    project.do("remove", project.sources / "**.jsonl", "--corpus", "news")
    assert stories(project) == []


def test_a_removed_folder_stays_out_until_it_is_named(project):
    old = story(project, "2019/a.jsonl")
    story(project, "b.jsonl")
    project.run(project.sources)
    project.do("remove", old.parent, "--corpus", "news")
    project.run(project.sources)
    assert (stories(project), project.status()["excluded"]) == (["b.jsonl"], [str(old)])
    assert str(old) in project.do("status").out

    project.run(old.parent)
    assert (stories(project), project.status()["excluded"]) == (["2019/a.jsonl", "b.jsonl"], [])


@pytest.mark.parametrize("whole", [True, False], ids=["corpus", "file"])
def test_a_removal_that_was_killed_is_finished_by_the_next(project, monkeypatch, whole):
    def killed(*_, **__):
        raise KeyboardInterrupt

    file = story(project, "a.jsonl")
    project.run(file)
    command = ["remove", *([] if whole else [file]), "--corpus", "news"]
    with monkeypatch.context() as patch:
        patch.setattr(remove, "publish", killed)
        patch.setattr("nerpipe.runs.run.publish", killed)
        assert project.attempt(*command).code == 128 + signal.SIGINT
    project.attempt(*command)
    assert stories(project) == []


def test_documents_are_removed_though_the_model_has_moved(project):
    gone, model = story(project, "a.jsonl"), changed_model(project.folder / "model")
    project.run(gone, story(project, "b.jsonl"), "--model", model)
    shutil.rmtree(model)
    project.do("remove", gone, "--corpus", "news")
    assert stories(project) == ["b.jsonl"]


@pytest.mark.parametrize("source", ["", "**/*"])
@pytest.mark.parametrize("workspace", ["sources", "sources/workspace"])
def test_a_workspace_is_never_a_source(project, workspace, source):
    inside = project.other(workspace)
    story(inside, "inbox/a.jsonl")
    for _ in range(2):
        inside.run(project.sources / source)
    assert (stories(inside), inside.status()["files"]) == (["inbox/a.jsonl"], 1)


def test_lost_settings_drop_no_corpus(project):
    project.run(file := story(project, "a.jsonl"))
    settings = project.workspace / "nerpipe.toml"
    settings.unlink()
    assert '`[corpora."news"]`' in project.fail(*run_command(file, corpus="other"))

    settings.write_text('format_version = 2\n[corpora."news"]\n')
    project.run(file, corpus="other")
    assert project.column("SELECT corpus FROM documents ORDER BY 1") == ["news", "other"]


@pytest.mark.parametrize("kind", ["link", "folder"])
def test_one_bad_entry_fails_the_run_and_the_rest_is_read(project, monkeypatch, kind):
    story(project, "a.jsonl")
    bad, scandir = project.sources / "latest", os.scandir

    def refuse(path):  # Permissions don't stop root, as whom tests may run.
        if path == str(bad):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    bad.symlink_to("latest") if kind == "link" else bad.mkdir()
    monkeypatch.setattr(os, "scandir", refuse)
    assert str(bad) in project.fail(*run_command(project.sources))
    assert stories(project) == ["a.jsonl"]

    project.do("remove", bad, "--corpus", "news")
    assert project.refresh()["status"] == "complete"


@pytest.mark.parametrize("source", ["feeds", "feeds/*.jsonl"])
def test_a_rotated_file_is_no_error_and_a_lost_folder_is(project, source):
    file = story(project, "feeds/a.jsonl")
    project.run(project.sources / source)
    file.unlink()
    assert project.refresh()["status"] == "complete"

    file.parent.rmdir()
    assert str(file.parent) in project.fail(*run_command(story(project, "b.jsonl")))
    assert stories(project) == ["b.jsonl", "feeds/a.jsonl"]


@pytest.mark.parametrize("place", ["", "a.jsonl", "a.jsonl/below"])
def test_a_bad_place_for_shards_is_not_remembered(project, place):
    project.run(story(project, "a.jsonl"))
    assert "--shards" in project.fail(*run_command("--shards", place and project.sources / place))
    assert project.refresh()["status"] == "complete"


def test_a_workspace_may_have_odd_characters_in_its_path(project):
    odd = project.other("100% [new] #1")
    odd.run(story(project, "a.jsonl"))
    assert "Invented" in odd.do("sql", "SELECT text FROM documents").out
    assert "can't hold '?'" in project.other("what?").fail(*run_command(project.sources))


def test_status_writes_nothing(project):
    project.run(story(project, "a.jsonl"))
    shutil.rmtree(project.workspace / "locks")
    project.status()
    assert not (project.workspace / "locks").exists()


def test_json_output_is_valid_whatever_is_nested(project):
    project.run(story(project, "a.jsonl"))
    query = "SELECT [1/0] AS a, {'x': 'nan'::DOUBLE} AS b, histogram(DATE '2024-03-01') AS c"
    printed = project.do("sql", query, "--format", "json").out
    assert json.loads(printed) == [{"a": [None], "b": {"x": None}, "c": {"2024-03-01": 1}}]


def test_damaged_settings_and_descriptions_are_named(project):
    project.run(story(project, "a.jsonl"))
    description = project.write("model/model.json", '{"format_version": 1}')
    assert str(description) in project.fail(*run_command("--model", description.parent))
    (project.workspace / "nerpipe.toml").write_text('format_version = 1\n[[corpora]]\nname = "c"\n')
    assert "[corpora.NAME]" in project.fail("status")


def test_an_interrupted_query_says_so(project):
    project.run(story(project, "a.jsonl"))
    mark = project.folder / "started.csv"
    query = f"COPY (SELECT 1) TO '{mark}'; SELECT sum(i) FROM range(1e13::BIGINT) t(i)"
    with subprocess.Popen(
        [*NERPIPE, *project.arguments("sql", query)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=PATIENCE)[1].startswith("Interrupted")
        finally:
            process.kill()


def test_peeks_at_a_small_bomb_do_not_raise_its_limit(project, monkeypatch):
    monkeypatch.setattr("nerpipe.sources.limits.FREE_EXPANSION_BYTES", 2_000_000)
    bomb = project.write("a.jsonl.gz", gzip.compress(b" " * 1_000_000 + b"\n") * 10)
    assert "decompression bomb" in project.fail(*run_command(bomb))


@pytest.mark.parametrize(("language", "word"), [("no", "ikke"), ("hr", "nije"), ("sr", "није")])
def test_languages_that_wordfreq_lists_under_another_name(language, word):
    assert zipf_scale(language)(word) > 5
    assert zipf_scale("cy")(word) is None


def test_a_file_that_gives_nothing_is_named(project):
    story(project, "a.jsonl")
    blank = project.write("b.csv", "title,text\nInvented,\n")
    assert f"{blank}: it gave no document" in project.run(project.sources).err


def test_a_new_language_reads_the_other_side_of_a_translation(project):
    sides = '<tuv lang="en"><seg>Invented wind.</seg></tuv><tuv lang="fr"><seg>Vent.</seg></tuv>'
    project.run(project.write("a.tmx", f"<tmx><body><tu>{sides}</tu></body></tmx>"))
    project.run("--language", "fr")
    assert project.texts() == ["Vent."]


def test_decisions_on_acronyms_outlast_their_old_normal_form(tmp_path):
    file = tmp_path / "news.json"
    file.write_text(
        '{"terms": [{"concept": "us gdp", "term": "US GDP"}], "stop_list": ["fbi dna"]}'
    )
    reviews = load_reviews(file)
    assert (reviews.terms[0].variants, reviews.stop_list) == (["US GDP"], ["fbi dna", "FBI DNA"])


def test_a_run_says_before_it_extracts_that_the_disk_is_too_small(project, monkeypatch):
    source = project.write("a.txt", "Invented wind power. " * 50)
    assert "will need" not in project.other("roomy").run(source).err
    usage = shutil.disk_usage(source)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    said = project.run(source).err
    assert 0 < said.index("the disk has 0 MB free") < said.index("Extracted")

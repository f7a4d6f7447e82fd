import subprocess
import sys
from pathlib import Path

import fsspec
import pytest

from nerpipe.errors import SourceError
from nerpipe.sources.discovery import Found, find_files


def test_a_folder_gives_its_readable_files_sorted_and_names_the_others(write, tmp_path):
    names = ["AA/wiki_00.bz2", "B.CSV.GZ", "a.tgz", "dump.xml-p10p30302.bz2", "sub/c.warc.wet.gz"]
    readable = [write(name, "") for name in names]
    photo = write("photo.png", "")
    for clutter in [
        ".hidden.csv",
        ".git/notes.txt",
        "~$book.xlsx",
        "news.csv.part",
        "news.csv.crdownload",
        "enwiki-multistream-index.txt.bz2",
        "enwiki-multistream-index1.txt-p1p41242.bz2",
    ]:
        write(clutter, "")
    assert find_files(str(tmp_path)) == Found(files=readable, ignored=[photo])


def test_relative_paths_become_absolute(write, tmp_path, monkeypatch):
    path = write("news/a.csv", "")
    monkeypatch.chdir(tmp_path)
    for source in ["news/a.csv", "news", "./news/", "news/*.csv", "**/*.csv", "n*", "news/**"]:
        assert find_files(source).files == [path]


def test_brackets_in_a_real_name_are_no_pattern(write, tmp_path):
    path = write("news [2024]/a [1].csv", "")
    write("news 2/a 1.csv", "")
    for source in [path, f"{tmp_path}/news [2024]", f"{tmp_path}/news [2024]/*.csv"]:
        assert find_files(source).files == [path]


def test_a_source_may_lie_inside_a_hidden_folder(write, tmp_path):
    path = write(".cache/news/a.csv", "")
    assert find_files(f"{tmp_path}/.cache").files == [path]


def test_linked_folders_are_followed_but_not_in_circles(write, tmp_path):
    write("elsewhere/a.csv", "")
    (tmp_path / "news").mkdir()
    (tmp_path / "news/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "news/loop").symlink_to(tmp_path / "news")
    assert find_files(f"{tmp_path}/news").files == [f"{tmp_path}/news/link/a.csv"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("mistyped.csv", "no such file or folder.*Check the path"),
        ("empty", "no files were found"),
        ("*.jsonl", "no files were found"),
        ("scans", r"no file that nerpipe reads.*a\.png.*\.csv"),
        ("scans/a.png", r"Convert or rename it.*\.csv"),
    ],
)
def test_nothing_to_read_is_an_error(write, tmp_path, source, message):
    (tmp_path / "empty").mkdir()
    write("scans/a.png", "")
    with pytest.raises(SourceError, match=message):
        find_files(f"{tmp_path}/{source}")


def test_urls_name_files_folders_and_globs(stream):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/feeds/a.csv": b"text\nOne.\n", "/feeds/.b.csv": b"", "/feeds/c.png": b""})
    try:
        for source in ["memory://feeds/a.csv", "memory://feeds", "memory://feeds/*.csv"]:
            [url] = find_files(source).files
            assert [record.text for record in stream(url)] == ["One."]
        with pytest.raises(SourceError, match="no files were found"):
            find_files("memory://feeds/mistyped.csv")
    finally:
        memory.rm("/feeds", recursive=True)


def test_finding_files_imports_no_reader():
    heavy = "{'pyarrow', 'fsspec', 'lxml', 'openpyxl', 'trafilatura', 'feedparser', 'warcio'}"
    code = (
        "import sys, nerpipe.sources.discovery, nerpipe.sources.reading;"
        f"print({heavy} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert output.strip() == b"set()"

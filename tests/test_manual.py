"""Each page's commands, queries and programs run in order, on invented files with the names that it uses."""

import bz2
import glob
import gzip
import re
import shlex
import shutil

import openpyxl
import pytest

from nerpipe.cli.main import command_line
from tests.answers.town import json_lines
from tests.pipeline.harness import ROOT, Project
from tests.sources.test_wiki_dump import dump, page
from tests.terms.subjects import subject_examples
from tests.toy import toy_examples, write_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These never end, or need the network, a public data set or hours. Only their options are checked,
# and other tests run each on a small scale.
ONLY_PARSED = re.compile(r"^nerpipe (serve|explore)|s3://|https://|GENIA|acter/|TEACHER|names-de")
NAMES = (
    "This text is invented. Bill Clinton and Hillary Clinton are two people, and Clinton is a surname. "
    "John Kelly read about Obamacare, the Affordable Care Act (ACA), Medicare and the Pentagon. "
    "The ACA is a law. The Harbour Trust builds a wind farm."
)
SAMPLE = ROOT / "examples" / "invented-news.jsonl"


def blocks(file, language):
    return re.findall(rf"```{language}\n(.*?)```", file.read_text(), re.DOTALL)


def commands(file):
    lines = (line for block in blocks(file, "sh") for line in block.splitlines())
    parts = (part for line in lines for part in re.sub(r" +# .*", "", line).split(" && "))
    return [part for part in parts if part.startswith("nerpipe ")]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    for name in (
        "feeds",
        "data/feeds/2019",
        "data/articles",
        "data/manuals",
        "data/notices",
        "data/archive",
    ):
        (folder / name).mkdir(parents=True)
        shutil.copy(SAMPLE, folder / name)
    for name in ("annotations", "annotated"):
        (folder / name).mkdir()
    write_examples(folder / "annotations" / "toy.jsonl", toy_examples(200))
    for subject in ("baking", "clocks", "wind"):
        (own := folder / "annotated" / subject).mkdir()
        write_examples(own / "terms.jsonl", subject_examples(subject.replace("wind", "sea")))
    days = [f"The council of the city met on day {day}." for day in range(50)]
    files = {
        "articles.csv": b"title,text\nInvented,The council built a wind farm.\n",
        "products.csv": b"phrase\nwind farm\n",
        "electron.txt": b"An electron has a negative charge. The charge of an electron is small.",
        "names.jsonl": json_lines(
            {"text": text, "date": "2025-01-07"} for text in [NAMES, *days]
        ).encode(),
        "enwiki-latest-all-titles-in-ns0.gz": gzip.compress(
            b"page_title\nWind_farm\nCity\nWind\nCouncil\n"
        ),
        "enwiki-latest-pages-articles-multistream.xml.bz2": bz2.compress(dump(page("Wind farm"))),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    workbook = openpyxl.Workbook()
    workbook.active.append(["red tape"])
    workbook.save(folder / "watch-list.xlsx")
    project = Project(folder)
    project.do("run", folder / "data" / "feeds", folder / "names.jsonl", "--corpus", "news")
    return project


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.stem)
def test_a_page_s_examples_run(file, desk, tmp_path, monkeypatch):
    project = Project(shutil.copytree(desk.folder, tmp_path / "desk", symlinks=True))
    monkeypatch.chdir(project.folder)
    [doc] = project.column("SELECT doc_id FROM documents WHERE contains(text, 'John Kelly')")
    own = {
        "81236 94410": str(doc),
        "--run 12": "--run 1",
        "--compare baseline": "--compare concepts-en",
    }
    for command in commands(file):
        for example, here in own.items():
            command = command.replace(example, here)
        words = shlex.split(command.replace(" /data/", f" {desk.folder}/data/"))[1:]
        if ONLY_PARSED.search(command):
            command_line().parse_args(words)
        else:
            project.do(*(one for word in words for one in sorted(glob.glob(word)) or [word]))
    # test_questions.py runs these two pages' queries, on corpora that have their answers.
    for query in blocks(file, "sql") if file.stem not in ("cookbook", "entities") else []:
        project.query(query)
    for program in blocks(file, "python"):
        if program.startswith("import nerpipe"):
            exec(program, {})


@pytest.mark.parametrize("file", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda file: file.stem)
def test_links_and_paths_lead_somewhere(file):
    text = file.read_text()
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = file.parent / path if path else file
        assert target.exists(), path
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert heading in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]
    for path in re.findall(r"`((?:nerpipe|sql|tests|scripts)/[\w/.-]+)`", text):
        assert (ROOT / path).exists(), path

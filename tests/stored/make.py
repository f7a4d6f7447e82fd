"""Store a tiny model and workspace in today's formats: `python -m tests.stored.make NAME`.

NAME is the new folder's, such as v2. Run it once for each new format version.
Never remake an old one: it stands for users' files.
"""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from tests.layers.town_news import SMALL_STUDENT
from tests.pipeline import invented
from tests.toy import toy_examples

HERE = Path(__file__).parent
SAMPLE = HERE.parent.parent / "examples" / "invented-news.jsonl"
QUERIES = [
    "SELECT corpus, doc_id, title, url, published, text, meta FROM documents ORDER BY ALL",
    "SELECT doc_id, start_char, end_char, concept_id, label, level FROM mentions ORDER BY ALL",
    "SELECT corpus, concept, freq, doc_freq, standalone_freq FROM concept_stats ORDER BY ALL",
    "SELECT concept_id, concept, wikipedia_title FROM concepts ORDER BY ALL",
    "SELECT corpus, run_id, status, records_read FROM runs WHERE run_id = 1 ORDER BY ALL",
    "SELECT source, position FROM rejects ORDER BY ALL",
    "SELECT alias, title FROM aliases ORDER BY ALL",
    "SELECT corpus, term, freq, status, note FROM terms ORDER BY ALL",
    "SELECT corpus, concept, decision, note, variants FROM reviews ORDER BY ALL",
    "SELECT corpus, model, n_documents, is_extracted FROM corpora ORDER BY ALL",
    "SELECT corpus, model, concept, freq FROM other_models.concept_stats ORDER BY ALL",
    "SELECT corpus, surface, type, in_concepts, in_names, in_phrases, count(*) FROM mentions "
    "WHERE in_names OR in_phrases GROUP BY ALL ORDER BY ALL",
]
REVIEW = "term,decision,note\nwind turbine,accepted,Keep the singular.\nemissions,rejected,\n"


def make(version):
    folder = Path(f"/tmp/nerpipe-{version}")  # A workspace remembers its sources' paths.
    folder.mkdir()

    def nerpipe(*arguments):
        command = [sys.executable, "-m", "nerpipe", *map(str, arguments)]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

    rng = random.Random(0)
    pages = [*invented.wiki_pages(2), invented.wiki_page(9, "Grid", "#REDIRECT [[Page 1]]")]
    for name, content in {
        "train.jsonl": invented.json_lines(invented.example(rng) for _ in range(200)),
        "dev.jsonl": invented.json_lines(invented.example(rng) for _ in range(40)),
        "news.jsonl": invented.json_lines(invented.articles(4)) + "{broken\n",
        "wiki.xml": invented.wiki_dump(pages),
        "titles.txt": "Wind_power\nHarbour\n",
        "manuals.jsonl": invented.json_lines(invented.articles(6, seed=1)),
        "sample.jsonl": "".join(SAMPLE.read_text("utf-8").splitlines(keepends=True)[:3]),
        "review.csv": REVIEW,
        "named.jsonl": invented.json_lines(toy_examples(labels=("place", "organisation"))),
        "names.toml": SMALL_STUDENT.replace('words = ""', 'words = "vectors.txt"'),
        "vectors.txt": "Arden 1 0 0 1\nCorvo 1 0 1 0\nbank 0 1 0 0\nrain 0 0 1 1\nwe 0 1 1 0\n",
        "town.txt": "This is invented. We met at Arden Bank. Rain fell on Corvo again.",
        "stop.txt": "year\n",
        "ranked.toml": (HERE / "tiny.toml").read_text() + "\n[ranker]\nevidence = ['counts']\n",
    }.items():
        (folder / name).write_text(content, "utf-8")
    data = ["--train", "train.jsonl", "--dev", "dev.jsonl"]
    nerpipe("train", "--preset", "concepts", "--config", HERE / "tiny.toml", *data, "--out", "tiny")
    nerpipe("titles", "titles.txt")
    nerpipe("run", "news.jsonl", "--corpus", "news", "--model", "tiny")
    nerpipe("run", "wiki.xml", "--corpus", "wiki", "--model", "tiny")
    # A corpus with the bundled model, an earlier model's results and reviews.
    nerpipe("run", "sample.jsonl", "--corpus", "sample", "--model", "tiny")
    nerpipe("run", "--corpus", "sample", "--model", "concepts-en")
    nerpipe("review", "review.csv", "--stop-list", "stop.txt", "--corpus", "sample")
    # A corpus whose model has a ranker, and so stores candidates as well as mentions.
    nerpipe("train", "--preset", "concepts", "--config", "ranked.toml", *data, "--out", "ranked")
    nerpipe("run", "manuals.jsonl", "--corpus", "manuals", "--model", "ranked")
    # A corpus with all three layers.
    named = ["--train", "named.jsonl", "--dev", "named.jsonl", "--epochs", 12]
    nerpipe("train", "--preset", "names", "--config", "names.toml", *named, "--out", "names")
    nerpipe("run", "town.txt", "--corpus", "town", "--model", "tiny", "--names", "names")
    nerpipe("phrases", "--corpus", "town", "--add", "rain fell", "--type", "weather")
    expected = {query: json.loads(nerpipe("sql", query, "--format", "json")) for query in QUERIES}

    stored = HERE / version
    for model in ("tiny", "ranked", "names"):
        shutil.copytree(folder / model, stored / model, ignore=shutil.ignore_patterns("*.png"))
    derived = shutil.ignore_patterns("nerpipe.duckdb", "locks")
    shutil.copytree(folder / "workspace", stored / "workspace", ignore=derived)
    rows = {query: [list(row.values()) for row in found] for query, found in expected.items()}
    (stored / "expected.json").write_text(json.dumps(rows, ensure_ascii=False) + "\n", "utf-8")
    shutil.rmtree(folder)


if __name__ == "__main__":
    make(sys.argv[1])

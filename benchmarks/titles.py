"""Memory and speed of labelling with 18M titles: `python -m benchmarks.titles DATA`.

The title list is made up to that size with numbered variants of its own titles.
"""

import argparse
import gzip
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.costs import NEWS, measure, report, report_header, stored_words

TITLES = 18_000_000
ARTICLES = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        titles, news, workspace = (Path(folder, name) for name in ("titles.txt", "a.jsonl", "ws"))
        real = gzip.decompress((data / "titles/enwiki-titles.txt.gz").read_bytes()).splitlines()
        with titles.open("wb") as stream:
            for number, title in enumerate(islice(cycle(real), TITLES)):
                stream.write(title + (b"\n" if number < len(real) else b"_%d\n" % number))
        with gzip.open(data / NEWS) as articles:
            news.write_bytes(b"".join(islice(articles, ARTICLES)))

        report_header()
        report("Load titles", measure(workspace, "titles", titles), f"{TITLES:,} titles")
        measure(workspace, "ingest", news, "--corpus", "news")
        out = Path(folder, "examples.jsonl")
        cost = measure(workspace, "label", "--corpus", "news", "--out", out, "--workers", 1)
        words = stored_words(workspace)
        speed = f"{words:,} words, {words / cost.cpu_seconds:,.0f} a CPU second"
        report("Label in one process", cost, speed)


if __name__ == "__main__":
    main()

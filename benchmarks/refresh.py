"""What a full run and each kind of refresh cost: `python -m benchmarks.refresh DATA [--copies 10]`."""

import argparse
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.corpora import growing_copies, read_articles
from benchmarks.costs import measure, report, report_header, stored_words


def _write(file: Path, articles: Iterable[dict]) -> None:
    with file.open("w") as stream:
        stream.writelines(json.dumps(article) + "\n" for article in articles)


def benchmark_news(data: Path, work: Path, copies: int) -> None:
    feed, workspace, articles = work / "feed", work / "workspace", read_articles(data)
    feed.mkdir(parents=True)
    later: list[dict] = []
    with (feed / "archive.jsonl").open("w") as archive:
        for number, article in enumerate(growing_copies(articles, copies)):
            if number % 100:
                archive.write(json.dumps(article) + "\n")
            else:  # Every hundredth article comes later.
                later.append(article)

    full = measure(workspace, "run", feed, "--corpus", "news", "--top", 0)
    words = stored_words(workspace)
    disk = sum(file.stat().st_size for file in workspace.rglob("*") if file.is_file())
    result = f"{words:,} words, {words / full.seconds:,.0f} a second; {disk / 1e9:.2f} GB on disk"
    report(
        "Full run",
        full,
        f"{result}; the driver has {full.own_seconds / full.cpu_seconds:.1%} of the work",
    )

    def step(title: str, *command: object, corpus: str = "news") -> None:
        cost = measure(workspace, *command, "--corpus", corpus)
        report(title, cost, f"{cost.seconds / full.seconds:.1%} of the full run")

    _write(today := feed / "today.jsonl", later)
    step("Add 1%", "run", "--top", 0)
    _write(today, (article | {"text": f"Corrected. {article['text']}"} for article in later))
    step("Edit 1%", "run", "--top", 0)
    step("Remove 1%", "remove", today)
    (stop_list := work / "stop.txt").write_text("lawmakers\n")
    step("A stop list", "review", "--stop-list", stop_list)
    step("A merge", "merge", "Obamacare", "--into", "Affordable Care Act")
    step("Nothing new", "run")
    _write(small := work / "small.jsonl", articles[:1])
    step("One article in another corpus", "run", small, "--top", 0, corpus="other")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--copies", type=int, default=1, metavar="N", help="of the news")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the workspace")
    options = parser.parse_args()
    report_header()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark_news(options.data, options.keep or Path(scratch), options.copies)


if __name__ == "__main__":
    main()

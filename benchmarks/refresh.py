"""What a full run, a small refresh and an idle one cost: `python -m benchmarks.refresh DATA`."""

import argparse
import gzip
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.costs import NEWS, measure, report, report_header, stored_words


def benchmark_news(data: Path, scratch: Path, articles: int | None) -> None:
    with gzip.open(data / NEWS) as stream:
        lines = list(islice(stream, articles))
    feed, workspace = scratch / "feed", scratch / "news"
    feed.mkdir()
    archive = b"".join(line for number, line in enumerate(lines) if number % 100)
    (feed / "archive.jsonl.gz").write_bytes(gzip.compress(archive, compresslevel=1))

    full = measure(workspace, "run", feed, "--corpus", "news")
    words = stored_words(workspace)
    speed = f"{words:,} words, {words / full.seconds:,.0f} a second"
    report("Full run", full, speed, "50,000 a second; under 3 GB")

    (feed / "today.jsonl").write_bytes(b"".join(lines[::100]))
    added = measure(workspace, "ingest", "--corpus", "news")
    added += measure(workspace, "extract", "--corpus", "news")
    published = added + measure(workspace, "publish")
    for step, cost, target in (("before", added, "10%"), ("with", published, "20%")):
        share = f"{cost.seconds / full.seconds:.1%} of the full run"
        report(f"Add 1%, {step} publishing", cost, share, f"at most {target}")
    report("Idle refresh", measure(workspace, "run", "--corpus", "news"), "", "under 3 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--articles", type=int, metavar="N", help="use only the first N")
    options = parser.parse_args()
    report_header()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark_news(options.data, Path(scratch), options.articles)


if __name__ == "__main__":
    main()

"""What a full run, a small refresh and an idle one cost: `python -m benchmarks.refresh DATA`.

It runs the real command line. Memory is the peak of the sum over all of its processes.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil

NEWS = "news/allsides.jsonl.gz"
SMALL_DUMP = "wikipedia/enwiki-2016-*.bz2"
LARGE_DUMP = "wikipedia/enwiki-2006-*.bz2"
NERPIPE = [sys.executable, "-m", "nerpipe"]
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.peak_bytes, other.peak_bytes),
        )


def measure(workspace: Path, *arguments: object) -> Cost:
    command = [*NERPIPE, *map(str, arguments), "--workspace", str(workspace)]
    started, cpu_before, peak = time.perf_counter(), _children_cpu_seconds(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, _resident_bytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, _children_cpu_seconds() - cpu_before, peak)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _resident_bytes(pid: int) -> int:
    """Shared libraries count once for each process, so this errs on the high side."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


def stored_words(workspace: Path) -> int:
    command = [*NERPIPE, "status", "--format", "json", "--workspace", str(workspace)]
    return json.loads(subprocess.check_output(command))[0]["words"]


def report(step: str, cost: Cost, result: str, target: str = "") -> None:
    figures = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.peak_bytes / 1e9:.2f}"
    print(f"| {step} | {figures} | {result} | {target} |", flush=True)


def benchmark_news(data: Path, scratch: Path, articles: int | None, settings: list[str]) -> None:
    with gzip.open(data / NEWS) as stream:
        lines = list(islice(stream, articles))
    feed, workspace = scratch / "feed", scratch / "news"
    feed.mkdir()
    archive = b"".join(line for number, line in enumerate(lines) if number % 100)
    (feed / "archive.jsonl.gz").write_bytes(gzip.compress(archive, compresslevel=1))

    full = measure(workspace, "run", feed, "--corpus", "news", *settings)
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


def benchmark_dumps(data: Path, scratch: Path, workers: int) -> None:
    for size, pattern in (("small", SMALL_DUMP), ("large", LARGE_DUMP)):
        [dump], workspace = data.glob(pattern), scratch / size
        cost = measure(workspace, "ingest", dump, "--corpus", "wikipedia", "--workers", workers)
        result = f"{dump.stat().st_size / 1e6:.1f} MB of bz2, {stored_words(workspace):,} words"
        report(f"Ingest a {size} dump", cost, result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--only", choices=["news", "dumps"])
    parser.add_argument("--articles", type=int, metavar="N", help="use only the first N")
    parser.add_argument("--workers", type=int, default=2, metavar="N")
    parser.add_argument("--model", default="concepts-en")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the workspaces")
    options = parser.parse_args()
    for pattern in (NEWS, SMALL_DUMP, LARGE_DUMP):
        if not any(options.data.glob(pattern)):
            parser.error(f"{options.data} has no {pattern}. See docs/data.md.")

    print("| Step | Seconds | CPU seconds | Peak GB | Result | Target |\n|---|--:|--:|--:|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=not options.keep)
        if options.only != "dumps":
            settings = ["--workers", str(options.workers), "--model", options.model]
            benchmark_news(options.data, scratch, options.articles, settings)
        if options.only != "news":
            benchmark_dumps(options.data, scratch, options.workers)


if __name__ == "__main__":
    main()

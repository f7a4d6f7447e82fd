"""Speed and scale, beside the peers: `python -m benchmarks.speed DATA [PART...]`.

Run `benchmarks/install-peers` first, and nothing else meanwhile.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

import duckdb

from benchmarks.clusters import dask_cluster
from benchmarks.corpora import modernise, one_liners, read_articles, write_texts
from benchmarks.costs import (
    NERPIPE,
    NEWS,
    Cost,
    cpu_seconds_of,
    measure,
    measure_command,
    report,
    report_header,
    stored_words,
)

PARTS = ("corpus", "phrases", "workers", "cluster", "wikipedia", "start", "shapes", "transformer")
# The peers read every nth article, unless --full is given.
_PEERS = {"spacy": ("spaCy, entities only", 8), "jate": ("JATE", 80)}


class Speed:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options, self.data, self.work = options, options.data, work

    @cached_property
    def articles(self) -> list[dict]:
        return read_articles(self.data)

    @cached_property
    def whole(self) -> tuple[Cost, int]:
        return self._run("allsides", self.data / NEWS)

    def corpus(self) -> None:
        cost, words = self.whole
        for peer in self.options.peer or _PEERS:
            name, step = _PEERS[peer]
            texts = [article["text"] for article in self.articles]
            file = self.work / f"{peer}.jsonl"
            read = write_texts(file, texts if self.options.full else texts[::step])
            command = [self.options.peers / "bin/python", "-P", Path(__file__).parent / "peers.py"]
            printed = subprocess.check_output(
                [*command, peer, file], env=os.environ | {"OMP_NUM_THREADS": "1"}
            )
            seconds = float(printed.split()[-1])
            ratio = words / cost.seconds / (read / seconds)
            result = f"{read:,} words, {read / seconds:,.0f} a second: nerpipe is {ratio:.1f}x"
            print(f"| {name} | {seconds:.1f} | | | {result} |", flush=True)

    def phrases(self) -> None:
        self.whole  # noqa: B018 (it makes the workspace)
        # Phrases of three of the corpus's own words, which all get past their first word.
        words = sorted({w for a in self.articles[:2000] for w in a["text"].split() if w.isalpha()})
        chance, file = random.Random(0), self.work / "phrases.txt"
        for count in (10, 1_000_000):
            file.write_text("\n".join(" ".join(chance.sample(words, 3)) for _ in range(count)))
            cost = measure(self.work / "allsides", "phrases", file, "--clear", "--corpus", "news")
            report(f"{count:,} phrases", cost, "read, found in every document and published")

    def workers(self) -> None:
        """One worker gets one core. Otherwise DuckDB would still publish on both."""
        two, cores = self.whole[0], os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        one = self._run("one-worker", self.data / NEWS, "--workers", 1)[0]
        os.sched_setaffinity(0, cores)
        report("Two workers on two cores", two, f"{one.seconds / two.seconds:.2f}x one on one")

    def cluster(self) -> None:
        """The scheduler is a process of its own here, as it is on a real cluster."""
        with dask_cluster(self.work) as (address, processes):
            before = cpu_seconds_of(processes)
            cost = self._run("cluster", self.data / NEWS, "--scheduler", address)[0]
            theirs = cpu_seconds_of(processes) - before
        share = cost.cpu_seconds / (cost.cpu_seconds + theirs)
        report("The driver", cost, f"{share:.1%} of the work; the cluster had {theirs:.0f} CPU s")

    def wikipedia(self) -> None:
        [small], [old] = (self.data.glob(f"wikipedia/enwiki-{y}-*.bz2") for y in (2016, 2006))
        modernise(old, large := self.work / "enwiki-2006.xml.bz2")
        for year, dump in ((2016, small), (2006, large)):
            workspace = self.work / f"wikipedia-{year}"
            ours = measure(workspace, "ingest", dump, "--corpus", "wiki", "--workers", 2)
            result = f"{dump.stat().st_size / 1e6:.1f} MB, {stored_words(workspace):,} words"
            report(f"Ingest the {year} dump", ours, result)
        theirs = measure_command(
            self.options.peers / "bin/wikiextractor",
            *(dump, "--json", "--no-templates", "--quiet", "--processes", 2),
            *("--output", self.work / "wikiextractor"),
        )
        files = self.work.glob("wikiextractor/*/*")
        lines = (line for file in files for line in file.read_bytes().splitlines())
        words = sum(len(json.loads(line)["text"].split()) for line in lines)
        result = f"{words:,} words: nerpipe is {theirs.seconds / ours.seconds:.1f}x"
        report("WikiExtractor on it", theirs, result)

    def start(self) -> None:
        write_texts(file := self.work / "100.jsonl", (a["text"] for a in self.articles[:100]))
        self._run("100-articles", file)
        report("`--help`", measure_command(*NERPIPE, "--help"), "")
        report("`sql`", measure(self.work / "100-articles", "sql", "FROM corpora"), "")

    def shapes(self) -> None:
        text = "\n\n".join(article["text"] for article in self.articles)
        for megabytes in (5, 20):
            file = self.work / f"{megabytes}-MB-document.txt"
            file.write_text(text[: megabytes * 10**6], "utf-8")
            self._run(file.stem, file, "--max-document-chars", 20 * 10**6)
        for count in (250_000, 1_000_000):
            write_texts(
                file := self.work / f"{count}-lines.jsonl", one_liners(self.articles, count)
            )
            self._run(file.stem, file)

    def transformer(self) -> None:
        from benchmarks.transformer_speed import compare_transformers

        print()
        compare_transformers(self.data, self.options.transformer)

    def _run(self, name: str, source: Path, *settings: object) -> tuple[Cost, int]:
        workspace = self.work / name
        cost = measure(workspace, "run", source, "--corpus", "news", "--workers", 2, *settings)
        words = stored_words(workspace)
        disk = sum(file.stat().st_size for file in workspace.rglob("*") if file.is_file())
        with duckdb.connect(workspace / "nerpipe.duckdb", read_only=True) as connection:
            [(concepts,)] = connection.sql("SELECT count(*) FROM concepts").fetchall()
        result = f"{words:,} words, {words / cost.seconds:,.0f} a second; {concepts:,} concepts"
        report(f"Run: {name}", cost, f"{result}; {disk / 1e6:,.0f} MB on disk")
        return cost, words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--peers", type=Path, default=Path("build/peers"), metavar="DIR")
    parser.add_argument("--peer", action="append", choices=[*_PEERS], help="default: all")
    parser.add_argument("--full", action="store_true", help="give the peers every article")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the workspaces")
    parser.add_argument(
        "--transformer",
        type=Path,
        default=Path("build/benchmarks/genia/accurate-tokens"),
        metavar="DIR",
        help="a model that benchmarks.genia trained",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()!r}.")
    report_header()
    with tempfile.TemporaryDirectory() as temporary:
        work = options.keep or Path(temporary)
        work.mkdir(parents=True, exist_ok=not options.keep)
        speed = Speed(options, work)
        for part in options.parts or PARTS:
            getattr(speed, part)()


if __name__ == "__main__":
    main()

"""Precision at 100 with no training: `python -m benchmarks.termhood DATA`."""

import argparse
import gzip
import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from benchmarks.tables import percent, print_table
from benchmarks.term_grids import DOMAINS
from nerpipe.examples.reading import read_examples
from nerpipe.text.forms import caseless_form

_TOP = 100


def _keyphrases(file: Path) -> tuple[list[str], set[str]]:
    with gzip.open(file) as lines:
        records = list(map(json.loads, lines))
    phrases = {caseless_form(phrase) for record in records for phrase in record["keyphrases"]}
    return [record["text"] for record in records], phrases


def _acter(folder: Path) -> tuple[list[str], set[str]]:
    examples = list(read_examples([f"{folder}#with-entities"]))
    return [example.text for example in examples], set(examples[0].term_list or ())


def _precisions(work: Path, name: str, texts: list[str], gold: set[str]) -> list[float]:
    def nerpipe(*arguments: object) -> None:
        command = [*arguments, "--corpus", name, "--workspace", work / name]
        subprocess.run([sys.executable, "-m", "nerpipe", *map(str, command)], check=True)

    source, glossary, precisions = work / f"{name}.jsonl", work / f"{name}-terms.jsonl", []
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    nerpipe("run", source, "--top", 0)
    for options in ([], ["--ungrouped"]):
        nerpipe("terms", "--top", _TOP, "--out", glossary, *options)
        terms = [json.loads(line)["term"] for line in glossary.read_bytes().splitlines()]
        precisions.append(sum(caseless_form(term) in gold for term in terms) / _TOP)
    return precisions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), metavar="DIR")
    parser.add_argument("--development", action="store_true", help="Hulth2003 and DUC2001")
    options = parser.parse_args()
    work = options.work / "termhood"
    work.mkdir(parents=True, exist_ok=True)
    if options.development:
        folder = options.data / "keyphrases"
        sets = {name: _keyphrases(folder / f"{name}.jsonl.gz") for name in ("hulth2003", "duc2001")}
    else:
        sets = {domain: _acter(options.data / "acter/en" / domain) for domain in DOMAINS}
    columns = [_precisions(work, name, *data) for name, data in sets.items()]
    rows = [
        [name, *map(percent, row), percent(fmean(row))]
        for name, row in zip(("terms", "--ungrouped"), zip(*columns, strict=True), strict=True)
    ]
    print_table([f"precision at {_TOP}", *sets, "mean"], rows)


if __name__ == "__main__":
    main()

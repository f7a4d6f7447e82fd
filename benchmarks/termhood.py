"""Term lists with no training: `python -m benchmarks.termhood DATA [--languages fr]`."""

import argparse
import gzip
import json
import logging
import subprocess
from pathlib import Path
from statistics import fmean

from benchmarks.tables import percent, print_table
from benchmarks.term_grids import DOMAINS
from nerpipe import api
from nerpipe.examples.reading import read_examples
from nerpipe.text.forms import caseless_form

Gold = tuple[list[str], set[str]]
"""Texts, and their terms."""
_CUTS = (100, 500)


def acter(data: Path, language: str, domain: str, with_names: bool = False) -> Gold:
    source = f"{data}/acter/{language}/{domain}" + "#with-entities" * with_names
    examples = list(read_examples([source]))
    return [example.text for example in examples], set(examples[0].term_list or ())


def _keyphrases(file: Path) -> Gold:
    with gzip.open(file) as lines:
        records = list(map(json.loads, lines))
    phrases = {caseless_form(phrase) for record in records for phrase in record["keyphrases"]}
    return [record["text"] for record in records], phrases


def extracted(work: Path, texts: list[str], language: str, model: str) -> Path:
    """A workspace with the texts as the corpus `texts`."""
    work.mkdir(parents=True, exist_ok=True)
    source = work / "texts.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    api.run(
        "texts", source, language=language, model=model, workers=1, workspace=work / "workspace"
    )
    return work / "workspace"


def _scores(workspace: Path, gold: set[str], kind: str) -> list[float]:
    """Precision at each cut, and recall at the last cut and of the whole list.

    A row is right if the gold list has its term. The list has each inflected form, so recall counts
    a row's variants too.
    """
    rows = api.terms("texts", kind=kind, brief=True, workspace=workspace)
    is_right = [caseless_form(row["term"]) in gold for row in rows]

    def recall(some: list[dict]) -> float:
        found = {caseless_form(one["spelling"]) for row in some for one in row["variants"]}
        return len(found & gold) / len(gold)

    return [*(sum(is_right[:cut]) / cut for cut in _CUTS), recall(rows[: _CUTS[-1]]), recall(rows)]


def _jate(texts: list[str], gold: set[str], language: str, work: Path, peers: Path) -> list[float]:
    """A row is right if any of its spellings is, which favours JATE."""
    (source := work / "jate.jsonl").write_text(
        "".join(json.dumps({"text": t}) + "\n" for t in texts)
    )
    command: list[str | Path] = [
        peers / "bin" / "python",
        Path(__file__).with_name("peers.py"),
        "jate-terms",
        source,
        "en_core_web_sm" if language == "en" else f"{language}_core_news_md",
    ]
    rows = json.loads(
        subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1]
    )
    forms = [set(map(caseless_form, spellings)) for spellings in rows]
    is_right = [bool(one & gold) for one in forms]
    recalls = (len(set().union(*some) & gold) / len(gold) for some in (forms[: _CUTS[-1]], forms))
    return [*(sum(is_right[:cut]) / cut for cut in _CUTS), *recalls]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), metavar="DIR")
    parser.add_argument("--languages", nargs="+", default=["en", "fr", "nl"], metavar="CODE")
    parser.add_argument("--peers", type=Path, metavar="DIR", help="from install-peers, to run JATE")
    parser.add_argument("--development", action="store_true", help="Hulth2003 and DUC2001")
    options = parser.parse_args()
    logging.disable(logging.INFO)
    work, rows = options.work / "termhood", []

    def add(name: str, by_set: list[list[float]]) -> None:
        means = [percent(fmean(column)) for column in zip(*by_set, strict=True)]
        rows.append([name, *means, ", ".join(f"{100 * one[0]:.0f}" for one in by_set)])

    if options.development:
        for name in ("hulth2003", "duc2001"):
            texts, gold = _keyphrases(options.data / "keyphrases" / f"{name}.jsonl.gz")
            add(name, [_scores(extracted(work / name, texts, "en", "concepts-en"), gold, "all")])
    for language in [] if options.development else options.languages:
        sets = {domain: acter(options.data, language, domain) for domain in DOMAINS}
        for model in ["patterns", "concepts-en"][: 1 + (language == "en")]:
            spaces = {
                domain: extracted(work / f"{language}-{domain}-{model}", texts, language, model)
                for domain, (texts, _) in sets.items()
            }
            add(f"{language}, {model}", [_scores(spaces[d], sets[d][1], "terms") for d in DOMAINS])
            named = {domain: acter(options.data, language, domain, True)[1] for domain in DOMAINS}
            add("  with names", [_scores(spaces[d], named[d], "all") for d in DOMAINS])
        if options.peers:
            by_set = [_jate(*sets[domain], language, work, options.peers) for domain in DOMAINS]
            add(f"{language}, JATE", by_set)
    print_table(["", "P at 100", "at 500", "R at 500", "of all", "P at 100 by domain"], rows)


if __name__ == "__main__":
    main()

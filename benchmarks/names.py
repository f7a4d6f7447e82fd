"""The bundled names model and its peers: `python -m benchmarks.names DATA [PART...]`.

The peers need the `spacy` extra, and spaCy's `en_core_web_sm` and `en_core_web_trf`.
"""

import argparse
import json
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from benchmarks.tables import percent, print_table
from nerpipe.examples.example import Example, Span, as_raw_text, outermost
from nerpipe.examples.reading import read_examples
from nerpipe.files.atomic import write_whole
from nerpipe.finders.kinds import load_finder, locate_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.counts import Counts
from nerpipe.scoring.names import comparable, find_names, score_names
from nerpipe.text.names import USUAL_TYPES

PARTS = ("peers", "nesting", "hard")
_PEERS = ["spacy:en_core_web_sm", "dslim/bert-base-NER", "spacy:en_core_web_trf"]
_TEST_SETS = {"WorldWide": "worldwide-test.jsonl.gz", "PUD": "uner-english-pud/*.iob2.gz"}
# WorldWide's documents are named after their outlet's country.
_REGIONS = {
    "Africa": "af alg eg et ghana kenya mauritius nm panaf sa",
    "Asia": "asia bangladesh cn in jp kr mong my pk th tw",
    "Indigenous press of Australia, Canada and New Zealand": "aus canada nz",
    "Latin America": "arg bol chile col cosric cuba ecuador elsalv guyana hond mex nic pan "
    "paraguay peru uruguay ven",
    "Middle East": "iran israel jr kw oman qt saud uae",
}
_WORD = re.compile(r"[A-Za-z][\w'’]*", re.ASCII)


class Names:
    def __init__(self, options: argparse.Namespace) -> None:
        self.folder, self.model, self.work = options.data / "names", options.model, options.work
        self.others = [] if options.alone else _PEERS
        self.finder = load_model(locate_model(self.model))

    @cached_property
    def worldwide(self) -> list[Example]:
        return self._read(_TEST_SETS["WorldWide"])

    def peers(self) -> None:
        for name, file in _TEST_SETS.items():
            examples, rows = self._read(file), []
            for model in [self.model, *self.others]:
                found, rate = self._found_once(model, name, examples)
                scores = score_names(examples, found, [*USUAL_TYPES])
                groups = [scores.overall, *(scores.by_type[type] for type in USUAL_TYPES)]
                pairs = [f"{percent(group.precision)}, {percent(group.recall)}" for group in groups]
                rows.append([model, percent(scores.overall.f1), *pairs, f"{rate:,.0f}"])
            print_table([name, "F1", "P, R", *USUAL_TYPES, "Words a second"], rows)

    def nesting(self) -> None:
        examples = self._read("ewt-nner/*_test.conll.gz")
        sides = self._both_sides(examples)
        outer = [_numbered(map(outermost, side)) for side in sides]
        inner = [_numbered(side) - outside for side, outside in zip(sides, outer, strict=True)]
        rows = [
            [name, *_cells(Counts(len(gold), len(found), len(gold & found)))]
            for name, (gold, found) in {"outer": outer, "inner": inner}.items()
        ]
        print_table(["EWT-NNER", "Gold", "P", "R", "F1"], rows)

    def hard(self) -> None:
        examples = self.worldwide
        sets = {
            "as it is": examples,
            "in title case": _recased(examples, lambda word: word[0].upper() + word[1:]),
            "in capitals": _recased(examples, str.upper),
        }
        for region, countries in _REGIONS.items():
            sets[region] = [e for e in examples if str(e.doc).split("_")[0] in countries.split()]
        rows = [[name, *_cells(self._score(some))] for name, some in sets.items()]
        print_table(["WorldWide", "Gold", "P", "R", "F1"], [*rows, self._unseen(examples)])

    def _unseen(self, examples: list[Example]) -> list[object]:
        def unseen(side: list[list[Span]]) -> set[tuple[int, Span]]:
            places = list(_numbered(map(outermost, side)))
            names = [examples[n].text[start:end] for n, (start, end, _) in places]
            seen = self.finder.vocabulary.has_phrases(names)
            return {place for place, is_seen in zip(places, seen, strict=True) if not is_seen}

        gold, found = map(unseen, self._both_sides(examples))
        return ["names not in training", *_cells(Counts(len(gold), len(found), len(gold & found)))]

    def _read(self, pattern: str) -> list[Example]:
        return [*map(as_raw_text, read_examples([str(self.folder / pattern)]))]

    def _find(self, examples: list[Example]) -> list[list[Span]]:
        return find_names(self.finder, [example.text for example in examples], "en")

    def _score(self, examples: list[Example]) -> Counts:
        return score_names(examples, self._find(examples), [*USUAL_TYPES]).overall

    def _both_sides(self, examples: list[Example]) -> list[list[list[Span]]]:
        """The gold names and the found ones, as they are compared."""
        return [
            [
                comparable(e.text, spans, USUAL_TYPES)
                for e, spans in zip(examples, side, strict=True)
            ]
            for side in ([example.spans for example in examples], self._find(examples))
        ]

    def _found_once(
        self, model: str, set_name: str, examples: list[Example]
    ) -> tuple[list[list[Span]], float]:
        """The names, and the words read in a CPU second. A transformer's take minutes, so all are kept."""
        folder = locate_model(model)
        file = self.work / f"{folder.id}-{set_name}.json"
        if not file.exists():
            finder, texts = load_finder(folder, in_haste=True), [e.text for e in examples]
            started = time.process_time()
            found = find_names(finder, texts, "en")
            rate = sum(len(text.split()) for text in texts) / (time.process_time() - started)
            self.work.mkdir(parents=True, exist_ok=True)
            write_whole(file, json.dumps([found, rate]).encode())
        found, rate = json.loads(file.read_bytes())
        return [[Span(*span) for span in spans] for spans in found], rate


def _numbered(by_text: Iterable[list[Span]]) -> set[tuple[int, Span]]:
    return {(number, span) for number, spans in enumerate(by_text) for span in spans}


def _recased(examples: list[Example], recase: Callable[[str], str]) -> list[Example]:
    return [replace(e, text=_WORD.sub(lambda word: recase(word[0]), e.text)) for e in examples]


def _cells(counts: Counts) -> list[str]:
    return [f"{counts.gold:,}", *map(percent, (counts.precision, counts.recall, counts.f1))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--model", default="names-en", help="one of ours")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks/names"), metavar="DIR")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()!r}.")
    torch.set_num_threads(1)
    names = Names(options)
    for part in options.parts or PARTS:
        getattr(names, part)()


if __name__ == "__main__":
    main()

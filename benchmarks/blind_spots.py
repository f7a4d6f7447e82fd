"""What a run misses that a text search finds: `python -m benchmarks.blind_spots DATA WORKSPACE`.

WORKSPACE is one in which `nerpipe run DATA/news/allsides.jsonl.gz --corpus news` has been run.
"""

import argparse
import gzip
import re
from collections import Counter, defaultdict
from pathlib import Path

import duckdb

from benchmarks.tables import percent, print_table

Place = tuple[int, int, int]
"""A document's id, and a start and an end in its text."""
_WORD = r"[A-Z](?:[\w-]*\w)?(?![\w-])"
# Whole runs of capitalised words, in mid-sentence and not cut short by an abbreviation.
_RUN = re.compile(rf"(?<=[a-z,] )(?!The )(?>{_WORD}(?: {_WORD})+)(?!\.\w|\.? [A-Z]|['’][A-Z])")
_PREPOSITIONS = (
    "about|above|across|after|against|along|among|around|as|at|before|behind|between|beyond|by|"
    "during|for|from|in|into|of|off|on|onto|out|over|since|through|to|toward|towards|under|until|"
    "up|upon|with|within|without"
)
_EXAMPLES = ["COVID-19", "#MeToo", "Planned Parenthood", "Keystone XL"]
_LEAST_ARTICLES, _FREQUENT_NAMES, _WORST = 10, 300, 25


class Run:
    def __init__(self, workspace: Path) -> None:
        self.database = duckdb.connect(workspace / "nerpipe.duckdb", read_only=True)
        self.texts = dict(self.database.sql("SELECT doc_id, text FROM documents").fetchall())
        capitalised = (
            "SELECT doc_id, start_char, end_char FROM mentions WHERE surface <> lower(surface)"
        )
        self.found = set(self.database.sql(capitalised).fetchall())

    def titles(self, title_list: Path) -> None:
        places: defaultdict[str, list[Place]] = defaultdict(list)
        for doc, text in self.texts.items():
            for run in _RUN.finditer(text):
                places[run[0]].append((doc, *run.span()))
        common = {
            phrase.lower().replace(" ", "_"): phrase
            for phrase, where in places.items()
            if len({doc for doc, _, _ in where}) >= _LEAST_ARTICLES
        }
        with gzip.open(title_list, "rt", encoding="utf-8") as lines:
            listed = {common[key] for line in lines if (key := line.strip().lower()) in common}
        missed = sorted(phrase for phrase in listed if self._share_found(places[phrase]) < 0.5)
        print(
            f"{len(missed)} of {len(listed):,} capitalised titles, or {len(missed) / len(listed):.1%}, "
            f"are missed in most places: {', '.join(missed)}.\n"
        )

    def prepositions(self) -> None:
        pattern = rf"(?i)^({_PREPOSITIONS})\s|\s({_PREPOSITIONS})$"
        query = "SELECT surface FROM mentions WHERE regexp_matches(surface, ?)"
        counts = Counter(row[0] for row in self.database.execute(query, [pattern]).fetchall())
        print(
            f"{counts.total():,} mentions have a preposition at an edge: {counts.most_common(12)}.\n"
        )

    def searches(self) -> None:
        query = "SELECT surface FROM mentions WHERE in_names GROUP BY ALL ORDER BY count(*) DESC, 1"
        names = [name for (name,) in self.database.execute(query).fetchmany(_FREQUENT_NAMES)]
        places = {name: self._search(name) for name in [*_EXAMPLES, *names]}
        shares = {name: self._share_found(where) for name, where in places.items()}
        overall = self._share_found([place for name in names for place in places[name]])
        print(f"The {len(names)} commonest names are mentions in {overall:.1%} of their places.\n")
        shown = [*_EXAMPLES, *sorted(names, key=shares.__getitem__)[:_WORST]]
        rows = ([name, f"{len(places[name]):,}", percent(shares[name])] for name in shown)
        print_table(["Name", "In a text search", "Found, %"], rows)

    def _search(self, name: str) -> list[Place]:
        pattern = re.compile(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)")
        return [
            (doc, *match.span())
            for doc, text in self.texts.items()
            for match in pattern.finditer(text)
        ]

    def _share_found(self, places: list[Place]) -> float:
        return sum(place in self.found for place in places) / len(places)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("workspace", type=Path)
    options = parser.parse_args()
    run = Run(options.workspace)
    run.titles(options.data / "titles/enwiki-titles.txt.gz")
    run.prepositions()
    run.searches()


if __name__ == "__main__":
    main()

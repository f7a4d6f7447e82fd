"""B-cubed of the entities, beside two simple rules: `python -m benchmarks.entities DATA`.

The rules were tuned on Re-DocRED, whose entities end with their document. The other sets are for testing.
"""

import argparse
import gzip
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.tables import percent, print_table
from nerpipe import api
from nerpipe.text.names import PERSON, trimmed_name

TESTS = {
    "News-Fair": "news-fair-v2-no-coref",
    "Wiki-Fair": "wiki-fair-v2-no-coref",
    "Reuters-128": "reuters-128",
}
# Wikidata's classes of people, organisations and places, as the test sets use them.
_NAMED_CLASSES = {"Q215627", "Q43229", "Q27096213"}
_FOUND = """
    SELECT source_id::INTEGER, start_char, end_char, surface, type, entity_id
    FROM mentions JOIN documents USING (corpus, doc_id) WHERE type IS NOT NULL
"""
Place = tuple[int, int, int]
"""A document's number, and a name's start and end in it."""


class Found(NamedTuple):
    surface: str
    type: str
    entity_id: int | None


class GoldSet(NamedTuple):
    texts: list[str]
    entities: dict[Place, Hashable]
    spans_documents: bool = True


def read_test(file: Path) -> GoldSet:
    """Names of people, organisations and places that have a Wikidata id."""
    documents = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    entities: dict[Place, Hashable] = {}
    for number, document in enumerate(documents):
        for label in document["labels"]:
            start, end = trimmed_name(document["text"], *label["span"])
            is_name = document["text"][start:end] != document["text"][start:end].lower()
            is_typed = not _NAMED_CLASSES.isdisjoint(label["type"].split("|"))
            if is_name and is_typed and label["entity_id"].startswith("Q"):
                entities.setdefault((number, start, end), label["entity_id"])
    return GoldSet([document["text"] for document in documents], entities)


def read_redocred(file: Path) -> GoldSet:
    texts, entities = [], dict[Place, Hashable]()
    for number, document in enumerate(json.loads(gzip.decompress(file.read_bytes()))):
        text, places = _detokenised(document["sents"])
        texts.append(text)
        for entity, mentions in enumerate(document["vertexSet"]):
            for mention in (one for one in mentions if one["type"] in ("PER", "ORG", "LOC")):
                tokens = places[mention["sent_id"]][slice(*mention["pos"])]
                start, end = trimmed_name(text, tokens[0][0], tokens[-1][1])
                entities[number, start, end] = (number, entity)
    return GoldSet(texts, entities, spans_documents=False)


def _detokenised(sentences: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    text, places = "", list[list[tuple[int, int]]]()
    for sentence in sentences:
        places.append([])
        for token in sentence:
            is_attached = token in (",", ".", ";", ":", ")", "'s", "-") or text[-1:] in "(-"
            text += "" if is_attached else " "
            places[-1].append((len(text), len(text) + len(token)))
            text += token
    return text, places


def find_names(texts: list[str]) -> dict[Place, Found]:
    with tempfile.TemporaryDirectory() as folder:
        file, workspace = Path(folder, "texts.jsonl"), Path(folder, "workspace")
        lines = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
        file.write_text("".join(lines))
        api.run("test", file, workspace=workspace, workers=1)
        with api.query(_FOUND, workspace=workspace) as result:
            return {row[:3]: Found(*row[3:]) for row in result.fetchall()}


def by_surname(found: dict[Place, Found]) -> Iterator[tuple[Place, Hashable]]:
    """A first or last name joins the nearest full name in its document."""
    full = defaultdict(list)
    for (number, start, _), name in found.items():
        if name.type == PERSON and len(words := name.surface.split()) > 1:
            for word in (words[0], words[-1]):
                full[number, word].append((start, name.surface))
    for place, name in found.items():
        near = ((abs(start - place[1]), whole) for start, whole in full[place[0], name.surface])
        yield place, min(near, default=(0, name.surface))[1]


def b_cubed(pairs: list[tuple[Hashable, Hashable]]) -> list[float]:
    """Precision, recall and F1, from each name's gold entity and the one that it was given."""
    both, (gold, given) = Counter(pairs), map(Counter, zip(*pairs, strict=True))
    precision = fmean(both[pair] / given[pair[1]] for pair in pairs)
    recall = fmean(both[pair] / gold[pair[0]] for pair in pairs)
    return [precision, recall, 2 * precision * recall / (precision + recall)]


def score_set(title: str, gold: GoldSet) -> Iterator[list[str]]:
    found = find_names(gold.texts)
    places = [place for place in gold.entities if place in found]
    systems: dict[str, dict[Place, Hashable]] = {
        "equal strings": {place: name.surface for place, name in found.items()},
        "the surname rule": dict(by_surname(found)),
        "nerpipe": {place: name.entity_id or place for place, name in found.items()},
    }
    for system, given in systems.items():
        pairs: list[tuple[Hashable, Hashable]] = [
            (gold.entities[place], (given[place], None if gold.spans_documents else place[0]))
            for place in places
        ]
        share = percent(len(places) / len(gold.entities))
        yield [title, f"{len(gold.entities):,}", share, system, *map(percent, b_cubed(pairs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--tuning", action="store_true", help="only Re-DocRED")
    options = parser.parse_args()
    sets = {"Re-DocRED": read_redocred(options.data / "names/redocred/dev_revised.json.gz")}
    if not options.tuning:
        for title, stem in TESTS.items():
            sets[title] = read_test(options.data / f"entities/{stem}.benchmark.jsonl.gz")
    rows = [row for title, gold in sets.items() for row in score_set(title, gold)]
    print_table(["Set", "Gold names", "Found", "Entities by", "P", "R", "F1"], rows)


if __name__ == "__main__":
    main()

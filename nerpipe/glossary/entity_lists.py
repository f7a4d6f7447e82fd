"""Write the leading entities to a file.

It is either a sheet that a reviewer can correct, or a graph of who appears with whom.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from nerpipe.files.atomic import replacing, write_whole
from nerpipe.files.endings import checked_ending
from nerpipe.glossary.cells import printable
from nerpipe.glossary.entries import VARIANT_SEPARATOR, Cell
from nerpipe.glossary.writing import write_csv
from nerpipe.glossary.xlsx import write_xlsx

Rows = list[dict[str, Any]]
# The columns, with their widths in a spreadsheet.
_COLUMNS = {
    "name": 36,
    "type": 13,
    "merge_into": 24,
    "split_off": 20,
    "rename": 24,
    "retype": 13,
    "doc_freq": 11,
    "freq": 9,
    "spellings": 60,
    "wikipedia_title": 30,
}


def write_entities(file: Path, entities: Rows) -> None:
    ending = checked_ending(file, (".csv", ".xlsx", ".jsonl"))
    if ending == ".jsonl":
        write_whole(file, b"".join(msgspec.json.encode(entity) + b"\n" for entity in entities))
        return
    with replacing(file) as partial:
        if ending == ".csv":
            write_csv(partial, _COLUMNS, _cells(entities))
        else:
            write_xlsx(
                partial, _COLUMNS, _cells(entities), title="Entities", first_editable="merge_into"
            )


def write_network(file: Path, entities: Rows, pairs: Rows) -> None:
    import networkx

    ending, graph = checked_ending(file, (".gexf", ".graphml")), networkx.Graph()
    for entity in entities:
        described = {"label": printable(entity["name"]), "type": printable(entity["type"])}
        graph.add_node(str(entity["entity_id"]), **described, documents=entity["doc_freq"])
    for pair in pairs:
        ends = str(pair["entity_id"]), str(pair["other_id"])
        graph.add_edge(*ends, weight=pair["doc_freq"], sentences=pair["sentences"])
    with replacing(file) as partial, partial.open("wb") as stream:
        (networkx.write_gexf if ending == ".gexf" else networkx.write_graphml)(graph, stream)


def _cells(entities: Iterable[dict[str, Any]]) -> Iterator[list[Cell]]:
    for entity in entities:
        cells = entity | {"spellings": VARIANT_SEPARATOR.join(entity["spellings"]) or None}
        yield [printable(c) if isinstance(c, str) else c for c in map(cells.get, _COLUMNS)]

"""Read examples from files. To add a format, write a reader and name it in `_READERS`."""

from collections.abc import Iterable, Iterator

import fsspec

from nerpipe.examples.conllu import read_conllu
from nerpipe.examples.example import Example
from nerpipe.examples.jsonl import read_jsonl

_READERS = {".jsonl": read_jsonl, ".conllu": read_conllu}


def read_examples(sources: Iterable[str]) -> Iterator[Example]:
    for source in sources:
        reader = _READERS["." + source.removesuffix(".gz").rpartition(".")[2]]
        with fsspec.open(source, "rt", compression="infer", encoding="utf-8-sig") as lines:
            yield from reader(lines, source)

"""Read examples from files. To add a format, write a reader and name it in `_READERS`."""

from collections.abc import Iterable, Iterator

from nerpipe.errors import NerpipeError
from nerpipe.examples.conllu import read_conllu
from nerpipe.examples.example import Example
from nerpipe.examples.jsonl import read_jsonl
from nerpipe.sources.decoding import open_text
from nerpipe.sources.file_types import ending_of
from nerpipe.sources.opening import source_file

_READERS = {".jsonl": read_jsonl, ".conllu": read_conllu}


def read_examples(sources: Iterable[str]) -> Iterator[Example]:
    for source in sources:
        if ending_of(source) not in _READERS:
            raise NerpipeError(f"{source}: files of examples end in {', '.join(_READERS)}.")
        with open_text(source_file(source), None) as lines:
            yield from _READERS[ending_of(source)](lines, source)

"""Read examples from files, folders, globs, archives and URLs.

To add a format, write a reader and name it in `_LINE_READERS` or `_XML_READERS`.
"""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from nerpipe.errors import NerpipeError
from nerpipe.examples.acter import is_acter, read_acter
from nerpipe.examples.brat import read_brat
from nerpipe.examples.conllu import read_conllu
from nerpipe.examples.example import PARTS, Example, Span
from nerpipe.examples.genia import read_genia
from nerpipe.examples.iob import read_iob
from nerpipe.examples.jsonl import read_jsonl
from nerpipe.examples.rd_tec import read_rd_tec
from nerpipe.sources.archives import members_of
from nerpipe.sources.decoding import open_text
from nerpipe.sources.discovery import list_files
from nerpipe.sources.file_types import ARCHIVES, ending_of, is_clutter, stem_of
from nerpipe.sources.limits import Expansion
from nerpipe.sources.opening import packed_file, source_file
from nerpipe.sources.records import SourceFile
from nerpipe.sources.xml_root import root_name
from nerpipe.text.words import INVISIBLE

log = logging.getLogger(__name__)
_LINE_READERS = {
    **dict.fromkeys([".jsonl", ".ndjson"], read_jsonl),
    ".conllu": read_conllu,
    **dict.fromkeys([".conll", ".iob", ".iob2", ".bio", ".tsv", ".txt"], read_iob),
}
_XML_READERS = {"set": read_genia, "paper": read_rd_tec}  # The keys are root elements.
_ENDINGS = [*_LINE_READERS, ".ann", ".xml"]
# With at least this many files, each file counts as one document. A smaller set, such as train, dev
# and test, has many documents in each file.
_FILES_AS_DOCUMENTS = 6
WITH_ENTITIES = "#with-entities"
_NOTES = re.compile(r"^read_?me|^licen[cs]e|licen[cs]e$", re.IGNORECASE)
_VISIBLE = re.compile(rf"[^\s{INVISIBLE}](.*[^\s{INVISIBLE}])?", re.DOTALL)


def read_examples(sources: Iterable[str]) -> Iterator[Example]:
    """Read the examples of each source. An ending of #train, #dev or #test picks that part."""
    for source in sources:
        location, part = split_part(source)
        count = 0
        for example in _read_location(location):
            if part is None or example.in_part() == part:
                count += 1
                yield _trimmed(example)
        if not count:
            raise NerpipeError(
                f"{source}: there are no examples here. "
                + (
                    "It has too few documents to be split by chance, so split it into files."
                    if part
                    else f"Files of examples end in {' '.join(_ENDINGS)}."
                )
            )


def split_part(source: str) -> tuple[str, str | None]:
    location, mark, part = source.rpartition("#")
    return (location, part) if mark and part in PARTS else (source, None)


def _read_location(location: str) -> Iterator[Example]:
    files = {file.name: file for file in _files(location.removesuffix(WITH_ENTITIES))}
    if is_acter(files):
        return read_acter(files, with_entities=location.endswith(WITH_ENTITIES))
    if location.endswith(WITH_ENTITIES):
        raise NerpipeError(f"{location}: only ACTER has a form {WITH_ENTITIES}. Leave that off.")
    return _read_files(files)


def _files(location: str) -> list[SourceFile]:
    paths = list_files(location)
    if len(paths) == 1 and ending_of(paths[0]) in (".ann", ".txt"):
        paths = _with_brat_partner(paths[0])
    files: list[SourceFile] = []
    for path in paths:
        files += _members(path) if ending_of(path) in ARCHIVES else [source_file(path)]
    return files


def _with_brat_partner(path: str) -> list[str]:
    try:
        pair = [_with_ending(path, ".ann"), _with_ending(path, ".txt")]
        return [found for name in pair for found in list_files(name)] or [path]
    except NerpipeError:
        return [path]


def _members(path: str) -> Iterator[SourceFile]:
    """Read an archive's files of examples into memory.

    They can't be streamed, because a tar file can only be read forwards and brat needs two files at
    once.
    """
    expansion = Expansion(path)
    for member in members_of(source_file(path, expansion), expansion):
        if ending_of(member.path) in _ENDINGS and not is_clutter(member.path):
            with member.unpack() as open_member, open_member() as stream:
                content = stream.read()
            yield packed_file(f"{path}/{member.path}", partial(_open_bytes, content), expansion)


def _open_bytes(content: bytes) -> nullcontext[io.BytesIO]:
    return nullcontext(io.BytesIO(content))


def _read_files(by_name: dict[str, SourceFile]) -> Iterator[Example]:
    xml: defaultdict[str, list[SourceFile]] = defaultdict(list)
    is_brat = any(ending_of(name) == ".ann" for name in by_name)
    left_out, shared = [], min((name.rfind("/") + 1 for name in by_name), default=0)
    for name, file in sorted(by_name.items()):
        ending, is_note = ending_of(name), _NOTES.search(stem_of(name))
        if ending == ".ann":
            yield _read_brat_pair(file, by_name.get(_with_ending(name, ".txt")))
        elif ending == ".txt" and is_brat:
            left_out += [] if _with_ending(name, ".ann") in by_name else [name]
        elif ending not in _ENDINGS or (len(by_name) > 1 and is_note):
            left_out += [] if ending == ".conf" or is_note else [name]
        elif ending == ".xml":
            xml[_xml_format(file)].append(file)
        else:
            with open_text(file, None) as lines:
                for example in _LINE_READERS[ending](lines, name):
                    is_nameless = example.doc is None and len(by_name) >= _FILES_AS_DOCUMENTS
                    yield replace(example, doc=name[shared:]) if is_nameless else example
    for root, files in xml.items():
        yield from _XML_READERS[root](files)
    if left_out and len(left_out) < len(by_name):
        log.warning(
            "Left out %d file(s) with no annotations, such as %s.", len(left_out), left_out[0]
        )


def _read_brat_pair(annotations: SourceFile, text: SourceFile | None) -> Example:
    if text is None:
        raise NerpipeError(
            f"{annotations.name}: its .txt file is missing. Put it in the same folder."
        )
    with open_text(text, None) as stream:
        content = stream.read()
    with open_text(annotations, None) as lines:
        return read_brat(lines, content, annotations.name)


def _xml_format(file: SourceFile) -> str:
    root = root_name(file)
    if root not in _XML_READERS:
        raise NerpipeError(
            f"{file.name}: XML that starts with <{root}> is no annotation format that nerpipe reads. "
            "Convert it to JSON Lines."
        )
    return root


def _with_ending(name: str, ending: str) -> str:
    return name.rpartition(".")[0] + ending


def _trimmed(example: Example) -> Example:
    """Trim white space and invisible marks from the edges of spans.

    Annotation tools leave them there, because a double click selects the space after a word too.
    """
    spans = []
    for start, end, label in example.spans:
        if visible := _VISIBLE.search(example.text, start, end):
            start, end = visible.span()
        spans.append(Span(start, end, label))
    return example if spans == example.spans else replace(example, spans=spans)

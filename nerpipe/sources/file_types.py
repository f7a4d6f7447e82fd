"""What a file's name says about it: its compression, and which function reads it."""

import re
from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from nerpipe.errors import SourceError
from nerpipe.sources.records import Item, ReadOptions, SourceFile

Reader = Callable[[SourceFile, ReadOptions], Iterator[Item]]

# Readers in nerpipe.sources.formats, by name so that each is imported only when it is needed.
READERS = {
    ".csv": "delimited:read_csv",
    ".tsv .tab": "delimited:read_tsv",
    ".jsonl .ndjson": "json_document:read_lines_or_array",
    ".json": "json_document:read_json",
    ".parquet .pq": "parquet:read_parquet",
    ".xlsx .xlsm": "xlsx:read_xlsx",
    ".txt .text": "plain_text:read_text",
    ".xml .rss .atom .rdf": "xml_document:read_xml",
    ".html .htm .xhtml": "html_page:read_html",
    ".warc .wet": "warc:read_warc",
    "wiki_NN": "extracted_wiki:read_extracted_wiki",
}
ARCHIVES = (".zip", ".tar")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}

_READER_OF = {ending: name for endings, name in READERS.items() for ending in endings.split()}
_SHORT_ENDINGS = {".tgz": ".tar.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz", ".tzst": ".tar.zst"}
_DUMP_PART = re.compile(r"\.xml-p\d+p\d+")
_WIKIEXTRACTOR = re.compile(r"wiki_\d+")
_DUMP_INDEX = re.compile(r"multistream-index\d*\.txt")
_CLUTTER = re.compile(
    r"^(\.|~\$|(__MACOSX|_SUCCESS|Thumbs\.db|desktop\.ini)$)"
    r"|(\.(part|partial|crdownload|download|filepart|aria2|tmp)|~)$",
    re.IGNORECASE,
)


def compression_of(path: str) -> str | None:
    return _split(path)[2]


def ending_of(path: str) -> str:
    """The format's ending, such as `.csv` for `News.CSV.gz`."""
    stem, ending, _ = _split(path)
    if not ending and _WIKIEXTRACTOR.fullmatch(stem):
        return "wiki_NN"
    return ".xml" if _DUMP_PART.fullmatch(ending) else ending


def stem_of(path: str) -> str:
    return _split(path)[0]


def is_readable(path: str) -> bool:
    ending = ending_of(path)
    return ending in _READER_OF or ending in ARCHIVES


def is_clutter(relative_path: str) -> bool:
    """Hidden files, Office locks, partial downloads and dump indexes, or anything inside one."""
    parts = [part for part in relative_path.split("/") if part not in (".", "..")]
    return any(_CLUTTER.search(part) or is_dump_index(part) for part in parts)


def is_dump_index(path: str) -> bool:
    return _DUMP_INDEX.search(path) is not None


def reader_for(path: str) -> Reader:
    if ending_of(path) not in _READER_OF:
        raise unknown_type(path)
    return resolve_name(f"nerpipe.sources.formats.{_READER_OF[ending_of(path)]}")


def unknown_type(path: str) -> SourceError:
    return SourceError(
        f"{path}: the name doesn't end like a format that nerpipe reads. "
        f"Convert or rename it. {known_endings()}"
    )


def known_endings() -> str:
    endings = [name.split()[0] for name in READERS if name.startswith(".")] + list(ARCHIVES)
    return f"Readable files end in {' '.join(endings)}, plain or with {' '.join(COMPRESSIONS)}."


def _split(path: str) -> tuple[str, str, str | None]:
    if path.startswith(("http://", "https://")):
        path = re.sub(r"\?[^/]*", "", path)
    stem, ending = _cut_ending(path.rsplit("/", 1)[-1])
    if ending in _SHORT_ENDINGS:
        stem, ending = _cut_ending(stem + _SHORT_ENDINGS[ending])
    if ending in COMPRESSIONS:
        return *_cut_ending(stem), COMPRESSIONS[ending]
    return stem, ending, None


def _cut_ending(name: str) -> tuple[str, str]:
    stem, dot, ending = name.rpartition(".")
    return (stem, dot + ending.lower()) if dot else (name, "")

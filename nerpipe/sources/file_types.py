"""What a file's name says about it: its compression, and which function reads it."""

import re
from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from nerpipe.errors import SourceError
from nerpipe.files.urls import is_web
from nerpipe.sources.records import Item, ReadOptions, SourceFile

Reader = Callable[[SourceFile, ReadOptions], Iterator[Item]]

# These readers are in nerpipe.sources.formats. They are given by name, so that each is imported
# only when it is needed.
READERS = {
    ".csv": "delimited:read_csv",
    ".tsv .tab": "delimited:read_tsv",
    ".jsonl .ndjson": "json_document:read_lines_or_array",
    ".json": "json_document:read_json",
    ".parquet .pq": "parquet:read_parquet",
    ".xlsx .xlsm": "xlsx:read_xlsx",
    ".txt .text": "plain_text:read_text",
    ".xml .rdf": "xml_document:read_xml",
    ".rss .atom": "xml_document:read_only_feed",
    ".html .htm .xhtml": "html_page:read_html",
    ".warc .wet": "warc:read_warc",
    ".docx": "docx:read_docx",
    ".pdf": "pdf:read_pdf",
    ".md .markdown": "markdown:read_markdown",
    ".tmx .xlf .xliff .sdlxliff .mqxliff .mxliff": "xml_document:read_xml",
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


def name_of(path: str) -> str:
    """The last part of a path or a URL, without a URL's parameters."""
    return (re.sub(r"\?[^/]*", "", path) if is_web(path) else path).rsplit("/", 1)[-1]


def stem_of(path: str) -> str:
    return _split(path)[0]


def is_readable(path: str) -> bool:
    ending = ending_of(path)
    return ending in _READER_OF or ending in ARCHIVES


def depends_on_language(path: str) -> bool:
    """Tell whether the corpus's language may change the text that is read from this file.

    The language picks the side of a translation, and decides how a PDF's broken words are joined.
    """
    ending = ending_of(path)
    is_unknown = ending not in _READER_OF  # An archive or a URL may hold any format.
    return is_unknown or _READER_OF[ending].endswith((":read_xml", ":read_pdf"))


def is_clutter(relative_path: str) -> bool:
    """Tell whether a path is a hidden file, an Office lock, a partial download or a dump's index.

    Anything inside a folder with such a name counts too.
    """
    parts = [part for part in relative_path.split("/") if part not in (".", "..")]
    return any(_CLUTTER.search(part) or is_dump_index(part) for part in parts)


def is_dump_index(path: str) -> bool:
    return _DUMP_INDEX.search(path) is not None


def reader_for(file: SourceFile) -> Reader:
    if file.ending not in _READER_OF:
        raise unknown_type(file.name)
    return resolve_name(f"nerpipe.sources.formats.{_READER_OF[file.ending]}")


def unknown_type(path: str) -> SourceError:
    return SourceError(
        f"{path}: the name doesn't end like a format that nerpipe reads. "
        f"Convert or rename it. {known_endings()}"
    )


def known_endings() -> str:
    endings = [name.split()[0] for name in READERS if name.startswith(".")] + list(ARCHIVES)
    return f"Readable files end in {' '.join(endings)}, plain or with {' '.join(COMPRESSIONS)}."


def _split(path: str) -> tuple[str, str, str | None]:
    stem, ending = _cut_ending(name_of(path))
    if ending in _SHORT_ENDINGS:
        stem, ending = _cut_ending(stem + _SHORT_ENDINGS[ending])
    if ending in COMPRESSIONS:
        return *_cut_ending(stem), COMPRESSIONS[ending]
    return stem, ending, None


def _cut_ending(name: str) -> tuple[str, str]:
    stem, dot, ending = name.rpartition(".")
    return (stem, dot + ending.lower()) if dot else (name, "")

"""A Markdown file is one document: its prose, without code blocks, pictures or addresses."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

import yaml
from markdown_it import MarkdownIt

from nerpipe.sources.checks import printable
from nerpipe.sources.decoding import Oversize, all_of, open_text
from nerpipe.sources.file_types import stem_of
from nerpipe.sources.limits import too_long
from nerpipe.sources.records import Item, ReadOptions, Record, Rejected, SourceFile
from nerpipe.sources.tables.cells import as_string
from nerpipe.sources.tables.dates import DateColumn
from nerpipe.sources.web.fragments import fragment_text

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n(.{0,20000}?)\n\+\+\+[ \t]*(?:\n|\Z)", re.S)
# This matches footnote marks, and the template tags of static site generators.
_NOT_PROSE = re.compile(r"\[\^[^\]\s]{1,40}\]:?|\{\{[<%][^\n]{0,500}?[>%]\}\}|\{%[^\n]{0,500}?%\}")


def read_markdown(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, options.encoding) as stream:
        source = all_of(stream, options.max_document_chars)
    if isinstance(source, Oversize):
        yield Rejected("", too_long("text", source.chars, options.max_document_chars))
        return
    fields, source = _split_front_matter(re.sub(r"\r\n?", "\n", source))
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(_NOT_PROSE.sub("", source))
    tokens = [token for token in tokens if token.type not in ("fence", "code_block")]
    text = fragment_text(parser.renderer.render(tokens, parser.options, {}))
    heading = text.partition("\n")[0] if tokens and tokens[0].tag == "h1" else ""
    title = fields.pop("title", "") or heading or printable(stem_of(file.name))
    record = Record(position="", text=text, title=title, meta=fields)
    dates = DateColumn(file.name, options.date_order, list)
    if "date" in fields and (day := dates.read(fields["date"], "the front matter")):
        record.published = day
        del fields["date"]
    yield record
    yield from dates.notices()


def _split_front_matter(source: str) -> tuple[dict[str, str], str]:
    if match := _FRONT_MATTER.match(source):
        with suppress(yaml.YAMLError, RecursionError):
            # BaseLoader is safe, because it makes only strings, lists and dicts.
            fields = yaml.load(match[1], yaml.BaseLoader)
            if isinstance(fields, dict):
                plain = {key: value for key, value in fields.items() if isinstance(value, str)}
                return plain, source[match.end() :]
    if match := _TOML_FRONT_MATTER.match(source):
        with suppress(tomllib.TOMLDecodeError):
            fields = tomllib.loads(match[1])
            return {key: as_string(value) for key, value in fields.items()}, source[match.end() :]
    return {}, source

"""Read the ACTER data set in its own layout.

It has texts, IOB files that tag their tokens, and lists of terms.
"""

import re
from collections.abc import Iterable, Iterator

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import TERM, Example, Span
from nerpipe.examples.iob import tags_to_spans
from nerpipe.sources.decoding import open_text
from nerpipe.sources.records import SourceFile
from nerpipe.text.forms import caseless_form
from nerpipe.text.words import tokenize

_TAGS = re.compile(
    r"(?P<root>.*)/annotations/sequential_annotations/iob_annotations/with(?:out)?_named_entities/"
    r"(?P<doc>(?P<domain>[^/_]+_[^/_]+)_[^/]+)_seq_terms(?P<names>_nes)?\.tsv"
)
_KEPT = re.compile(r'[^\s"]')


def is_acter(names: Iterable[str]) -> bool:
    """Say whether these files include an ACTER file of tags together with its text.

    Files of tags without their texts are read as plain IOB instead.
    """
    known = set(names)
    return any(_text_name(match) in known for match in map(_TAGS.fullmatch, known) if match)


def read_acter(files: dict[str, SourceFile], *, with_entities: bool) -> Iterator[Example]:
    """Read each ACTER text with its terms.

    The IOB files mark only the outermost terms. Any term from the domain's list that occurs inside
    one of those is added as a nested span.
    """
    lists: dict[str, frozenset[str]] = {}
    for name in sorted(files):
        match = _TAGS.fullmatch(name)
        if not match or bool(match["names"]) != with_entities:
            continue
        domain = match["domain"]
        if domain not in lists:
            listed = f"unique_annotation_lists/{domain}_terms{match['names'] or ''}.tsv"
            lines = _read(files, f"{match['root']}/annotations/{listed}").splitlines()
            lists[domain] = frozenset(caseless_form(line.split("\t")[0]) for line in lines) - {""}
        text = _read(files, _text_name(match))
        outermost = _align(_read(files, name), text, name)
        nested = [inner for span in outermost for inner in _listed_in(text, span, lists[domain])]
        yield Example(
            text=text,
            spans=sorted({*outermost, *nested}),
            doc=match["doc"],
            domain=domain,
            term_list=lists[domain],
        )


def _text_name(tags: re.Match[str]) -> str:
    return f"{tags['root']}/texts/{tags['doc']}.txt"


def _read(files: dict[str, SourceFile], name: str) -> str:
    if name not in files:
        raise NerpipeError(f"{name}: this part of ACTER is missing. Get the whole data set again.")
    with open_text(files[name], None) as stream:
        return stream.read()


def _align(rows: str, text: str, name: str) -> list[Span]:
    """Find where the terms that an IOB file tags stand in the text.

    The file's tokens differ from the text only in spaces and quotation marks, so those are ignored.
    """
    places = [match.start() for match in _KEPT.finditer(text)]
    kept, done, bounds, tags = "".join(_KEPT.findall(text)), 0, [], []
    for number, row in enumerate(rows.splitlines(), 1):
        token, _, tag = row.strip().partition("\t")
        if token := "".join(_KEPT.findall(token)):
            if tag not in ("B", "I", "O") or not kept.startswith(token, done):
                raise NerpipeError(
                    f"{name}, line {number}: this is not the text's next token with B, I or O. Get "
                    "the data set again."
                )
            bounds.append((places[done], places[done + len(token) - 1] + 1))
            tags.append(tag)
            done += len(token)
    return [Span(bounds[a][0], bounds[b - 1][1], TERM) for a, b, _ in tags_to_spans(tags)]


def _listed_in(text: str, span: Span, terms: frozenset[str]) -> Iterator[Span]:
    tokens = tokenize(text[span.start_char : span.end_char])
    for start in (span.start_char + tokens.starts).tolist():
        for end in (span.start_char + tokens.ends).tolist():
            if caseless_form(text[start:end]) in terms:
                yield Span(start, end, TERM)

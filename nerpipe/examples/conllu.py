"""CoNLL-U treebanks: each word is a span labelled with its universal part of speech."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, from_tokens

_N_COLUMNS = 10


def read_conllu(lines: Iterable[str], name: str) -> Iterator[Example]:
    n_documents = 0
    for blank, block in groupby(enumerate(lines, 1), lambda line: not line[1].strip()):
        if blank:
            continue
        numbered = list(block)
        n_documents += any(line.startswith("# newdoc") for _, line in numbered)
        doc = f"{name.rpartition('/')[2]}:{n_documents}" if n_documents else None
        rows = [
            _cells(line, f"{name}, line {n}") for n, line in numbered if not line.startswith("#")
        ]
        if words := list(_words([row for row in rows if "." not in row[0]])):
            forms, tags, space_after = map(list, zip(*words, strict=True))
            spans = [(index, index + 1, tag) for index, tag in enumerate(tags)]
            yield from_tokens(forms, spans, doc=doc, space_after=space_after)


def _cells(line: str, where: str) -> list[str]:
    cells = line.rstrip("\r\n").split("\t")
    if len(cells) != _N_COLUMNS:
        raise NerpipeError(
            f"{where}: there are {len(cells)} tab-separated columns, and CoNLL-U has "
            f"{_N_COLUMNS}. Mend the line."
        )
    return cells


def _words(rows: list[list[str]]) -> Iterator[tuple[str, str, bool]]:
    """Yield each word's form, its tag and whether a space follows it.

    A token of several words is split if the words spell it, as "do" and "n't" spell "don't". French
    "du" is listed as "de" and "le", which is not what any text says. Such a token stays whole and
    takes the tag of its first word.
    """
    remaining = iter(rows)
    for row in remaining:
        first, _, last = row[0].partition("-")
        parts = list(islice(remaining, int(last) - int(first) + 1)) if last else [row]
        spaced = "SpaceAfter=No" not in row[9]
        if "".join(part[1] for part in parts) == row[1]:
            yield from ((part[1], part[3], spaced and part is parts[-1]) for part in parts)
        elif parts:
            yield row[1], parts[0][3], spaced

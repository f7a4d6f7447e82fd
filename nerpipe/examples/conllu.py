"""CoNLL-U treebanks: each word is a span labelled with its universal part of speech."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, from_tokens

_N_COLUMNS = 10


def read_conllu(lines: Iterable[str], name: str) -> Iterator[Example]:
    for blank, block in groupby(enumerate(lines, 1), lambda line: not line[1].strip()):
        if blank:
            continue
        forms, tags, space_after = [], [], []
        joined_until, space_after_joined = 0, True
        for number, line in block:
            if line.startswith("#"):
                continue
            cells = line.rstrip("\r\n").split("\t")
            if len(cells) != _N_COLUMNS:
                raise NerpipeError(
                    f"{name}, line {number}: there are {len(cells)} tab-separated columns, and "
                    f"CoNLL-U has {_N_COLUMNS}. Mend the line."
                )
            spaced = "SpaceAfter=No" not in cells[9]
            if "-" in cells[0]:  # "don't", before its words "do" and "n't"
                joined_until, space_after_joined = int(cells[0].split("-")[1]), spaced
            elif "." not in cells[0]:
                forms.append(cells[1])
                tags.append(cells[3])
                if len(forms) <= joined_until:
                    spaced = len(forms) == joined_until and space_after_joined
                space_after.append(spaced)
        if forms:
            spans = [(index, index + 1, tag) for index, tag in enumerate(tags)]
            yield from_tokens(forms, spans, space_after=space_after)

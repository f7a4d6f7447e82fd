"""brat's standoff format: a text file, and an .ann file of character offsets beside it."""

import logging
import re
from collections.abc import Iterable
from itertools import pairwise

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span
from nerpipe.text.forms import plain_form

log = logging.getLogger(__name__)
_ENTITY = re.compile(r"T\S*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)", re.DOTALL)


def read_brat(lines: Iterable[str], text: str, name: str) -> Example:
    """Read a text's entities. Relations, events, attributes and notes are skipped."""
    entities = []
    for number, line in enumerate(lines, 1):
        if line.startswith("T"):
            if not (match := _ENTITY.fullmatch(line)):
                raise NerpipeError(
                    f"{name}, line {number}: an entity is an id, a tab, its type and offsets, a tab "
                    'and its text, as in "T1\\tCity 0 5\\tParis". Mend the line.'
                )
            parts = [tuple(map(int, part.split())) for part in match[2].split(";")]
            entities.append((number, match[1], sorted(parts), match[3]))

    # Plain forms are compared, because some tools leave invisible marks out of an entity's text.
    def misplaced(text: str) -> list[int]:
        return [
            number
            for number, _, parts, surface in entities
            if not surface.split()
            or plain_form(" ".join(text[start:end] for start, end in parts)) != plain_form(surface)
        ]

    # Version control or an editor may have changed the line ends since the text was annotated, so
    # use the line ends that fit the offsets best.
    unix = text.replace("\r\n", "\n")
    text = min([text, unix, unix.replace("\n", "\r\n")], key=lambda text: len(misplaced(text)))
    if wrong := misplaced(text):
        raise NerpipeError(
            f"{name}, line {wrong[0]}: the text file has other words at these offsets. Restore the "
            "text as it was when it was annotated."
        )
    n_split = sum(
        any(text[before[1] : after[0]].strip() for before, after in pairwise(parts))
        for _, _, parts, _ in entities
    )
    if n_split:
        log.warning("%s: %d discontinuous span(s) are read with their gaps filled.", name, n_split)
    spans = [Span(parts[0][0], parts[-1][1], label) for _, label, parts, _ in entities]
    return Example(text=text, spans=spans, doc=name.rpartition("/")[2])

"""Read text that came as a list of tokens the way that its raw form would be read."""

import re

import numpy as np

from nerpipe.text.words import Indices, Tokens, tokenize

_ADDED_SPACE = re.compile(
    r" (?=(?:[.,;:!?%)\]}]+|['’](?:s|re|ve|ll|d|m)|n['’]t)(?: |$))|(?<=[(\[{$£€]) "
    r"|(?<=\w) (?=[-/] \w)|(?<=\w [-/]) (?=\w)"
)


def without_added_spaces(joined: str) -> tuple[str, Indices]:
    """Remove the spaces that running text would not have from tokens joined by spaces.

    Return the new text and, for each of its characters, its position in `joined`.
    """
    added = [match.start() for match in _ADDED_SPACE.finditer(joined)]
    return _ADDED_SPACE.sub("", joined), np.delete(np.arange(len(joined)), added)


def retokenize(joined: str) -> Tokens:
    """Tokenise the text of `without_added_spaces`, giving offsets that point into `joined`."""
    text, place = without_added_spaces(joined)
    tokens = tokenize(text)
    return Tokens(tokens.forms, place[tokens.starts], place[tokens.ends - 1] + 1, tokens.spaced)

"""Read text that came as a list of tokens the way that its raw form would be read."""

import re

import numpy as np

from nerpipe.text.words import Tokens, tokenize

_ADDED_SPACE = re.compile(
    r" (?=(?:[.,;:!?%)\]}]+|['’](?:s|re|ve|ll|d|m)|n['’]t)(?: |$))|(?<=[(\[{$£€]) "
    r"|(?<=\w) (?=[-/] \w)|(?<=\w [-/]) (?=\w)"
)


def retokenize(joined: str) -> Tokens:
    """`joined` has a space between all tokens. The offsets that come back point into it."""
    added = [match.start() for match in _ADDED_SPACE.finditer(joined)]
    tokens = tokenize(_ADDED_SPACE.sub("", joined))
    place = np.delete(np.arange(len(joined)), added)
    return Tokens(tokens.forms, place[tokens.starts], place[tokens.ends - 1] + 1, tokens.spaced)

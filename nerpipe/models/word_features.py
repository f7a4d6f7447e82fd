"""The hashed features of a word's spelling, which the fast encoder reads."""

from functools import lru_cache
from itertools import groupby

import numpy as np

from nerpipe.text.forms import plain_form, stable_hash
from nerpipe.text.words import Indices

N_RESERVED = 3
"""Buckets 0 and 1 say whether a space precedes the token, and bucket 2 stands for a hidden word."""


def feature_buckets(forms: list[str], *, n_buckets: int, affixes: bool) -> Indices:
    """Return the hash bucket of each feature of each form, as [form, feature]."""
    hashes = np.array([_feature_hashes(form, affixes) for form in forms], np.int64)
    hashes = hashes.reshape(-1, len(_feature_hashes("", affixes)))
    return N_RESERVED + hashes % (n_buckets - N_RESERVED)


@lru_cache(maxsize=200_000)
def _feature_hashes(form: str, affixes: bool) -> tuple[int, ...]:
    plain = plain_form(form)
    lower = plain.casefold()
    # The word is hashed twice, so that two words rarely share both rows.
    features = [lower, lower, lower[:3], lower[-2:], lower[-4:], word_shape(plain)]
    if affixes:
        features += [form[:2], lower[:4], lower[:6], form[-1:], lower[-3:], lower[-6:]]
    return tuple([stable_hash(f"{kind}{feature}") for kind, feature in enumerate(features)])


def word_shape(form: str) -> str:
    if form.isascii() and form.isalpha() and form[1:].islower():  # This shortcut covers most words.
        return "X" + "x" * min(len(form) - 1, 3) if form[0].isupper() else "x" * min(len(form), 3)
    kinds = (
        "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char
        for char in form[:24]
    )
    return "".join(kind * min(len(list(run)), 3) for kind, run in groupby(kinds))

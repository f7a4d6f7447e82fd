"""Phrases as hashes, so that millions can be kept and looked up without their text."""

from collections.abc import Callable

import numpy as np
import xxhash
from numpy.typing import NDArray

from nerpipe.text.forms import caseless_form, stable_hash
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices


def phrase_key(phrase: str) -> int:
    return stable_hash(caseless_form(phrase))


def span_keys(
    sequence: TokenSequence,
    starts: Indices,
    ends: Indices,
    fold: Callable[[str], str] = caseless_form,
) -> Indices:
    """Compute the `phrase_key` of each span of tokens.

    The hashes are taken from slices of one buffer, which is several times faster than building a
    string for each span.
    """
    forms = [fold(form).encode("utf-8", "surrogatepass") for form in sequence.vocabulary]
    spellings = np.array([forms, [b" " + form for form in forms]], object).reshape(2, -1)
    where = (sequence.spaced.astype(np.int8), sequence.form)
    sizes = np.fromiter(map(len, spellings.flat), np.int64).reshape(2, -1)[where]
    edges = np.concatenate([[0], sizes.cumsum()])
    text = b"".join(spellings[where].tolist())
    bounds = map(slice, (edges[starts] + sequence.spaced[starts]).tolist(), edges[ends].tolist())
    hashes = map(xxhash.xxh3_64_intdigest, map(text.__getitem__, bounds))
    return (np.fromiter(hashes, np.uint64, len(starts)) >> np.uint64(1)).view(np.int64)


def among(known: np.ndarray, keys: np.ndarray) -> NDArray[np.bool_]:
    """Say for each key whether it is in `known`, which must be sorted.

    `known` may be a memory-mapped file that all workers share.
    """
    if not len(known):
        return np.zeros(len(keys), np.bool_)
    # Looking the keys up in sorted order keeps the look-ups within the CPU's cache.
    distinct, which = np.unique(keys, return_inverse=True)
    return (known[known.searchsorted(distinct) % len(known)] == distinct)[which]

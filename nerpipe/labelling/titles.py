"""Look spans up among millions of titles, held as sorted hashes."""

import re

import numpy as np
import xxhash
from numpy.typing import NDArray

from nerpipe.text.forms import caseless_form, stable_hash
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

_QUALIFIER = re.compile(r"(?<=\S) \([^()]+\)$")


def title_key(title: str) -> int:
    """The hash that a title shares with its mentions: "Mercury (planet)" is "mercury"."""
    return phrase_key(_QUALIFIER.sub("", title) if title.endswith(")") else title)


def phrase_key(phrase: str) -> int:
    return stable_hash(caseless_form(phrase))


def are_titles(
    title_keys: Indices, sequence: TokenSequence, starts: Indices, ends: Indices
) -> NDArray[np.bool_]:
    """`title_keys` is sorted. It is usually a memory-mapped file that all workers share."""
    # The same hash as `phrase_key`, taken from slices of one buffer, which is several times faster.
    forms = [caseless_form(form).encode("utf-8", "surrogatepass") for form in sequence.vocabulary]
    spellings = np.array([forms, [b" " + form for form in forms]], object).reshape(2, -1)
    pieces = spellings[sequence.spaced.astype(np.int64), sequence.form].tolist()
    edges = np.concatenate([[0], np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()])
    bounds = map(slice, (edges[starts] + sequence.spaced[starts]).tolist(), edges[ends].tolist())
    hashes = map(xxhash.xxh3_64_intdigest, map(b"".join(pieces).__getitem__, bounds))
    keys = (np.fromiter(hashes, np.uint64, len(starts)) >> np.uint64(1)).view(np.int64)
    distinct, which = np.unique(keys, return_inverse=True)  # In order, look-ups stay in the cache.
    return (title_keys[title_keys.searchsorted(distinct) % len(title_keys)] == distinct)[which]

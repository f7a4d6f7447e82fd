"""Re-rank a corpus's undecided terms by their likeness to the accepted and the rejected ones.

Kernel ridge regression learns how the reviewers' decisions differ from what the ranks predicted.
The undecided terms' existing scores are then handed out again in the new order, so the scores keep
their scale and still determine the ranking.
"""

import re
import zlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nerpipe.database.engine import Engine

Matrix = NDArray[np.float32]
FEWEST_DECISIONS = 10
# These values were chosen on the French part of the ACTER data set.
_WEIGHT_OF_LIKENESS, _WEIGHT_OF_RANK = 0.3, 0.12
_HASHED_WIDTH, _PLACES, _COMPANIONS = 4096, 512, 1000
_STAND_INS, _STAND_IN_NOISE = 200, 4.0
_BY_PLACE = f"""
    SELECT number, hash(doc_id, sentence_start // 3000) % {_PLACES}, count(*) FROM sampled GROUP BY ALL
"""
_BY_COMPANION = f"""
    WITH once AS (SELECT DISTINCT number, doc_id, sentence_start FROM sampled)
    SELECT own.number, other.number, count(*)
    FROM once AS own JOIN once AS other USING (doc_id, sentence_start)
    WHERE other.number < {_COMPANIONS} GROUP BY ALL
"""
_CONFIDENCE = "SELECT number, 0, avg(round(score * 1e4)::INTEGER) / 1e4 FROM sampled GROUP BY ALL"


def teach(engine: Engine, corpus: str) -> None:
    engine.run("teaching/pool", corpus=corpus)
    pool = engine.connection.sql("FROM pool ORDER BY number").to_arrow_table()
    status = np.array(pool["status"].to_pylist())
    undecided = np.flatnonzero(status == "candidate")
    if len(status) - len(undecided) < FEWEST_DECISIONS or not len(undecided):
        return
    known, targets, noise = _lessons(status)
    likeness = 1 + _WEIGHT_OF_LIKENESS * _likeness(engine, pool, known)
    foretold = -_WEIGHT_OF_RANK * np.log(pool["place"].to_numpy() + 20)
    surprise = targets - foretold[known]
    weights = np.linalg.solve(likeness[known] + np.diag(noise), surprise - surprise.mean())
    fitness = (foretold + likeness @ weights).round(5)
    best_first = undecided[np.argsort(-fitness[undecided], kind="stable")]
    taught = {"group_id": pool["group_id"].take(best_first), "score": pool["score"].take(undecided)}
    engine.view_table("taught", pa.table(taught))
    engine.run("teaching/apply")


def _lessons(
    status: NDArray[np.str_],
) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]:
    """Return the terms to learn from, their targets, and the noise to assume in each target.

    The target is 1 for an accepted term and 0 for a rejected one. If all decisions are of one kind,
    as they are after importing an old glossary, some undecided terms stand in for the other kind.
    These get more noise, since their targets are only a guess.
    """
    known = np.flatnonzero(status != "candidate")
    targets = (status[known] == "accepted").astype(float)
    undecided = np.flatnonzero(status == "candidate")
    others = (
        undecided[:: len(undecided) // _STAND_INS + 1] if np.ptp(targets) == 0 else undecided[:0]
    )
    return (
        np.append(known, others),
        np.append(targets, np.full(len(others), 1 - targets[0])),
        np.append(np.ones(len(known)), np.full(len(others), _STAND_IN_NOISE)),
    )


def _likeness(engine: Engine, pool: pa.Table, known: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return how alike each term in the pool is to each `known` term.

    The measure adds up six similarities. They compare the terms' counts and other figures, their
    letters, their words, their first and last words, the stretches of text where they occur, and
    the terms that share sentences with them.
    """

    def counted(query: str, width: int) -> Matrix:
        rows, columns, counts = (
            one.to_numpy() for one in engine.connection.sql(query).to_arrow_table().columns
        )
        matrix = np.zeros((len(pool), width), np.float32)
        matrix[rows, columns] = counts
        return matrix

    def cosines(vectors: Matrix) -> Matrix:
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors @ vectors[known].T

    terms = [term.lower() for term in pool["term"].to_pylist()]
    words = [re.findall(r"\w+", term) or [term] for term in terms]
    together = counted(_BY_COMPANION, _COMPANIONS)
    by_chance = together.sum(0) * together.sum(1, keepdims=True) / max(together.sum(), 1)
    facts = _facts(pool, words, counted(_CONFIDENCE, 1)[:, 0])
    squares = (facts**2).sum(1)
    distances = squares[:, None] + squares[known] - 2 * facts @ facts[known].T
    return (
        np.exp(-distances / (2 * facts.shape[1]))
        + cosines(_hashed([f" {term} "[at : at + 4] for at in range(len(term))] for term in terms))
        + cosines(_hashed([word[:6] for word in own if len(word) > 2] for own in words))
        + cosines(_hashed(map(_edges, words)))
        + cosines(np.sqrt(counted(_BY_PLACE, _PLACES)))
        + cosines(np.log(np.maximum(together / np.maximum(by_chance, 1e-9), 1)))
    )


def _edges(words: list[str]) -> list[str]:
    """Return a term's first and last words, their endings, and its shape, such as "W de W"."""
    first, last, is_phrase = words[0], words[-1], len(words) > 1
    shape = " ".join(word if len(word) < 3 else "W" for word in words)
    return [
        f"<{first[:6]}",
        f">{last[:6]}",
        f"({first[-3:]}{is_phrase}",
        f"){last[-3:]}{is_phrase}",
        shape,
    ]


def _hashed(features: Iterable[list[str]]) -> Matrix:
    """Hash each list of features into a row of a matrix, in which rare features weigh more."""
    lists = list(features)
    matrix = np.zeros((len(lists), _HASHED_WIDTH), np.float32)
    for row, own in enumerate(lists):
        matrix[row, [zlib.crc32(feature.encode()) % _HASHED_WIDTH for feature in own]] = 1
    matrix *= np.log((1 + len(lists)) / (1 + matrix.sum(0)))
    return matrix


def _facts(pool: pa.Table, words: list[list[str]], confidence: Matrix) -> NDArray[np.float64]:
    """Return a row of figures for each term. Each column has mean 0 and standard deviation 1."""
    numbers = {
        name: pool[name].to_numpy()
        for name in ("place", "freq", "doc_freq", "standalone_freq", "zipf")
    }
    terms, lengths = pool["term"].to_pylist(), np.array([*map(len, words)])
    facts = np.column_stack(
        [
            *(np.log(numbers["place"] + 20), np.log(numbers["freq"]), np.log(numbers["doc_freq"])),
            *(numbers["standalone_freq"] / numbers["freq"], numbers["zipf"], confidence),
            *(np.minimum(lengths, 4), lengths == 1, np.log([*map(len, terms)])),
            [term.isupper() for term in terms],
            [any(map(str.isdigit, term)) for term in terms],
            pool["is_name"].to_pylist(),
        ]
    )
    return (facts - facts.mean(0)) / (facts.std(0) + 1e-9)

"""Make a lexicon from pretrained vectors, or borrow the one that another of our models has."""

from pathlib import Path
from typing import NoReturn

import numpy as np
from tokenizers import Tokenizer

from nerpipe.errors import NerpipeError
from nerpipe.models.encoders.glove import WordVectors
from nerpipe.models.folder import DESCRIPTION, ENCODER, find_model, is_bundled
from nerpipe.models.lexicon import (
    CASINGS,
    Lexicon,
    Packed,
    PieceTable,
    WordTable,
    pack,
    word_keys,
)
from nerpipe.models.spacy_pipelines import SPACY, pipeline_vectors

_MOST_WORDS = 230_000
_WORD_WIDTH, _PIECE_WIDTH = 64, 96


def build_lexicon(*, words: str, pieces: str) -> Lexicon:
    """Build a lexicon from the sources of its two tables. An empty source leaves its table out."""
    return Lexicon(_word_table(words) if words else None, _piece_table(pieces) if pieces else None)


def _word_table(source: str) -> WordTable:
    if _is_ours(source):
        return _borrowed(source).words or _lacks(source, "word vectors")
    if source.startswith(SPACY):
        spellings, rows, vectors = pipeline_vectors(source)
    else:
        glove = WordVectors.read(source)
        spellings, vectors = glove.words, glove.table.numpy()[1:]
        rows = np.arange(len(spellings))

    # Both sources list their commonest spellings first.
    rank = {spelling: index for index, spelling in reversed(list(enumerate(spellings)))}
    worded = np.flatnonzero([spelling.replace(".", "").isalpha() for spelling in spellings])
    all_keys = word_keys([spellings[index] for index in worded])
    firsts = np.sort(np.unique(all_keys, return_index=True)[1])[:_MOST_WORDS]
    firsts = firsts[all_keys[firsts].argsort()]
    chosen = worded[firsts]
    ranks = np.array(
        [[rank.get(case(spellings[index]), len(spellings)) for case in CASINGS] for index in chosen]
    )
    commonness = 255 * (1 - np.log1p(ranks) / np.log1p(len(spellings)))
    reduced = _reduced(vectors[rows[chosen]], _WORD_WIDTH)
    return WordTable(all_keys[firsts], reduced, np.ceil(commonness).astype(np.uint8))


def _piece_table(source: str) -> PieceTable:
    if _is_ours(source):
        return _borrowed(source).pieces or _lacks(source, "vectors of word pieces")
    from nerpipe.models.encoders.transformer import TransformerEncoder, TransformerSettings

    encoder = TransformerEncoder.build(TransformerSettings(name=source), max_span=1, saved=None)
    vectors = encoder.model.get_input_embeddings().weight.detach().numpy()
    # The tokenizer is copied through JSON, so that it behaves as it will when it is loaded.
    tokenizer = Tokenizer.from_str(encoder.tokenizer.to_str())
    return PieceTable(tokenizer, _reduced(vectors, _PIECE_WIDTH))


def _reduced(vectors: np.ndarray, width: int) -> Packed:
    """Reduce the vectors to their leading principal components, and pack them.

    Each vector is first scaled to unit length, and each component ends with a variance of one.
    """
    vectors = vectors.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors -= vectors.mean(0)
    width = min(width, vectors.shape[1] // 2 * 2)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -width:]
    return pack(np.ascontiguousarray(reduced / (reduced.std(0) + 1e-9)))


def _is_ours(source: str) -> bool:
    return is_bundled(source) or Path(source, DESCRIPTION).expanduser().is_file()


def _borrowed(model: str) -> Lexicon:
    return Lexicon.load(find_model(model).path / ENCODER)


def _lacks(source: str, what: str) -> NoReturn:
    raise NerpipeError(f"{source}: this model has no {what}. Name another under [encoder], or ''.")

"""Find and load the spaCy pipeline that `spacy:NAME` stands for. spaCy is an optional extra."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.errors import NerpipeError

SPACY = "spacy:"
# Names need none of these, and they take half of a small pipeline's time.
_UNUSED = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]


def pipeline_folder(model: str) -> Path:
    """Find the pipeline's folder without importing spaCy. NAME is a package or a folder."""
    name = model.removeprefix(SPACY)
    if find_spec("spacy") is None:
        raise NerpipeError(
            f'{model}: this needs the `spacy` extra. Run `pip install ".[spacy]"` in a checkout '
            "of nerpipe."
        )
    package = find_spec(name) if name.isidentifier() else None
    if package and package.origin:
        configs = sorted(Path(package.origin).parent.glob(f"{name}-*/config.cfg"))
    else:
        configs = [*Path(name).expanduser().absolute().glob("config.cfg")]
    if not configs or not configs[-1].with_name("meta.json").is_file():
        raise NerpipeError(
            f"{model}: no spaCy pipeline is installed under that name, and no folder of that name "
            f"holds one. Install it with `python -m spacy download {name}`."
        )
    return configs[-1].parent


def load_pipeline(model: str) -> Any:
    folder = pipeline_folder(model)
    import spacy

    try:
        return spacy.load(folder, exclude=_UNUSED)
    except (OSError, ValueError, ImportError) as error:
        raise NerpipeError(
            f"{model}: spaCy can't load it ({str(error).strip().splitlines()[0]}). Install the "
            "packages that it needs, or install it again for this version of spaCy."
        ) from error


def pipeline_vectors(model: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the pipeline's words, each word's row, and the table of vectors. Words may share a row."""
    vocabulary = load_pipeline(model).vocab
    rows = vocabulary.vectors.key2row
    if not rows:
        raise NerpipeError(
            f"{model}: this pipeline has no word vectors. Name one that has them, such as "
            "spacy:en_core_web_lg."
        )
    words = [vocabulary.strings[key] for key in rows]
    return words, np.array([*rows.values()]), vocabulary.vectors.data

"""Run in the peers' environment: `peers.py NAME FILE.jsonl`. Prints seconds, loading left out."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

_PROCESSES = 2
_BATCH_SIZE = 1  # In articles. It was the quickest of 1, 2, 8 and 64.


def _spacy_share(texts: list[str]) -> float:
    import spacy

    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    nlp = spacy.load("en_core_web_sm", exclude=unused)
    started = time.perf_counter()
    assert sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=_BATCH_SIZE))
    return time.perf_counter() - started


def run_spacy(texts: list[str]) -> float:
    """Processes that share nothing, so that no time goes into sending documents back."""
    by_size = sorted(texts, key=len)
    with ProcessPoolExecutor(_PROCESSES) as pool:
        return max(pool.map(_spacy_share, [by_size[n::_PROCESSES] for n in range(_PROCESSES)]))


def run_jate(texts: list[str]) -> float:
    import jate

    with tempfile.TemporaryDirectory() as folder:  # It takes a long string for a path.
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, "utf-8")
        started = time.perf_counter()
        assert list(jate.extract_corpus(folder))
        return time.perf_counter() - started


def jate_terms(texts: list[str], model: str) -> str:
    """JSON with the spellings of each term of its default run, the best term first."""
    import jate

    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, "utf-8")
        found = jate.extract_corpus(folder, model=model)
        return json.dumps([[one.string, *one.surface_forms] for one in found])


_RUNS: dict[str, Callable] = {"spacy": run_spacy, "jate": run_jate, "jate-terms": jate_terms}

if __name__ == "__main__":
    lines = Path(sys.argv[2]).read_bytes().splitlines()
    run = _RUNS[sys.argv[1]]
    print(run([json.loads(line)["text"] for line in lines], *sys.argv[3:]))

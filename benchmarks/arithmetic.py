"""The bundled layers' arithmetic limit, and where the time goes: `python -m benchmarks.arithmetic DATA`."""

import argparse
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from benchmarks.corpora import read_articles
from benchmarks.tables import print_table
from nerpipe.extract.columns import mention_columns
from nerpipe.finders.layers import Found, joined, merge
from nerpipe.models.compiled.graph import Graph
from nerpipe.models.folder import DEFAULT_MODEL, NAMES_MODEL, WEIGHTS, find_model
from nerpipe.models.loading import load_model
from nerpipe.text.texts import Texts

_ARTICLES_A_SHARD, _SHARDS = 340, 6
_LAYERS = {"the concepts layer": DEFAULT_MODEL, "the names layer": NAMES_MODEL}


class Clock:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        self.seconds[name] += time.process_time() - started


def _eight_bit_rate() -> float:
    """Operations a second, on matrices of a convolution's shape."""
    graph, weight, tries = Graph(), np.ones((128, 384), np.float32), 500
    product = graph.input("rows", "uint8").eight_bit_linear(weight, weight[:, 0], 1.0)
    program, rows, started = graph.compile(product), np.ones((1024, 384), "u1"), time.process_time()
    for _ in range(tries):
        program(rows=rows)
    return tries * 2 * len(rows) * weight.size / (time.process_time() - started)


def _operations_a_row() -> int:
    stored = (load_file(find_model(name).path / WEIGHTS) for name in _LAYERS.values())
    sizes = ((name, weight.size) for weights in stored for name, weight in weights.items())
    # The first convolution is left out, as it is worked out once for each distinct word.
    products = (size for name, size in sizes if re.search(r"convolutions\.[1-9]|parts", name))
    return 2 * sum(products)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    articles = [article["text"] for article in read_articles(parser.parse_args().data)]
    models = {step: load_model(find_model(name)) for step, name in _LAYERS.items()}
    clock, words, rows = Clock(), 0, 0
    for start in range(0, _SHARDS * _ARTICLES_A_SHARD, _ARTICLES_A_SHARD):
        texts, found = Texts(articles[start : start + _ARTICLES_A_SHARD], "en"), []
        words += sum(len(text.split()) for text in texts.strings)
        with clock.step("splitting words and sentences"):
            rows += len(texts.sequence) + len(texts.sequence.sentence_edges)
        for step, model in models.items():
            with clock.step(step):
                found.append(Found(model.find(texts), model.labels))
        with clock.step("ids, nesting and columns"):
            mention_columns(texts, merge(found[0], found[1], joined([]), label=found[0].labels[0]))
    operations, rate = _operations_a_row() * rows, _eight_bit_rate()
    print(f"{operations / words:,.0f} operations a word, at {rate / 1e9:,.0f} billion a second.\n")
    seconds = clock.seconds | {"all": sum(clock.seconds.values())}
    seconds["of which matrix products at that rate"] = operations / rate
    costs = ([step, f"{1e6 * cost / words:.1f}"] for step, cost in seconds.items())
    print_table(["Step", "Microseconds a word"], costs)


if __name__ == "__main__":
    main()

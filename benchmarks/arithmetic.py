"""The bundled model's arithmetic limit, and where the time goes: `python -m benchmarks.arithmetic DATA`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch

from benchmarks.corpora import read_articles
from benchmarks.tables import print_table
from nerpipe.extract.columns import mention_columns
from nerpipe.finders.layers import Found, joined, merge
from nerpipe.models.folder import find_model
from nerpipe.models.saving import load_model
from nerpipe.text.sequence import split_texts
from nerpipe.text.texts import Texts

_ARTICLES_A_SHARD = 340


def _best_seconds(work: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    texts = [article["text"] for article in read_articles(parser.parse_args().data)]
    texts = texts[:_ARTICLES_A_SHARD]
    torch.set_num_threads(1)
    model, sequence = load_model(find_model(None)), split_texts(texts, "en")
    network, words = model.network, sum(len(text.split()) for text in texts)

    weights = network.state_dict()
    multiplied = [w for n, w in weights.items() if "convolutions" in n or "parts" in n]
    rows = len(sequence) + len(sequence.sentence_edges)  # An empty row follows each sentence.
    operations = 2 * sum(weight.numel() for weight in multiplied) * rows
    left, right = (torch.ones(shape, dtype=torch.int8) for shape in ((2048, 384), (384, 128)))
    rate = 2 * 2048 * 384 * 128 / _best_seconds(lambda: torch._int_mm(left, right), 200)
    print(f"{operations / words:,.0f} operations a word, at {rate / 1e9:,.0f} billion a second.\n")

    batch = Texts(texts, "en")
    inputs, found = network.read(sequence), Found(model.find(batch), model.labels)
    merged = merge(found, joined([]), joined([]), label=model.labels[0])
    splitting = _best_seconds(lambda: split_texts(texts, "en"))
    storing = _best_seconds(lambda: mention_columns(batch, merged))
    forward = _best_seconds(lambda: network.find_spans(inputs, min(model.thresholds)))
    seconds = {
        "matrix products at that rate": operations / rate,
        "the rest of the network, and decoding": forward - operations / rate,
        "splitting words and sentences": splitting,
        "word features and the phrase memory": _best_seconds(lambda: network.read(sequence)),
        "ids, nesting and columns": storing,
    }
    seconds["all"] = sum(seconds.values())
    costs = ([step, f"{1e6 * cost / words:.1f}"] for step, cost in seconds.items())
    print_table(["Step", "Microseconds a word"], costs)


if __name__ == "__main__":
    main()

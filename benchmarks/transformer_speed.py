"""A transformer's extraction on a CPU, beside Hugging Face's pipeline, on GENIA's test sentences."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import transformers

from benchmarks.tables import agreement, percent, print_table
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.evaluate import predict, score

_PIPELINE_BATCHES = (1, 4, 16)
_TRIAL_TEXTS = 200


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare_transformers(data: Path, model: Path) -> None:
    torch.set_num_threads(1)
    examples = list(read_examples([str(data / "genia/test.tokens.jsonl.gz")]))
    texts, folder = [example.text for example in examples], find_model(model)
    words = sum(len(text.split()) for text in texts)
    peer = transformers.pipeline(
        "token-classification",
        folder.description["encoder"]["name"],
        aggregation_strategy="simple",
        device="cpu",
    )
    size = min(
        _PIPELINE_BATCHES,
        key=lambda size: _seconds(partial(peer, texts[:_TRIAL_TEXTS], batch_size=size)),
    )
    theirs = words / _seconds(partial(peer, texts, batch_size=size))
    rows = [[f"Hugging Face's pipeline, batches of {size}", f"{theirs:,.0f}"]]
    reference = None
    for name, full_precision in {"full precision": True, "eight bits": False}.items():
        loaded = load_model(folder, full_precision=full_precision)
        started = time.perf_counter()
        found = list(predict(loaded, examples))
        speed = words / (time.perf_counter() - started)
        reference = reference or found
        f1 = score(loaded, examples, found).overall.f1
        scores = map(percent, (f1, agreement(found, reference)))
        rows.append([f"nerpipe, {name}", f"{speed:,.0f}", f"{speed / theirs:.1f}", *scores])
    print_table(["", "Words a second", "Ratio", "F1", "Agreement with full precision"], rows)

"""Train and extract on a GPU, and check it against the CPU: `python -m benchmarks.gpu DATA`.

Run nothing else meanwhile.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import torch
import transformers

from benchmarks.corpora import read_articles, write_texts
from benchmarks.costs import measure, stored_words
from benchmarks.tables import agreement, percent, print_table
from benchmarks.trials import Trial, common_options, trained
from nerpipe.examples.reading import read_examples
from nerpipe.finders.huggingface import HuggingFaceFinder
from nerpipe.finders.kinds import locate_model
from nerpipe.finders.layers import Extractor
from nerpipe.models.devices import choose_device, fast_floats
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.evaluate import predict, score
from nerpipe.text.texts import Texts

_PIPELINE_BATCHES = (32, 128, 512)
_FEW_ARTICLES = 40  # For the slow readers: a transformer on the CPU, and the pipeline.


def training(options: argparse.Namespace, work: Path) -> None:
    """One epoch on GENIA. The model then reads the test set on both devices."""
    train, dev, test = (
        [str(options.data / f"genia/{part}.tokens.jsonl.gz")] for part in ("train", "dev", "test")
    )
    examples, rows = list(read_examples(test)), []
    # One epoch is too short for the presets' own guards against overfitting, so these are lighter.
    encoders = {"fast": {"input_dropout": 0.3, "word_dropout": 0.2}, "accurate": {}}
    for preset, encoder in encoders.items():
        changes = {
            "keep_tokens": True,
            "encoder": encoder,
            "head": {"smoothing": 0.0},
            "training": {"epochs": 1, "batch_tokens": 2048, "weight_decay": 0.01},
        }
        result = trained(Trial(preset, preset, changes), train, dev, work, options)
        assert result
        models = [load_model(find_model(result.folder), where) for where in (options.device, "cpu")]
        found = [list(predict(model, examples)) for model in models]
        scores = [score(models[0], examples, spans).overall.f1 for spans in found]
        rows.append([preset, result.facts["seconds"], *map(percent, [*scores, agreement(*found)])])
    print_table(["One epoch", "Seconds", "F1 on the GPU", "on the CPU", "Agreement"], rows)


def corpus(options: argparse.Namespace, work: Path, texts: list[str]) -> None:
    write_texts(file := work / "news.jsonl", texts)
    runs = {
        "bundled layers, two CPU workers": ["--device", "cpu", "--workers", 2],
        "bundled layers, the GPU": ["--device", options.device],
        f"names by {options.names}, the GPU": [
            "--device",
            options.device,
            "--names",
            options.names,
        ],
    }
    rows, mentions = [], []
    for number, (name, settings) in enumerate(runs.items()):
        workspace = work / f"workspace-{number}"
        seconds = measure(workspace, "run", file, "--corpus", "news", *settings).seconds
        with duckdb.connect(workspace / "nerpipe.duckdb", read_only=True) as database:
            found = database.sql("SELECT doc_id, start_char, end_char, type FROM mentions")
            mentions.append([found.fetchall()])
        rows.append([name, f"{seconds:.1f}", f"{stored_words(workspace) / seconds:,.0f}", ""])
    rows[1][-1] = percent(agreement(*mentions[:2]))
    print_table(["File to database", "Seconds", "Words a second", "Agreement with the CPU"], rows)


def transformer(options: argparse.Namespace, texts: list[str]) -> None:
    folder, few = locate_model(options.names), texts[:_FEW_ARTICLES]
    finders = [HuggingFaceFinder(folder, where) for where in (options.device, "cpu")]
    on_gpu, on_cpu = (Extractor(language="en", concepts=None, names=one) for one in finders)
    found = (
        [
            [(name.start_char, name.end_char, name.label) for name in names]
            for names in one.extract(few)
        ]
        for one in (on_gpu, on_cpu)
    )
    alike = agreement(*found)
    ours = _words(texts) / _seconds(partial(on_gpu.extract, texts))
    size, theirs = _pipeline_speed(folder.path, options.device, few)
    bare = _words(texts) / _forward_seconds(finders[0], partial(on_gpu.extract, texts))
    rows = [
        ["nerpipe, from texts to mentions", f"{ours:,.0f}", f"{percent(alike)}% as on the CPU"],
        [f"Hugging Face's pipeline, batches of {size}", f"{theirs:,.0f}", f"{ours / theirs:.1f}x"],
        ["the bare forward pass", f"{bare:,.0f}", f"{ours / bare:.0%}"],
    ]
    print_table([options.names, "Words a second", "nerpipe is"], rows)


def _pipeline_speed(model: Path, device: str, texts: list[str]) -> tuple[int, float]:
    """Its best batch size, and its words a second. It is given the sentences, sorted by length."""
    peer = transformers.pipeline(
        "token-classification",
        str(model),
        aggregation_strategy="first",
        device=device,
        dtype=torch.bfloat16,
    )
    group = Texts(texts, "en")
    edges = group.sequence.sentence_edges
    places = zip(group.token_starts[edges[:-1]], group.token_ends[edges[1:] - 1], strict=True)
    sentences = sorted((group.joined[start:end] for start, end in places), key=len)
    peer(sentences[:100], batch_size=100)
    seconds, size = min(
        (_seconds(partial(peer, sentences, batch_size=size)), size) for size in _PIPELINE_BATCHES
    )
    return size, _words(texts) / seconds


def _forward_seconds(finder: HuggingFaceFinder, extract: Callable[[], object]) -> float:
    """The model alone, on the batches that `extract` gives it, which are already on the GPU."""
    batches: list[dict] = []
    with finder.model.register_forward_pre_hook(
        lambda _model, _values, named: batches.append(named), with_kwargs=True
    ):
        extract()

    def replay() -> None:
        with torch.inference_mode(), fast_floats(finder.device):
            for batch in batches:
                logits = finder.model(**batch).logits
        logits.cpu()  # This waits for the GPU.

    return _seconds(replay)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--articles", type=int, default=1000, metavar="N")
    parser.add_argument("--names", default="dslim/bert-base-NER", metavar="MODEL")
    parser.set_defaults(device="cuda")
    options = parser.parse_args()
    choose_device(options.device)
    texts = [article["text"] for article in read_articles(options.data)[: options.articles]]
    with tempfile.TemporaryDirectory() as work:
        training(options, Path(work))
        corpus(options, Path(work), texts)
    transformer(options, texts)


if __name__ == "__main__":
    main()

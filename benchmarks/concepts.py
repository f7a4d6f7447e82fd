"""Concepts, trained on news and tested on four kinds of text: `python -m benchmarks.concepts DATA`."""

import argparse
import gzip
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from functools import partial
from itertools import islice, product
from pathlib import Path

import numpy as np

from benchmarks import paper_presets
from benchmarks.tables import percent, print_table
from benchmarks.trials import Trial, common_options, start, trained
from nerpipe.examples.dataset import build_dataset
from nerpipe.examples.example import CONCEPT, Example, Span
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.counts import Counts, macro_average
from nerpipe.scoring.evaluate import predict
from nerpipe.scoring.evaluation import Evaluation, compare
from nerpipe.text.phrases import among, span_keys
from nerpipe.text.sequence import TokenSequence, split_texts
from nerpipe.text.words import Indices

Finder = Callable[[list[Example]], Iterator[list[Span]]]
Results = dict[str, dict[str, Evaluation]]
"""For each model, its scores on each test set."""
SMALL_ARTICLES = 1500
LONGEST = 9
_LSTM = paper_presets.QUICKER_LSTM | {"patience": 5}
_TRANSFORMER = {"epochs": 1, "learning_rate": 0.00003, "sampling_noise": 0.05}
LENGTHS, LEVELS = range(1, 8), range(1, 6)
OTHER_SETS = {
    "wikipedia": "wikipedia/enwiki-2016-*.bz2",
    "duc2001": "keyphrases/duc2001.jsonl.gz",
    "hulth2003": "keyphrases/hulth2003.jsonl.gz",
}
TEST_SETS = ["news", *OTHER_SETS]
PAPER_F1 = {  # Micro and macro, from their Table 7.
    "base": (86.7, 51.6),
    "multi": (89.8, 24.0),
    "input-drop": (84.1, 45.1),
    "norm": (85.3, 49.5),
    "bert": (89.5, 62.4),
    "distilbert": (89.6, 59.3),
    "roberta": (84.8, 43.0),
}
CASE_STUDY = (
    "XaaydaGa Waadluxan Naay is the elected government and the Council of the Federation of Haida."
)


def label_all(data: Path, work: Path, articles: int | None) -> None:
    def nerpipe(*arguments: object) -> None:
        command = [sys.executable, "-m", "nerpipe", *arguments, "--workspace", work / "workspace"]
        subprocess.run(list(map(str, command)), check=True)

    with gzip.open(data / "news/allsides.jsonl.gz") as news:
        (work / "articles.jsonl").write_bytes(b"".join(islice(news, articles)))
    nerpipe("titles", data / "titles/enwiki-titles.txt.gz")
    nerpipe("ingest", work / "articles.jsonl", "--corpus", "news")
    for part, name in (("train", "train"), ("dev", "dev"), ("test", "news")):
        nerpipe("label", "--corpus", "news", "--part", part, "--out", work / f"{name}.jsonl.gz")
    for name, pattern in OTHER_SETS.items():
        nerpipe("ingest", data / pattern, "--corpus", name)
        nerpipe("label", "--corpus", name, "--out", work / f"{name}.jsonl.gz")


class LookUp:
    """Marks each phrase that was labelled in at least half of its occurrences in training."""

    def __init__(self, train: str) -> None:
        data = build_dataset(read_examples([train]), "en", keep_tokens=False)
        keys = span_keys(data.sequence, data.spans.start, data.spans.end)
        phrases, labelled = np.unique(keys, return_counts=True)
        occurrences = np.zeros_like(labelled)
        for _, _, keys in _occurrences(data.sequence, phrases):
            occurrences += np.bincount(phrases.searchsorted(keys), minlength=len(phrases))
        self.phrases = phrases[2 * labelled >= occurrences]

    def __call__(self, examples: list[Example]) -> Iterator[list[Span]]:
        sequence = split_texts((example.text for example in examples), "en")
        found: list[list[Span]] = [[] for _ in examples]
        for starts, ends, _ in _occurrences(sequence, self.phrases):
            places = (
                sequence.text_of(starts),
                sequence.start_char[starts],
                sequence.end_char[ends - 1],
            )
            for text, start_char, end_char in np.stack(places, axis=1).tolist():
                found[text].append(Span(start_char, end_char, CONCEPT))
        return iter(found)


def _occurrences(
    sequence: TokenSequence, phrases: Indices
) -> Iterator[tuple[Indices, Indices, Indices]]:
    for width in range(1, LONGEST + 1):
        starts = np.flatnonzero(sequence.tokens_left >= width)
        keys = span_keys(sequence, starts, starts + width)
        known = among(phrases, keys)
        yield starts[known], starts[known] + width, keys[known]


def finders(work: Path, options: argparse.Namespace) -> dict[str, Finder]:
    train, dev = (str(work / f"{part}.jsonl.gz") for part in ("train", "dev"))
    trials = [Trial("concepts", "concepts", {"training": {"recall_weight": 1.0}})]
    for preset in [*paper_presets.LSTMS[:-1], *paper_presets.TRANSFORMERS]:
        trials.append(paper_presets.paper_trial(preset, options, _LSTM, _TRANSFORMER))
    found: dict[str, Finder] = {"look-up": LookUp(train)}
    sizes = []
    for trial in trials:
        model = trained(trial, [train], [dev], work, options)
        sizes.append([trial.name, model.size if model else "not run"])
        if model:
            found[trial.name] = partial(
                predict, load_model(find_model(model.folder), options.device)
            )
    print_table(["Model", "Size"], sizes)
    return found


def score_each_set(models: dict[str, Finder], work: Path) -> Results:
    results: Results = {model: {} for model in models}
    for name in TEST_SETS:
        examples = list(read_examples([str(work / f"{name}.jsonl.gz")]))
        texts, gold = [e.text for e in examples], [e.spans for e in examples]
        for model, find in models.items():
            results[model][name] = compare(texts, gold, find(examples))
    return results


def print_by_set(results: Results) -> None:
    rows = []
    for name, model in product(TEST_SETS, results):
        result = results[model][name]
        scores = [result.overall.f1, result.summary()["macro_f1_over_lengths"]]
        scores += _f1s(map(result.by_length.get, LENGTHS))
        rows.append([f"{name}, {result.words:,} words", model, *map(percent, scores)])
    print_table(["Test set", "Model", "Micro", "Macro", *LENGTHS], rows)


def print_as_the_paper_does(results: Results) -> None:
    """Pool the four test sets, and count only concepts of up to seven words."""
    overall, by_group = [], []
    for model, by_set in results.items():
        cells = [
            (level, length, counts)
            for result in by_set.values()
            for (level, length), counts in result.by_level_and_length.items()
            if length in LENGTHS
        ]
        lengths = [_pooled(counts for _, length, counts in cells if length == n) for n in LENGTHS]
        levels = [_pooled(counts for level, _, counts in cells if level == n) for n in LEVELS]
        micro, macro = _pooled(lengths), macro_average(lengths)
        scores = [micro.precision, micro.recall, micro.f1, *astuple(macro)]
        overall.append([model, *map(percent, scores), *PAPER_F1.get(model, ("", ""))])
        by_group.append([model, *map(percent, _f1s(lengths + levels))])
    by_group.append(["gold concepts", *(f"{counts.gold:,}" for counts in lengths + levels)])
    averages = [f"{kind} {score}" for kind in ("Micro", "Macro") for score in ("P", "R", "F1")]
    print_table(["Model", *averages, "Their micro F1", "Their macro F1"], overall)
    print_table(["Model", *LENGTHS, *(f"Level {n}" for n in LEVELS)], by_group)


def _pooled(groups: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip((0, 0, 0), *map(astuple, groups), strict=True)))


def _f1s(groups: Iterable[Counts | None]) -> list[float | None]:
    return [counts.f1 if counts and counts.gold else None for counts in groups]


def main() -> None:
    parser = common_options(__doc__)
    paper_presets.add_options(parser)
    options = parser.parse_args()
    work = start(options, "concepts")
    if not (work / "hulth2003.jsonl.gz").exists():
        label_all(options.data.absolute(), work, None if options.full else SMALL_ARTICLES)
    models = finders(work, options)

    results = score_each_set(models, work)
    print_by_set(results)
    print_as_the_paper_does(results)

    models["bundled"] = partial(predict, load_model(find_model(None)))
    case = [Example(text=CASE_STUDY, spans=[])]
    finds = {name: sorted(next(find(case))) for name, find in models.items()}
    print_table(
        ["Model", "Finds"],
        ([name, "; ".join(CASE_STUDY[a:b] for a, b, _ in spans)] for name, spans in finds.items()),
    )


if __name__ == "__main__":
    main()

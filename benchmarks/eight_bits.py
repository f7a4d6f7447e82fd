"""What eight bits cost the bundled models in F1: `python -m benchmarks.eight_bits DATA CONCEPTS`."""

import argparse
from itertools import islice
from pathlib import Path

import torch

from benchmarks.tables import print_table
from nerpipe.examples.example import Example, as_raw_text
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import DEFAULT_MODEL, NAMES_MODEL, find_model
from nerpipe.models.loading import load_model
from nerpipe.models.model import Model
from nerpipe.scoring.evaluate import predict, score
from nerpipe.scoring.names import find_names, score_names
from nerpipe.text.names import USUAL_TYPES

_ARTICLES = 1000


def _names_f1(model: Model, examples: list[Example]) -> float:
    found = find_names(model, [example.text for example in examples], "en")
    return score_names(examples, found, [*USUAL_TYPES]).overall.f1 or 0


def _concepts_f1(model: Model, examples: list[Example]) -> float:
    return score(model, examples, list(predict(model, examples))).overall.f1 or 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("concepts", type=Path, help="news that `nerpipe label` has labelled")
    options = parser.parse_args()
    torch.set_num_threads(1)
    rows = []
    for name, f1, file in (
        (NAMES_MODEL, _names_f1, options.data / "names/worldwide-test.jsonl.gz"),
        (DEFAULT_MODEL, _concepts_f1, options.concepts),
    ):
        examples = [*map(as_raw_text, islice(read_examples([str(file)]), _ARTICLES))]
        models = (load_model(find_model(name), full_precision=full) for full in (True, False))
        scores = [f"{100 * f1(model, examples):.2f}" for model in models]
        rows.append([name, f"{len(examples):,} of {file.name}", *scores])
    print_table(["Model", "Texts", "F1 at full precision", "in eight bits"], rows)


if __name__ == "__main__":
    main()

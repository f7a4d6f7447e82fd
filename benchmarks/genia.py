"""Nested entities on GENIA's test set: `python -m benchmarks.genia DATA TABLE`."""

import argparse
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from benchmarks import paper_presets
from benchmarks.tables import percent, print_table
from benchmarks.trials import Trained, Trial, common_options, start, trained
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.evaluate import predict, score
from nerpipe.scoring.evaluation import Evaluation
from nerpipe.training.recipe import load_recipe

PAPER_WORDS = 6
PAPER_F1 = {  # Their Table 9.
    "base": 67.1,
    "multi": 53.9,
    "input-drop": 65.5,
    "norm": 68.8,
    "norm-flair": 75.7,
    "bert": 59.3,
    "distilbert": 61.9,
    "roberta": 48.0,
}
FORMS = {"text": "raw text", "tokens": "published tokens"}
CASE_STUDY = (
    "Sequences related to the TCF-1 alpha binding motif (5'-GGCACCCCTTGA-3') are also found in the "
    "human TCR delta (and possibly TCR beta) enhancers."
)
BASE_ENCODERS = {
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "mpnet": "sentence-transformers/all-mpnet-base-v2",
}
# The paper's presets stop once validation does not improve. A transformer has ten epochs at most.
_LSTM = paper_presets.QUICKER_LSTM | {"patience": 8}
_TRANSFORMER = {"epochs": 10, "patience": 3, "batch_tokens": 5000}
_BASE_SIZE = {"epochs": 5, "batch_tokens": 1024, "encoder_learning_rate": 0.00005}
_BY_LENGTH = ["Size", "P", "R", "F1", *map(str, range(1, PAPER_WORDS + 1))]


class Genia:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, start(options, "genia")

    def run(self, trial: Trial, form: str) -> tuple[Trained, Evaluation, Evaluation] | None:
        """The model, its scores on all entities, and on those of the paper's lengths."""
        train, dev, test = (
            [str(self.options.data / "genia" / f"{part}.{form}.jsonl.gz")]
            for part in ("train", "dev", "test")
        )
        if not (result := trained(trial, train, dev, self.work, self.options)):
            return None
        model = load_model(find_model(result.folder), self.options.device)
        examples = list(read_examples(test))
        found = list(predict(model, examples))
        short = score(model, examples, found, max_words=PAPER_WORDS)
        return result, score(model, examples, found), short

    def paper_trial(self, preset: str) -> Trial:
        return paper_presets.paper_trial(preset, self.options, _LSTM, _TRANSFORMER)

    def presets(self) -> None:
        variants: list[tuple[str, str, dict[str, Any]]] = [
            *((f"fast-seed{n}", "fast", {"training": {"seed": n}}) for n in range(3)),
            ("accurate", "accurate", {}),
            ("accurate-smoothed", "accurate", {"head": {"smoothing": 0.2}}),
            *(
                (
                    f"accurate-{short}",
                    "accurate",
                    {"encoder": {"name": name}, "training": _BASE_SIZE},
                )
                for short, name in BASE_ENCODERS.items()
            ),
        ]
        rows: list[list[object]] = []
        for (name, preset, changes), form in product(variants, FORMS):
            rows.append([name, FORMS[form], "not run"])
            trial = Trial(f"{name}-{form}", preset, changes | {"keep_tokens": True})
            if outcome := self.run(trial, form):
                model, whole, short = outcome
                scores = [whole.overall.precision, whole.overall.recall, whole.overall.f1]
                scores += [short.overall.f1, model.facts["micro_f1"]]
                rows[-1][2:] = [model.size, *map(percent, scores)]
        print_table(["Model", "Form", "Size", "P", "R", "F1", "1–6 words", "Validation"], rows)

    def heads(self) -> None:
        paper_head = load_recipe("base").head.table() | {"task_per_length": False, "dropout": 0.1}
        unweighted: dict[str, Any] = paper_head | {
            "other_weight": [],
            "begin_weight": [],
            "label_weight": {},
        }
        span_head = {"max_span": 6, "width": 48, "grid": False, "smoothing": 0.0}
        heads = {
            "`begin`, the paper's class weights": ("begin-weighted", paper_head),
            "`begin`, no class weights": ("begin", unweighted),
            "`span`, no grid or smoothing": ("span", span_head),
        }
        encoder = {"affixes": False, "input_dropout": 0.3, "word_dropout": 0.1}
        training = {"epochs": 5, "weight_decay": 0.01}
        shared = {"keep_tokens": True, "encoder": encoder, "training": training}
        trials = {
            title: Trial(name, "fast", shared | {"head": head})
            for title, (name, head) in heads.items()
        }
        print_table(["Head", *_BY_LENGTH], self._by_length(trials))

    def paper(self) -> None:
        trials = {
            f"`{preset}`": self.paper_trial(preset)
            if self.options.full or preset != "norm-flair"
            else None
            for preset in PAPER_F1
        }
        rows = zip(self._by_length(trials), PAPER_F1.values(), strict=True)
        print_table(["Preset", *_BY_LENGTH, "Their F1"], ([*row, f1] for row, f1 in rows))

    def case(self) -> None:
        rows = []
        for folder in sorted(file.parent for file in self.work.glob("*-text/model.json")):
            (mentions,) = load_model(find_model(folder)).extract([CASE_STUDY])
            rows.append([folder.name, "; ".join(f"{m.surface} ({m.label})" for m in mentions)])
        print_table(["Model", "Finds"], rows)

    def _by_length(self, trials: Mapping[str, Trial | None]) -> Iterator[list[str]]:
        for title, trial in trials.items():
            row = [title, "not run", *[""] * (len(_BY_LENGTH) - 1)]
            if trial and (outcome := self.run(trial, "tokens")):
                model, _, short = outcome
                scores = [short.overall.precision, short.overall.recall, short.overall.f1]
                scores += [counts.f1 for counts in short.by_length.values()]
                row[1:] = [model.size, *map(percent, scores)]
            yield row


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("table", choices=["presets", "heads", "paper", "case"])
    paper_presets.add_options(parser)
    options = parser.parse_args()
    getattr(Genia(options), options.table)()


if __name__ == "__main__":
    main()

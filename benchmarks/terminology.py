"""Terms on a new domain: `python -m benchmarks.terminology DATA GRID...`.

A finished cell is never run again, and a killed one goes on from its checkpoints.
"""

import json
import random
import time
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import get_args

from benchmarks.term_grids import DOMAINS, Row, grids
from benchmarks.term_tables import Cell, print_ablation, print_diagnoses, print_grid, print_patterns
from benchmarks.trials import common_options, start
from nerpipe.diagnosis.analyses import Analysis
from nerpipe.diagnosis.general_language import GeneralLanguage
from nerpipe.examples.example import Example, as_terms
from nerpipe.examples.reading import read_examples
from nerpipe.files.atomic import write_whole
from nerpipe.ingest.titles import load_titles
from nerpipe.labelling.patterns import term_patterns
from nerpipe.labelling.taggers import load_tagger
from nerpipe.learn.augment import augment
from nerpipe.models.devices import choose_device
from nerpipe.models.encoders.frozen import keeping_vectors
from nerpipe.models.model import Model
from nerpipe.scoring.evaluate import predict
from nerpipe.scoring.term_lists import Found, outermost_list, score_terms
from nerpipe.storage.workspace import Workspace
from nerpipe.term_ranking.evidence import Kind
from nerpipe.text.words import Indices
from nerpipe.training.fitting import fit_network
from nerpipe.training.ranking import Fold, TermsTrainer, fit_ranker, read_fold
from nerpipe.training.recipe import load_recipe
from nerpipe.training.splits import Examples, split_sentences

_IN_DETAIL = [
    f"{model}{data}" for model in ("ours", "baseline") for data in ("", "-silver", "-stanza")
]


@cache
def _read(source: str) -> list[Example]:
    return list(map(as_terms, read_examples([source])))


@dataclass
class Experiment:
    options: Namespace
    work: Path

    @cached_property
    def titles(self) -> Indices | None:
        workspace = Workspace(self.work / "workspace")
        if workspace.title_keys() is None:
            load_titles(workspace, [str(self.options.data / "titles/enwiki-titles.txt.gz")])
        return workspace.title_keys()

    @cached_property
    def general(self) -> GeneralLanguage:
        counts = self.options.data / "frequencies/trillion-word-counts.tsv.gz"
        return GeneralLanguage("en", str(counts))

    def grid(self, rows: list[Row]) -> dict[str, dict[str, Cell]]:
        results = {}
        # Each encoder has a cache of its own, because a full cache takes no more vectors.
        for _, alike in groupby(rows, lambda row: row.changes.get("encoder", {}).get("name")):
            with keeping_vectors():
                for row in alike:
                    cells = {test: self.cell(row, test) for test in row.tests}
                    results[row.name] = {test: cell for test, cell in cells.items() if cell}
        return results

    def cell(self, row: Row, test: str) -> Cell | None:
        file = self.work / row.name / f"{test}.json"
        if not file.exists():
            if self.options.rows and row.name not in self.options.rows:
                return None
            started = time.process_time()
            cell = self._run(row, test) | {"cpu_seconds": round(time.process_time() - started)}
            write_whole(file, json.dumps(cell, indent=1).encode())
        return json.loads(file.read_bytes())

    def _acter(self, language: str, domain: str, with_entities: bool) -> str:
        return f"{self.options.data}/acter/{language}/{domain}" + "#with-entities" * with_entities

    def _training(self, row: Row, test: str) -> Examples:
        sources = [
            self._acter(language, domain, row.trains_on_entities)
            for language in row.languages
            for domain in row.domains
            if domain != test
        ]
        if tagger := row.silver_tagger:
            silver = self.work / f"{tagger}-silver-for-{test}.jsonl"
            if not silver.exists():
                augment(
                    Workspace(self.work / "workspace"),
                    sources=[str(self.options.data / "wikipedia/electron.txt")],
                    corpora=[],
                    train=sources,
                    out=str(silver),
                    tagger=tagger,
                    stanza_dir=str(self.options.data / "stanza") if tagger == "stanza" else None,
                )
            sources.append(str(silver))
        examples = [example for source in sources for example in _read(source)]
        if len(row.languages) > 1:  # One subject is one fold, whatever its language.
            examples = [replace(e, domain=e.domain and e.domain[:4]) for e in examples]
        if row.share < 1:
            sentences = [part for e in examples for part in e.sentences(row.languages[0])]
            random.Random(0).shuffle(sentences)
            examples = sentences[: round(row.share * len(sentences))]
        return Examples(examples, sources)

    def _run(self, row: Row, test: str) -> Cell:
        recipe, train = load_recipe(row.preset, changes=row.changes), self._training(row, test)
        examples = _read(
            self._acter(row.languages[0], test, row.scores_entities)
            if test in DOMAINS
            else f"{self.options.data}/{test}"
        )
        device, checkpoints = choose_device(self.options.device), self.work / "checkpoints"
        cell: Cell = {"encoder": recipe.encoder.settings.name, "epochs": recipe.training.epochs}
        if recipe.ranker:
            titles = self.titles if row.languages[0] == "en" else None
            trainer = TermsTrainer(
                recipe=recipe, device=device, checkpoints=checkpoints, titles=titles
            )
            folds, model = list(trainer.folds(train)), trainer.span_model(train)[0]
            model.ranker = fit_ranker(folds, recipe.ranker.evidence)[0]
            if row.name == "ours":
                held_out = read_fold(model, examples)
                cell["ablation"] = _ablation(folds, held_out, recipe.ranker.evidence)
        else:
            parts = split_sentences(recipe, train)
            model = fit_network(recipe, *parts, device=device, checkpoints=checkpoints)[0]
        found = list(predict(model, examples))
        if row.name in _IN_DETAIL:
            cell["patterns"] = _patterns(examples, found)
            cell["diagnosis"] = _diagnosis(model, examples, found, self.general)
        return cell | {
            scoring: {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
            for scoring, counts in score_terms(examples, found).items()
        }


def _patterns(examples: list[Example], found: Found) -> dict[str, Counter[str | None]]:
    marked = (replace(e, spans=[*e.spans, *f]) for e, f in zip(examples, found, strict=True))
    pattern = term_patterns(marked, "en", load_tagger("bundled", "en"))
    gold = outermost_list(examples, [example.spans for example in examples])
    predicted = outermost_list(examples, found)
    lists = {"gold": gold, "found": predicted, "right": gold & predicted}
    return {name: Counter(map(pattern.get, terms)) for name, terms in lists.items()}


def _diagnosis(
    model: Model, examples: list[Example], found: Found, general: GeneralLanguage
) -> dict[str, float]:
    """The figures of the paper's sections 7.3, 7.4 and 8.3, as `nerpipe diagnose` gives them."""
    analysis = Analysis(
        examples=examples,
        language="en",
        found=found,
        vocabulary=model.vocabulary,
        general=general,
    )
    sets = {row["term_set"]: row for row in analysis.term_sets()}
    return {
        "per_million": sets["gold"]["per_million"],
        "right_overlap": sets["right"]["overlapping"],
        "wrong_overlap": sets["wrong"]["overlapping"],
        "unmarked": analysis.share_missed(),
    }


def _ablation(folds: list[Fold], held_out: Fold, kinds: list[Kind]) -> dict[str, list[float]]:
    """For each choice of evidence, F1 on the training domains' folds and on the held-out domain."""
    choices: dict[str, list[Kind]] = {"the preset's": kinds, "scores alone": ["scores"]}
    choices |= {f"without {left}": [kind for kind in kinds if kind != left] for left in kinds}
    choices |= {f"with {more}": [*kinds, more] for more in get_args(Kind) if more not in kinds}
    results = {}
    for name, chosen in choices.items():
        ranker, inner = fit_ranker(folds, chosen)
        formula = ranker.with_titles or ranker.without_titles
        results[name] = [inner, held_out.f1(formula.scores(held_out.evidence) >= formula.cut_off)]
    return results


def main() -> None:
    parser, known = common_options(__doc__), grids()
    parser.add_argument("grids", nargs="+", choices=known, metavar="GRID", help=", ".join(known))
    options = parser.parse_args()
    experiment = Experiment(options, start(options, "terminology"))
    for grid in options.grids:
        results = experiment.grid(known[grid])
        print_grid(results)
        print_patterns(results)
        print_diagnoses(results)
        if results.get("ours"):
            print_ablation(list(results["ours"].values()))


if __name__ == "__main__":
    main()

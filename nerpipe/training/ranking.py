"""Fit a terms model, which is a span model and a ranker.

The span model is trained on all domains. The ranker must learn how a span model behaves on a new
domain, so it is fitted on folds. Each fold is read by a span model that was trained without it.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, as_terms
from nerpipe.models.encoders.frozen import keeping_vectors
from nerpipe.models.model import Model
from nerpipe.scoring.term_lists import compare_lists, outermost_list, term_list
from nerpipe.term_ranking.evidence import TRAIT_KINDS, Evidence, Kind
from nerpipe.term_ranking.occurrences import find_occurrences
from nerpipe.term_ranking.ranker import PROPOSAL_FLOOR, Formula, Ranker
from nerpipe.text.forms import caseless_form
from nerpipe.text.spans import TokenSpans, flattened
from nerpipe.text.words import Indices
from nerpipe.training.fitting import fit_network
from nerpipe.training.recipe import Recipe
from nerpipe.training.regression import fit_judges
from nerpipe.training.splits import Examples, split_sentences

log = logging.getLogger(__name__)
_MOST_FOLDS, _FOLDS_OF_ONE_DOMAIN = 5, 3
_CUT_OFFS = np.linspace(0.05, 0.65, 25).round(3).tolist()


@dataclass(frozen=True)
class Fold:
    """Some held-out documents, as a span model trained on the others sees them."""

    evidence: Evidence
    phrases: list[str]
    is_term: NDArray[np.bool_]
    occurrences: list[TokenSpans]
    outermost_terms: set[str]

    def f1(self, is_accepted: NDArray[np.bool_]) -> float:
        """Return the F1 of the list of outermost terms that these accepted candidates give."""
        found: set[str] = set()
        for spans in self.occurrences:
            kept = spans[is_accepted[spans.label]]
            candidates = kept.label[flattened(kept.start, kept.end)]
            found.update(self.phrases[candidate] for candidate in candidates.tolist())
        return compare_lists(self.outermost_terms, found).f1 or 0


@dataclass(frozen=True, kw_only=True)
class TermsTrainer:
    recipe: Recipe
    device: torch.device
    checkpoints: Path
    titles: Indices | None = None

    def fit(self, train: Examples, dev: Examples | None) -> tuple[Model, Recipe, dict[str, Any]]:
        assert self.recipe.ranker
        train = replace(train, items=list(map(as_terms, train.items)))
        if dev:
            dev = replace(dev, items=list(map(as_terms, dev.items)))
        with keeping_vectors():
            folds = list(self.folds(train, dev))
            model, recipe, facts = self.span_model(train, dev)
            model.ranker, f1 = fit_ranker(folds, self.recipe.ranker.evidence)
        return model, recipe, facts | {"ranker": {"folds": len(folds), "f1": f1}}

    def span_model(
        self, train: Examples, dev: Examples | None = None
    ) -> tuple[Model, Recipe, dict[str, Any]]:
        parts = (train, dev) if dev else split_sentences(self.recipe, train)
        model, recipe, facts = fit_network(
            self.recipe, *parts, device=self.device, checkpoints=self.checkpoints
        )
        for one in fellow_recipes(self.recipe):
            fellow, *_ = fit_network(one, *parts, device=self.device, checkpoints=self.checkpoints)
            model.fellows.append(fellow.torch_network)
        model.thresholds = [PROPOSAL_FLOOR]
        for network in (model.network, *model.fellows):
            network.allows_crossing = True
        model.titles = self.titles
        return model, recipe, facts

    def folds(self, train: Examples, dev: Examples | None = None) -> Iterator[Fold]:
        examples = list(train.items)
        groups = _groups(examples, train.sources)
        for number, group in enumerate(groups, 1):
            log.info("Span model %d of %d, for the ranker.", number, len(groups) + 1)
            others = [example for i, example in enumerate(examples) if i not in group]
            model = self.span_model(replace(train, items=others), dev)[0]
            yield read_fold(model, [examples[index] for index in sorted(group)])


def fellow_recipes(recipe: Recipe) -> Iterator[Recipe]:
    """Yield a recipe for each of `more_encoders`.

    An encoder that is named again gets the next seed.
    """
    names = recipe.ranker.more_encoders if recipe.ranker else []
    for number, name in enumerate(names):
        repeats = [recipe.encoder.settings.name, *names[:number]].count(name)
        yield replace(
            recipe,
            encoder=replace(recipe.encoder, settings=replace(recipe.encoder.settings, name=name)),
            training=replace(recipe.training, seed=recipe.training.seed + repeats),
        )


def fit_ranker(folds: list[Fold], kinds: list[Kind]) -> tuple[Ranker, float]:
    """Return the fitted ranker, and its mean F1 on the folds."""
    folds = [fold for fold in folds if fold.is_term.any()]
    if not folds:
        raise NerpipeError(
            "The span models found no term in the documents that they had not seen. Give more "
            "examples, or more --epochs."
        )
    kinds = _possible(kinds, folds[0].evidence)
    plain, f1 = _fit_formula(folds, [kind for kind in kinds if kind != "title"])
    if "title" not in kinds or folds[0].evidence.titles is None:
        return Ranker(without_titles=plain), f1
    with_titles, f1 = _fit_formula(folds, kinds)
    return Ranker(without_titles=plain, with_titles=with_titles), f1


def _possible(kinds: list[Kind], evidence: Evidence) -> list[Kind]:
    lacking = {*TRAIT_KINDS} - {*evidence.candidates.traits}
    if left_out := [kind for kind in kinds if kind in lacking]:
        log.info(
            "No bundled model gives evidence on %s in language %r, so the ranker does without.",
            *(" or ".join(left_out), evidence.language),
        )
    return [kind for kind in kinds if kind not in lacking]


def _groups(examples: list[Example], sources: list[str]) -> list[set[int]]:
    """Return the indices of the examples that each fold holds out.

    A fold holds out whole domains, or whole documents if there is only one domain.
    """
    gold = {index: example for index, example in enumerate(examples) if not example.is_silver}
    names = {index: example.domain or "" for index, example in gold.items()}
    n_folds = _MOST_FOLDS
    if len(set(names.values())) < 2:
        log.warning(
            "The examples are of one domain, so the ranker suits that domain best. To fit it for "
            'new ones, give examples of several, each with its "domain".'
        )
        names = {index: example.doc or str(index) for index, example in gold.items()}
        n_folds = _FOLDS_OF_ONE_DOMAIN
    place = {name: index for index, name in enumerate(sorted(set(names.values())))}
    if len(place) < 2:
        raise NerpipeError(
            f"{', '.join(sources)}: a terms model needs two or more annotated documents, to rank "
            "each with a model of the others. Give more."
        )
    groups = defaultdict(set)
    for index, name in names.items():
        groups[place[name] % n_folds].add(index)
    return [groups[number] for number in sorted(groups)]


def read_fold(model: Model, examples: list[Example]) -> Fold:
    proposals = list(model.propose(examples))
    evidence = model.evidence(lambda: proposals, TRAIT_KINDS)
    found, gold = evidence.candidates, [example.spans for example in examples]
    phrases, terms = list(map(caseless_form, found.phrases)), term_list(examples, gold)
    return Fold(
        evidence,
        phrases,
        np.array([phrase in terms for phrase in phrases], np.bool_),
        [find_occurrences(group.sequence, found.keys, found.max_span) for group in proposals],
        outermost_list(examples, gold),
    )


def _fit_formula(folds: list[Fold], kinds: list[Kind]) -> tuple[Formula, float]:
    tables = [fold.evidence.columns(kinds) for fold in folds]
    rows = np.concatenate([np.column_stack([*table.values()]) for table in tables])
    judges = fit_judges(rows, np.concatenate([fold.is_term for fold in folds]))
    formula = Formula(kinds=kinds, columns=list(tables[0]), judges=judges, cut_off=0)
    scores = [formula.scores(fold.evidence) for fold in folds]
    curve = [
        fmean(fold.f1(score >= cut_off) for fold, score in zip(folds, scores, strict=True))
        for cut_off in _CUT_OFFS
    ]
    # The curve is smoothed first. Its peak then suits a new domain better than one lucky point
    # would.
    best = int(np.convolve(curve, [1, 2, 3, 2, 1], "same").argmax())
    return replace(formula, cut_off=_CUT_OFFS[best]), curve[best]

"""Score models, list their errors, and write out what they find."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nerpipe.api.arguments import Location, Locations, as_list, open_workspace

if TYPE_CHECKING:
    from nerpipe.models.folder import ModelFolder
    from nerpipe.scoring.evaluation import Evaluation


def evaluate(
    model: Location,
    data: Locations,
    *,
    device: str = "auto",
    max_words: int | None = None,
    plots: Location | None = None,
    errors: Locations = None,
    against: Location | None = None,
    workspace: Location | None = None,
) -> "Evaluation":
    """Score a model on annotated examples, and return the evaluation.

    Its `as_json()` gives what `nerpipe evaluate --format json` prints. The model's errors are
    listed in each of the files in `errors`. `against` names a second model to compare it with.
    """
    from nerpipe.finders.kinds import locate_model
    from nerpipe.learn.mistake_lists import check_name, write_mistakes
    from nerpipe.scoring.bootstrap import compare_models
    from nerpipe.scoring.mistakes import KINDS, find_mistakes
    from nerpipe.scoring.plots import plot_evaluation

    files = [Path(file) for file in as_list(errors)]
    for file in files:
        check_name(file)
    folder, other = locate_model(model), against and locate_model(against)
    result = _scored(folder, as_list(data), device, max_words, workspace)
    if files:
        mistakes = list(find_mistakes(result.compared, folder.language or "en"))
        for file in files:
            write_mistakes(file, mistakes, folder.id)
        counts = Counter(one.kind for one in mistakes)
        result = replace(result, mistakes={kind: counts[kind] for kind in KINDS})
    if plots:
        plot_evaluation(result, Path(plots))
    if other:
        theirs = _scored(other, as_list(data), device, max_words, workspace).compared
        result = replace(result, comparison=compare_models(result.compared, theirs, other.id))
    return result


def predict(
    model: Location,
    out: Location,
    sources: Locations = None,
    *,
    corpus: Locations = None,
    examples: Locations = None,
    words: int | None = None,
    device: str = "auto",
    workspace: Location | None = None,
) -> dict[str, int]:
    """Mark texts with a model, and write them to `out` as examples.

    The ending of `out` chooses JSON Lines or CoNLL, and a path with no ending becomes a folder in
    brat's format. Returns the numbers of `texts` and `spans` that were written.
    """
    from nerpipe.learn import predicting

    return predicting.predict(
        open_workspace(workspace),
        str(model),
        Path(out).expanduser(),
        sources=as_list(sources),
        corpora=as_list(corpus),
        data=as_list(examples),
        words=words,
        device=device,
    )


def _scored(
    folder: "ModelFolder",
    data: list[str],
    device: str,
    max_words: int | None,
    workspace: Location | None,
) -> "Evaluation":
    from nerpipe.finders.kinds import load_finder
    from nerpipe.models.folder import PATTERNS
    from nerpipe.models.loading import load_model
    from nerpipe.scoring import evaluate as scoring

    if folder.finds_names or folder.kind == PATTERNS:
        score = scoring.evaluate_names if folder.finds_names else scoring.evaluate_finder
        return score(
            load_finder(folder, device), folder.language or "en", data, max_words=max_words
        )
    loaded = load_model(folder, device, titles=lambda: open_workspace(workspace).title_keys())
    return scoring.evaluate(loaded, data, max_words=max_words)

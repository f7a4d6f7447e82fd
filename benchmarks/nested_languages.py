"""Nested names in German and French: `python -m benchmarks.nested_languages DATA`."""

from dataclasses import replace

from benchmarks.tables import percent, print_table
from benchmarks.trials import Trial, common_options, start, trained
from nerpipe.examples.example import Example, outermost
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.evaluate import predict, score

_SETS = {
    # GermEval's training part is not in the public data, so its test part trains.
    "GermEval 2014": (
        "de",
        "germeval2014/NER-de-test.tsv.gz#train",
        "germeval2014/NER-de-test.tsv.gz#dev",
        "germeval2014/NER-de-dev.tsv.gz",
    ),
    "WiNER": ("fr", *(f"winer-fr/winer-fr.tar.gz#{part}" for part in ("train", "dev", "test"))),
}
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def _inner(example: Example) -> Example:
    return replace(example, spans=sorted(set(example.spans) - set(outermost(example.spans))))


def main() -> None:
    options = common_options(__doc__).parse_args()
    work, rows = start(options, "nested-languages"), []
    for name, (language, *parts) in _SETS.items():
        train, dev, test = ([f"{options.data}/names/{part}"] for part in parts)
        for preset, changes in {
            "fast": {},
            "accurate": {"encoder": {"name": _MULTILINGUAL}},
        }.items():
            trial = Trial(f"{preset}-{language}", preset, {"language": language, **changes})
            if not (result := trained(trial, train, dev, work, options)):
                rows.append([name, preset, "not run"])
                continue
            model, examples = (
                load_model(find_model(result.folder), options.device),
                [*read_examples(test)],
            )
            found = [
                replace(e, spans=spans)
                for e, spans in zip(examples, predict(model, examples), strict=True)
            ]
            whole = score(model, examples, [one.spans for one in found]).overall
            inner = score(
                model, [*map(_inner, examples)], [_inner(one).spans for one in found]
            ).overall
            scores = map(percent, (whole.precision, whole.recall, whole.f1, inner.f1))
            rows.append([name, preset, result.size, *scores, f"{inner.gold:,} of {whole.gold:,}"])
    print_table(["Set", "Preset", "Size", "P", "R", "F1", "Inner F1", "Inner names"], rows)


if __name__ == "__main__":
    main()

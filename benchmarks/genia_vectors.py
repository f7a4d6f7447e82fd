"""What missing word vectors cost the preset `norm`: `python -m benchmarks.genia_vectors DATA`.

The vectors that --glove names have the paper's width, but lack some words that its GloVe has. The
file in DATA/vectors is narrower, but has every word of GENIA that the paper's GloVe has. One model
reads the first table alone, and one reads both side by side.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import paper_presets
from benchmarks.genia import PAPER_WORDS, Genia
from benchmarks.tables import percent, print_table
from benchmarks.trials import common_options
from nerpipe.examples.example import Example, Span
from nerpipe.examples.reading import read_examples
from nerpipe.models.encoders.glove import WordVectors
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.scoring.evaluate import predict, score
from nerpipe.text.forms import plain_form


def write_side_by_side(tables: list[WordVectors], words: Iterable[str], out: Path) -> None:
    """Write each word that any table has. A table that lacks the word gives it zeros."""
    forms = sorted(set(map(plain_form, words)))
    vectors = np.hstack([table(table.look_up(forms)).numpy() for table in tables])
    with out.open("w", encoding="utf-8") as file:
        for form, vector in zip(forms, vectors, strict=True):
            if vector.any():
                print(form, *vector, file=file)


def f1_by_coverage(
    folder: Path, examples: list[Example], tables: list[WordVectors], device: str
) -> list[float | None]:
    """Return the F1 on three groups of spans.

    In the first group, the first table has every word. In the second, each word is in some table.
    The third group is the rest.
    """

    def group_of(example: Example, span: Span) -> int:
        words = example.text[span.start_char : span.end_char].split()
        known = np.array([table.look_up(words) > 0 for table in tables])
        return 0 if known[0].all() else 1 if known.any(0).all() else 2

    model = load_model(find_model(folder), device)
    found, scores = list(predict(model, examples)), []
    for group in range(3):
        gold = [replace(e, spans=[s for s in e.spans if group_of(e, s) == group]) for e in examples]
        own = [
            [span for span in spans if group_of(example, span) == group]
            for example, spans in zip(examples, found, strict=True)
        ]
        scores.append(score(model, gold, own, max_words=PAPER_WORDS).overall.f1)
    return scores


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--glove", required=True, help="a file or spacy:NAME")
    parser.set_defaults(units=None)
    genia = Genia(options := parser.parse_args())
    tables = list(map(WordVectors.named, [options.glove, paper_presets.glove_file(options.data)]))
    train, dev, test = (
        list(read_examples([str(options.data / "genia" / f"{part}.tokens.jsonl.gz")]))
        for part in ("train", "dev", "test")
    )
    words = (word for example in train + dev + test for word in example.text.split())
    write_side_by_side(tables, words, both := genia.work / "both-tables.txt")

    alone = genia.paper_trial("norm")
    joined = replace(
        alone, name="norm-both-tables", changes=alone.changes | {"encoder": {"name": str(both)}}
    )
    rows: list[list[object]] = []
    for trial in (alone, joined):
        rows.append([trial.name, "not run"])
        if outcome := genia.run(trial, "tokens"):
            model, _, short = outcome
            scores = [short.overall.precision, short.overall.recall, short.overall.f1]
            scores += [short.by_length[1].f1]
            scores += f1_by_coverage(model.folder, dev, tables, options.device)
            rows[-1][1:] = [model.size, *map(percent, scores)]
    groups = ["Validation: all in the first table", "some only in the second", "some in neither"]
    print_table(["Model", "Size", "P", "R", "F1", "1 word", *groups], rows)


if __name__ == "__main__":
    main()

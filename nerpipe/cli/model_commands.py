"""Commands that make and score models: label, train, distil, evaluate and predict."""

import json
from argparse import Namespace
from datetime import date
from pathlib import Path
from typing import Any

from nerpipe import api
from nerpipe.cli.commands import Commands, given, whole_number


def register(commands: Commands) -> None:
    label = commands.add("label", _label, "make examples by marking Wikipedia titles in corpora")
    label.add_argument(
        "--corpus", action="append", required=True, metavar="NAME", help="repeatable"
    )
    label.add_argument("--out", required=True, metavar="FILE", help="ends in .jsonl or .jsonl.gz")
    for name, meaning in (("since", "on or after"), ("before", "before")):
        label.add_argument(
            f"--{name}",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help=f"only documents published {meaning} this day",
        )
    label.add_argument(
        "--part", choices=["train", "dev", "test"], help="one part of a stable 80/10/10 split"
    )
    label.add_argument("--tagger", help="bundled (the default), stanza, or a tagger's folder")
    label.add_argument("--stanza-dir", metavar="DIR", help="where Stanza's models are")
    label.add_argument("--workers", type=whole_number, metavar="N", help="default: one a core")

    train = commands.add("train", _train, "train a model on examples")
    train.add_argument("--preset", required=True, metavar="NAME", help="see docs/models.md")
    examples: dict[str, Any] = {"action": "extend", "nargs": "+", "metavar": "DATA"}
    train.add_argument("--train", required=True, help="examples to learn from", **examples)
    train.add_argument(
        "--dev",
        help="examples that choose the epoch and thresholds; with none, --train is split 80/10/10",
        **examples,
    )
    train.add_argument("--out", required=True, metavar="DIR")
    train.add_argument(
        "--encoder", metavar="NAME", help="a Hugging Face encoder's name or folder, or a GloVe file"
    )
    train.add_argument("--language", metavar="CODE", help="the examples' language (default en)")
    train.add_argument(
        "--start-from", metavar="MODEL", help="an earlier model, whose weights go on learning"
    )

    distil = commands.add("distil", _distil, "train a fast model on a slow one's labels")
    distil.add_argument(
        "--teacher", required=True, metavar="MODEL", help="ours, Hugging Face's, or spacy:NAME"
    )
    distil.add_argument(
        "--corpus", action="append", required=True, metavar="NAME", help="repeatable"
    )
    distil.add_argument("--out", required=True, metavar="DIR")
    distil.add_argument(
        "--words", type=whole_number, metavar="N", help="for the teacher to label (default 1000000)"
    )
    distil.add_argument(
        "--labels", nargs="+", metavar="LABEL", help="default: all of the teacher's"
    )
    distil.add_argument("--preset", metavar="NAME", help="default: names, or fast for other spans")
    distil.add_argument(
        "--dev",
        help="examples that choose the epoch and threshold; default: the teacher's",
        **examples,
    )
    distil.add_argument("--workers", type=whole_number, metavar="N", help="default: one a core")
    distil.add_argument("--format", choices=["table", "json"], default="table")
    for command in (train, distil):
        command.add_argument(
            "--config", type=Path, metavar="FILE.toml", help="changes to the preset"
        )
        command.add_argument("--epochs", type=whole_number, metavar="N")
        command.add_argument("--seed", type=whole_number, metavar="N")

    evaluate = commands.add("evaluate", _evaluate, "score a model on examples")
    evaluate.add_argument("model", metavar="MODEL", help="any model that --model or --names takes")
    evaluate.add_argument("data", nargs="+", metavar="DATA")
    evaluate.add_argument("--format", choices=["table", "json"], default="table")
    evaluate.add_argument("--plots", type=Path, metavar="DIR", help="also draw the scores here")
    evaluate.add_argument(
        "--max-words", type=whole_number, metavar="N", help="leave out longer spans, gold and found"
    )
    evaluate.add_argument(
        "--errors",
        action="append",
        type=Path,
        metavar="FILE",
        help="list them as .csv, .jsonl or .html",
    )
    evaluate.add_argument("--against", metavar="MODEL", help="compare, with a bootstrap interval")

    predict = commands.add("predict", _predict, "write a model's spans as examples to correct")
    predict.add_argument("model", metavar="MODEL", help="any model that --model or --names takes")
    predict.add_argument("sources", nargs="*", metavar="SOURCE", help="whatever `ingest` reads")
    predict.add_argument("--corpus", action="append", metavar="NAME", help="repeatable")
    predict.add_argument("--words", type=whole_number, metavar="N", help="a sample of each corpus")
    predict.add_argument("--examples", help="mark the texts of these again", **examples)
    predict.add_argument(
        "--out", required=True, help="FILE.jsonl, FILE.conll, or a folder for brat"
    )
    for command in (train, distil, evaluate, predict):
        command.add_argument(
            "--device", default="auto", help="auto (the default), cpu, cuda or cuda:N"
        )


def _label(options: Namespace) -> None:
    names = ("since", "before", "part", "tagger", "stanza_dir", "workers", "workspace")
    api.label(options.corpus, options.out, **given(options, *names))


def _train(options: Namespace) -> None:
    names = ("dev", "config", "encoder", "epochs", "seed", "language", "start_from", "device")
    facts = api.train(
        options.preset, options.train, options.out, **given(options, *names, "workspace")
    )
    print(
        f"Wrote {options.out}. Validation F1: {100 * facts['micro_f1']:.1f} micro, "
        f"{100 * facts['macro_f1']:.1f} macro over span lengths."
    )
    if ranker := facts.get("ranker"):
        print(f"Term lists of the {ranker['folds']} held-out folds: {100 * ranker['f1']:.1f} F1.")


def _distil(options: Namespace) -> None:
    from nerpipe.cli.output import print_table

    names = ("words", "labels", "preset", "dev", "workers", "config", "epochs", "seed", "device")
    chosen = given(options, *names, "workspace")
    result = api.distil(options.teacher, options.corpus, options.out, **chosen)
    if options.format == "json":
        print(json.dumps(result, indent=2))
        return
    print(
        f"Wrote {options.out}. Agreement with the teacher on {result['held_out_words']:,} held-out words:"
    )
    scores = ("precision", "recall", "f1")
    print_table(
        ["type", "teacher's", "precision", "recall", "F1"],
        [
            [row["type"], row["gold"], *(round(100.0 * (row[score] or 0), 1) for score in scores)]
            for row in [*result["by_type"], result["agreement"] | {"type": "all"}]
        ],
    )
    print(
        "The student reads {student_words_a_second:,} words a second and the teacher "
        "{teacher_words_a_second:,}: it is {times_faster:,} times as fast.".format(**result)
    )


def _evaluate(options: Namespace) -> None:
    from nerpipe.cli.output import print_table
    from nerpipe.scoring.tables import evaluation_tables

    names = ("device", "max_words", "plots", "errors", "against", "workspace")
    result = api.evaluate(options.model, options.data, **given(options, *names))
    if options.format == "json":
        print(json.dumps(result.as_json(), indent=2))
    else:
        for number, table in enumerate(evaluation_tables(result)):
            print(f"\n{table.title}" if number else table.title)
            print_table(table.header, table.rows)


def _predict(options: Namespace) -> None:
    names = ("corpus", "examples", "words", "device", "workspace")
    api.predict(options.model, options.out, options.sources, **given(options, *names))

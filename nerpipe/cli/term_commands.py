"""Commands for terminology: augment and diagnose."""

from argparse import Namespace
from typing import Any

from nerpipe import api
from nerpipe.cli.commands import Commands, given, whole_number

_SHOWN_TABLES = {
    "term_sets": "Terms",
    "scores": "Scores",
    "comparison": "From it to the other model",
}


def register(commands: Commands) -> None:
    augment = commands.add("augment", _augment, "make silver examples from part-of-speech patterns")
    augment.add_argument("sources", nargs="*", metavar="SOURCE", help="texts to mark")
    augment.add_argument("--corpus", action="append", default=[], metavar="NAME", help="repeatable")
    augment.add_argument(
        "--train",
        required=True,
        action="extend",
        nargs="+",
        metavar="DATA",
        help="examples whose terms give the patterns",
    )
    augment.add_argument("--out", required=True, metavar="FILE", help="ends in .jsonl or .jsonl.gz")
    augment.add_argument("--patterns", type=whole_number, metavar="N", help="default: 6")
    augment.add_argument("--share", type=float, help="of the matches to mark (default 0.5)")
    augment.add_argument("--seed", type=whole_number, metavar="N")
    augment.add_argument("--language", metavar="CODE", help="default: en")
    augment.add_argument(
        "--tagger", help="stanza (the default, if it has models), bundled, or a tagger's folder"
    )

    diagnose = commands.add("diagnose", _diagnose, "explain how far to trust a model on a corpus")
    diagnose.add_argument("data", nargs="*", metavar="DATA", help="annotated examples, for scores")
    diagnose.add_argument("--corpus", metavar="NAME", help="in place of DATA")
    diagnose.add_argument(
        "--model", metavar="DIR", help="default: the corpus's, or the bundled one"
    )
    diagnose.add_argument("--compare", metavar="DIR", help="another model")
    diagnose.add_argument("--name", help="of the results (default: that of the corpus or the data)")
    diagnose.add_argument("--counts", metavar="FILE", help="words and counts (default: wordfreq's)")
    diagnose.add_argument(
        "--max-words",
        type=whole_number,
        metavar="N",
        help="the size of the corpus's sample (default 100000; 0 for all)",
    )
    diagnose.add_argument("--device", help="auto (the default), cpu, cuda or cuda:N")
    for command in (augment, diagnose):
        command.add_argument("--stanza-dir", metavar="DIR", help="where Stanza's models are")


def _augment(options: Namespace) -> None:
    from nerpipe.cli.output import print_table

    names = ("sources", "corpus", "patterns", "share", "seed", "language", "tagger", "stanza_dir")
    made = api.augment(options.train, options.out, **given(options, *names, "workspace"))
    print_table(["pattern", "training terms"], list(made["patterns"].items()))


def _diagnose(options: Namespace) -> None:
    names = ("data", "corpus", "model", "compare", "name", "counts", "max_words", "device")
    tables, folder = api.diagnose(**given(options, *names, "stanza_dir", "workspace"))
    print("Trust in {model}, judged on {n_words:,} words: {trust}\n".format(**tables["runs"][0]))
    _print(
        [{"": "!" * row["is_concern"], "finding": row["explanation"]} for row in tables["findings"]]
    )
    for table, title in _SHOWN_TABLES.items():
        if tables[table]:
            print(f"\n{title}")
            _print(tables[table])
    print(f"\nThe rest is in the database's schema `diagnosis`. Plots: {folder}")


def _print(rows: list[dict[str, Any]]) -> None:
    from nerpipe.cli.output import print_table

    print_table(list(rows[0]), [list(row.values()) for row in rows])

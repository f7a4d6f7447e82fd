"""The command that gives a corpus phrases of the user's own, and lists them."""

from argparse import Namespace

from nerpipe import api
from nerpipe.cli.commands import Commands, given


def register(commands: Commands) -> None:
    parser = commands.add("phrases", _phrases, "find your own phrases; with no change, list them")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a list in .txt, .csv or .xlsx")
    parser.add_argument("--corpus", required=True, metavar="NAME")
    parser.add_argument("--add", action="append", metavar="PHRASE", help="repeatable")
    parser.add_argument("--type", help="for the added phrases that have none")
    parser.add_argument("--remove", action="append", metavar="PHRASE", help="repeatable")
    parser.add_argument(
        "--remove-file", action="append", dest="remove_files", metavar="FILE", help="of phrases"
    )
    parser.add_argument(
        "--clear", action="store_true", default=None, help="remove all that the corpus had"
    )
    parser.add_argument("--list", action="store_true", help="list them after a change too")
    parser.add_argument("--encoding", metavar="NAME", help="of the files (default utf-8)")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table")


def _phrases(options: Namespace) -> None:
    changes = given(options, "add", "remove", "remove_files", "clear")
    is_change = bool(options.files or changes)
    if is_change:
        others = given(options, "type", "encoding", "workspace")
        api.change_phrases(options.corpus, options.files, **changes, **others)
    if options.list or not is_change:
        from nerpipe.cli.output import print_records

        rows = api.phrases(options.corpus, workspace=options.workspace)
        print_records(["phrase", "type", "freq"], rows, options.format)

"""Commands for entities: list, export and correct them, and summarise a refresh."""

import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from datetime import date
from pathlib import Path

from nerpipe import api
from nerpipe.cli.commands import Commands, given, whole_number

log = logging.getLogger(__name__)
_FILTERS = ("type", "since", "until", "outlet", "top", "workspace")
_ENTITIES_PRINTED, _SPELLINGS_PRINTED = 50, 3


def register(commands: Commands) -> None:
    def add(name: str, handler: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = commands.add(name, handler, summary)
        parser.add_argument("--corpus", required=True, metavar="NAME")
        return parser

    entities = add("entities", _entities, "print the leading entities, or write them for review")
    entities.add_argument("--out", type=_path, metavar="FILE", help=".csv, .xlsx or .jsonl")
    _add_filters(entities, top=f"default: {_ENTITIES_PRINTED}; with --out, all")
    network = add("network", _network, "write who appears with whom, as a graph")
    network.add_argument(
        "--out", type=_path, required=True, metavar="FILE", help=".gexf or .graphml"
    )
    _add_filters(network, top="the number of entities (default 100)")

    merge = add("merge", _merge, "make terms or entities part of another")
    merge.add_argument("names", nargs="+", metavar="NAME")
    merge.add_argument("--into", required=True, metavar="NAME")
    split = add("split", _split, "take a spelling, or some documents, out of a term or an entity")
    split.add_argument("name", metavar="NAME")
    split.add_argument("--to", metavar="NAME", help="a known or a new name for what leaves")
    split.add_argument("--from", dest="source", metavar="NAME", help="only out of this entity")
    split.add_argument("--documents", nargs="+", type=whole_number, metavar="DOC_ID")
    rename = add("rename", _rename, "give a term or an entity the name that lists show")
    retype = add("retype", _retype, "give a term or an entity another type")
    for parser, new in ((rename, "NEW_NAME"), (retype, "NEW_TYPE")):
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("to", metavar=new)
    watch = add("watch", _watch, "have every brief report on entities, terms or any words")
    watch.add_argument("names", nargs="+", metavar="NAME")
    for parser in (merge, split, rename, retype, watch):
        parser.add_argument("--type", help="picks one of several entities that share NAME")
    add("edits", _edits, "list the merges, splits, new names and types, and the watch list")
    undo = add("undo", _undo, "take edits back")
    undo.add_argument(
        "numbers", nargs="*", type=whole_number, metavar="N", help="default: the last"
    )

    brief = add("brief", _brief, "say what the latest refresh brought")
    brief.add_argument("--run", type=whole_number, metavar="N", help="an earlier run's id")
    brief.add_argument("--top", type=whole_number, metavar="N", help="rows a list (default 10)")
    where = brief.add_mutually_exclusive_group()
    where.add_argument("--out", type=_path, metavar="FILE", help=".md, .html or .json")
    where.add_argument("--format", choices=["markdown", "html", "json"], default="markdown")


def _add_filters(parser: ArgumentParser, *, top: str) -> None:
    parser.add_argument("--type", help="person, organisation, place or another")
    for name in ("--since", "--until"):
        parser.add_argument(name, type=_day, metavar="YYYY-MM-DD")
    parser.add_argument("--outlet", metavar="NAME")
    parser.add_argument("--top", type=whole_number, metavar="N", help=top)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is no day. Write it as 2031-04-30") from None


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _entities(options: Namespace) -> None:
    from nerpipe.cli.output import print_table

    if options.out:
        found = api.entities(options.corpus, options.out, **given(options, *_FILTERS))
        log.info("Wrote %s entities to %s.", f"{len(found):,}", options.out)
        return
    columns, rows = ["name", "type", "doc_freq", "freq"], []
    choice = given(options, *_FILTERS)
    choice.setdefault("top", _ENTITIES_PRINTED)
    for entity in api.entities(options.corpus, **choice):
        others = entity["spellings"]
        others[_SPELLINGS_PRINTED:] = ["…"] if others[_SPELLINGS_PRINTED:] else []
        rows.append([*(entity[column] for column in columns), " | ".join(others)])
    print_table([*columns, "spellings"], rows)


def _network(options: Namespace) -> None:
    count = api.network(options.corpus, options.out, **given(options, *_FILTERS))
    log.info("Wrote %s pair(s) to %s.", f"{count:,}", options.out)


def _merge(options: Namespace) -> None:
    api.merge(options.corpus, options.names, options.into, **given(options, "type", "workspace"))


def _split(options: Namespace) -> None:
    names = ("name", "to", "source", "documents", "type", "workspace")
    api.split(options.corpus, **given(options, *names))


def _rename(options: Namespace) -> None:
    api.rename(options.corpus, **given(options, "name", "to", "type", "workspace"))


def _retype(options: Namespace) -> None:
    api.retype(options.corpus, **given(options, "name", "to", "type", "workspace"))


def _watch(options: Namespace) -> None:
    api.watch(options.corpus, **given(options, "names", "type", "workspace"))


def _edits(options: Namespace) -> None:
    from nerpipe.cli.output import print_table

    columns = ["number", "action", "name", "type", "source", "to"]
    rows = [
        [*(edit[column] or "" for column in columns), len(edit["documents"]) or ""]
        for edit in api.edits(options.corpus, workspace=options.workspace)
    ]
    print_table([*columns, "documents"], rows)


def _undo(options: Namespace) -> None:
    api.undo(options.corpus, options.numbers, workspace=options.workspace)


def _brief(options: Namespace) -> None:
    from nerpipe.brief.writing import render_brief

    content = api.brief(options.corpus, **given(options, "out", "run", "top", "workspace"))
    if options.out:
        log.info("Wrote %s.", options.out)
    else:
        print(render_brief(content, options.format), end="")

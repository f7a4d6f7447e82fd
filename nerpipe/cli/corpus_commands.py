"""Commands that change a corpus: run, its three stages, titles and remove."""

from argparse import ArgumentParser, Namespace
from typing import Any

from nerpipe import api
from nerpipe.cli.commands import Commands, given, whole_number
from nerpipe.database.scripts import read_script
from nerpipe.sources.records import OPTION_NAMES, ReadOptions

_SETTINGS = (
    "model",
    "names",
    "language",
    "device",
    "workers",
    "scheduler",
    "shards",
    "shard_chars",
)


def register(commands: Commands) -> None:
    run = commands.add("run", _run, "ingest, extract and publish; with no SOURCE, a refresh")
    _add_sources(run)
    _add_model(run)
    _add_cluster(run)
    run.add_argument(
        "--top",
        type=whole_number,
        default=20,
        metavar="N",
        help="print this many leading concepts and names afterwards (default 20)",
    )

    ingest = commands.add("ingest", _ingest, "read new and changed files into a corpus")
    _add_sources(ingest)
    _add_language(ingest)
    _add_cluster(ingest)

    extract = commands.add("extract", _extract, "find the mentions in documents that lack them")
    extract.add_argument("--corpus", required=True, metavar="NAME")
    _add_model(extract)
    _add_cluster(extract)

    publish = commands.add("publish", _publish, "show in the database what is stored")
    publish.add_argument("--rebuild", action="store_true", help="count and build from nothing")
    publish.add_argument("--corpus", action="append", metavar="NAME", help="default: all")

    titles = commands.add("titles", _titles, "load Wikipedia titles from title lists or dumps")
    titles.add_argument("files", nargs="+", metavar="FILE")
    titles.add_argument("--encoding", help="of a title list (default utf-8)")

    remove = commands.add("remove", _remove, "drop sources, an earlier model's results or a corpus")
    remove.add_argument("sources", nargs="*", metavar="SOURCE", help="with none, the whole corpus")
    remove.add_argument("--corpus", required=True, metavar="NAME")
    remove.add_argument("--model", metavar="NAME@HASH", help="an earlier model, as status names it")


def _add_sources(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="a file, folder, glob or URL")
    parser.add_argument("--corpus", required=True, metavar="NAME")
    group = parser.add_argument_group(
        "reading", "Remembered for the sources named here, or for all if none is. '' resets one."
    )
    for role in ("text", "title", "date", "id", "url"):
        group.add_argument(f"--{role}-column", metavar="NAME", help="default: by its usual names")
    group.add_argument("--encoding", metavar="NAME", help="default: utf-8")
    group.add_argument(
        "--date-order",
        choices=["dmy", "mdy", "ymd", ""],
        metavar="dmy|mdy|ymd",
        help="for dates such as 03/04/2024",
    )
    group.add_argument(
        "--max-document-chars",
        type=whole_number,
        metavar="N",
        help=f"default: {ReadOptions().max_document_chars}",
    )


def _add_language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="the corpus's language (default en)")


def _add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="finds the concepts (default: the bundled concepts-en)")
    parser.add_argument(
        "--names",
        metavar="MODEL",
        help="finds and types the names: a model of ours, a Hugging Face model, spacy:NAME, none, "
        "or auto (the default): the bundled names-en beside the bundled concepts in English",
    )
    _add_language(parser)
    parser.add_argument("--device", help="cpu (the default), cuda, cuda:N or auto")


def _add_cluster(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where the work runs", "Remembered for the corpus.")
    group.add_argument("--workers", type=whole_number, metavar="N", help="default: 0, one a core")
    group.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, or local")
    group.add_argument("--shards", metavar="URL", help="where to keep shards, or local")
    group.add_argument("--shard-chars", type=whole_number, metavar="N", help="default: 2000000")


def _run(options: Namespace) -> None:
    counts = api.run(options.corpus, options.sources, **_options(options))
    if options.top and counts["documents_extracted"]:
        from nerpipe.cli.output import print_rows, print_table

        chosen = {"corpus": options.corpus, "count": options.top}
        with api.query(read_script("top_concepts"), chosen, workspace=options.workspace) as result:
            print_rows(result, "table")
        with api.query(read_script("top_names"), chosen, workspace=options.workspace) as result:
            if rows := result.fetchall():
                print()
                print_table([column[0] for column in result.description], rows)


def _ingest(options: Namespace) -> None:
    api.ingest(options.corpus, options.sources, **_options(options))


def _extract(options: Namespace) -> None:
    api.extract(options.corpus, **_options(options))


def _options(options: Namespace) -> dict[str, Any]:
    return given(options, "workspace", *_SETTINGS, *OPTION_NAMES)


def _publish(options: Namespace) -> None:
    api.publish(options.corpus, rebuild=options.rebuild, workspace=options.workspace)


def _titles(options: Namespace) -> None:
    api.titles(options.files, **given(options, "encoding", "workspace"))


def _remove(options: Namespace) -> None:
    api.remove(options.corpus, options.sources or None, **given(options, "model", "workspace"))

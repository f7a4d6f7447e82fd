"""Commands that change a corpus: run, its three stages, titles and remove."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from nerpipe.cli.commands import Commands, given, whole_number
from nerpipe.errors import NerpipeError
from nerpipe.sources.records import ReadOptions

_SETTINGS = ("model", "language", "device", "workers", "scheduler", "shards", "shard_chars")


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
        help="print this many leading concepts afterwards (default 20)",
    )
    run.set_defaults(command="run")

    ingest = commands.add("ingest", _run, "read new and changed files into a corpus")
    _add_sources(ingest)
    _add_language(ingest)
    _add_cluster(ingest)
    ingest.set_defaults(command="ingest")

    extract = commands.add("extract", _run, "find the mentions in documents that lack them")
    extract.add_argument("--corpus", required=True, metavar="NAME")
    _add_model(extract)
    _add_cluster(extract)
    extract.set_defaults(command="extract", sources=[])

    publish = commands.add("publish", _publish, "rebuild the database from what is stored")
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
    parser.add_argument("--model", metavar="DIR", help="default: the bundled one, concepts-en")
    _add_language(parser)
    parser.add_argument("--device", help="cpu (the default), cuda, cuda:N or auto")


def _add_cluster(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where the work runs", "Remembered for the corpus.")
    group.add_argument("--workers", type=whole_number, metavar="N", help="default: 0, one a core")
    group.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, or local")
    group.add_argument("--shards", metavar="URL", help="where to keep shards, or local")
    group.add_argument("--shard-chars", type=whole_number, metavar="N", help="default: 2000000")


def _run(options: Namespace) -> None:
    from nerpipe.runs.request import Request
    from nerpipe.runs.run import start_run
    from nerpipe.storage.workspace import Workspace

    request = Request(
        sources=options.sources,
        options=given(options, *(option.name for option in fields(ReadOptions))),
        settings=given(options, *_SETTINGS),
    )
    workspace = Workspace(options.workspace)
    with start_run(workspace, options.corpus, request, command=options.command) as run:
        if options.command != "extract":
            run.ingest()
        if options.command != "ingest":
            run.extract()
        if options.command == "run":
            run.publish()
    if options.command == "run" and options.top and run.record.documents_extracted:
        from nerpipe.cli.output import print_rows
        from nerpipe.database.query import reading, top_concepts

        with reading(workspace) as connection:
            print_rows(top_concepts(connection, options.corpus, options.top), "table")


def _publish(options: Namespace) -> None:
    from nerpipe.publish.stage import publish_corpora
    from nerpipe.storage.workspace import Workspace

    publish_corpora(Workspace(options.workspace), options.corpus)


def _titles(options: Namespace) -> None:
    from nerpipe.ingest.titles import load_titles
    from nerpipe.storage.workspace import Workspace

    load_titles(Workspace(options.workspace), options.files, options.encoding)


def _remove(options: Namespace) -> None:
    from nerpipe.runs import remove
    from nerpipe.storage.workspace import Workspace

    workspace = Workspace(options.workspace)
    if options.sources and options.model is not None:
        raise NerpipeError("Remove either sources or a model's results, one command for each.")
    if "" in options.sources:  # An unset shell variable would otherwise mean this whole folder.
        raise NerpipeError("A source is an empty string. Name a file, a folder or a glob.")
    if options.sources:
        remove.remove_sources(workspace, options.corpus, options.sources)
    elif options.model is not None:
        remove.remove_model(workspace, options.corpus, options.model)
    else:
        remove.remove_corpus(workspace, options.corpus)

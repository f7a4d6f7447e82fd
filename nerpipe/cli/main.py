"""Parse the command line, run one command, and turn a failure into one message."""

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from nerpipe.cli import (
    answer_commands,
    corpus_commands,
    database_commands,
    entity_commands,
    explore_command,
    model_commands,
    phrase_command,
    serve_command,
    term_commands,
)
from nerpipe.cli.commands import Commands
from nerpipe.errors import NerpipeError


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nerpipe",
        description="Turn news and Wikipedia dumps into a DuckDB database of concepts.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version")
    commands = Commands(parser)
    for module in (
        corpus_commands,
        phrase_command,
        database_commands,
        explore_command,
        answer_commands,
        entity_commands,
        model_commands,
        term_commands,
        serve_command,
    ):
        module.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    options = command_line().parse_args(arguments)
    if os.name == "nt":
        sys.exit(
            "error: nerpipe needs the file locks of Linux or macOS. On Windows, run it in WSL."
        )
    # Idle OpenMP threads should sleep, because busy waiting is very slow on a shared core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Importing torch makes a million long-lived objects. These two lines keep the garbage collector
    # from scanning them over and over, and once more at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _log_to_stderr()
    # Results may contain any character, so they are written as UTF-8 whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options.handler(options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has closed the pipe, as in `nerpipe sql ... | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except NerpipeError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"error: {where}{error.strerror or error}. Check the path, its permissions and the "
            "free disk space, and run again. Finished work is kept."
        )
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"nerpipe {version('nerpipe')}")
        parser.exit()


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        # tqdm prints the message above any progress bar.
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


def _log_to_stderr() -> None:
    logger = logging.getLogger("nerpipe")
    logger.handlers, logger.propagate = [_StderrHandler()], False
    logger.setLevel(logging.INFO)

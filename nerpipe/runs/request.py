"""Check what a command asks of a corpus, and fold it into the remembered settings."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import langcodes

from nerpipe.errors import NerpipeError, SourceError
from nerpipe.files.urls import absolute, is_web
from nerpipe.finders.kinds import lasting_name, load_finder, locate_model
from nerpipe.finders.loading import locate_names
from nerpipe.ingest.changes import check_storable_name
from nerpipe.models.folder import AUTO, DEFAULT_MODEL, NONE, PATTERNS, ModelFolder
from nerpipe.models.patterns import has_tagger
from nerpipe.settings import parse_settings
from nerpipe.sources.discovery import find_files
from nerpipe.sources.records import ReadOptions
from nerpipe.sources.web_sources import check_address, is_web_glob
from nerpipe.storage.config import LOCAL, CorpusConfig
from nerpipe.storage.store import ShardStore

_loadable: set[str] = set()


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a command asks of a corpus. Anything not given stays as the corpus remembers it."""

    sources: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    """Fields of ReadOptions. They apply to `sources`, or to every source if none is given."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Fields of CorpusConfig."""


def check_request(name: str, config: CorpusConfig, request: Request) -> None:
    """Refuse a request if `apply_request` would, or if it has a new web address that is dead."""
    apply_request(name, config, request)
    for source in request.sources:
        if is_web(source) and source not in config.sources and not is_web_glob(source):
            check_address(source)


def apply_request(name: str, config: CorpusConfig, request: Request) -> CorpusConfig:
    table = asdict(config) | _checked_settings(request.settings, config)
    named = set()
    for source in request.sources:
        check_storable_name(absolute(source))
        try:
            found = find_files(source)
        except SourceError:
            if absolute(source) in config.sources:
                continue  # The run reports it, and goes on with the other sources.
            raise  # A mistyped path is refused, not remembered.
        if absolute(source) in found.files or _is_new(absolute(source), config):
            named.update(found.files)
        if found.files:
            table["sources"].setdefault(absolute(source), {})
    if not table["sources"]:
        raise NerpipeError(
            f"The corpus {name!r} has no sources yet. Name some once, with `nerpipe run SOURCE "
            f"--corpus {name}` or a deployment's `sources` parameter; they are remembered."
        )
    table["excluded"] = [file for file in table["excluded"] if file not in named]
    _check_options(request.options)
    for source in set(map(absolute, request.sources)) & set(table["sources"]) or table["sources"]:
        options = table["sources"][source] | dict(request.options)
        table["sources"][source] = {key: value for key, value in options.items() if value != ""}
    return parse_settings(CorpusConfig, table, "Options")


def _is_new(source: str, config: CorpusConfig) -> bool:
    """Whether a source is neither a remembered one nor a folder that holds a remembered one.

    Naming either of those must not bring back the files that were removed from the corpus.
    """
    return not any(f"{known}/".startswith(f"{source}/") for known in config.sources)


def _check_options(options: Mapping[str, Any]) -> None:
    given = parse_settings(ReadOptions, {k: v for k, v in options.items() if v != ""}, "Options")
    try:
        codecs.lookup(given.encoding or "utf-8")
    except LookupError:
        raise NerpipeError(
            f"There is no encoding {given.encoding!r}. Give --encoding a name such as utf-8, "
            "cp1252 or utf-16."
        ) from None


def _checked_settings(given: Mapping[str, Any], config: CorpusConfig) -> dict[str, Any]:
    settings = dict(given)
    if (names := settings.get("names", AUTO)) not in (AUTO, NONE):
        _check_loads(locate_names(names))
        settings["names"] = lasting_name(names)
    for name in ("shards", "scheduler"):
        if settings.get(name) == "":  # An unset shell variable gives this.
            raise NerpipeError(f"--{name} is an empty string. Name one, or give --{name} {LOCAL}.")
    if settings.get("shards", LOCAL) != LOCAL:
        settings["shards"] = absolute(settings["shards"])
        ShardStore(settings["shards"]).check_usable()
    if (language := settings.get("language")) is not None:
        if not langcodes.tag_is_valid(language):
            raise NerpipeError(f"{language!r} is no language code. Give one such as en, fr or bg.")
        settings["language"] = langcodes.Language.get(language).language
    language = settings.get("language", config.language)
    if not config.sources and language != "en" and "model" not in settings and has_tagger(language):
        settings["model"] = PATTERNS if config.model == DEFAULT_MODEL else config.model
    if (
        model := settings.get("model", config.model if config.model == PATTERNS else None)
    ) is not None:
        _check_loads(locate_model(model, language))
        settings["model"] = lasting_name(model)
    is_local = settings.get("scheduler", config.scheduler) == LOCAL
    if settings.get("device", "cpu") != "cpu" and is_local:
        from nerpipe.models.devices import choose_device

        choose_device(settings["device"])
    return settings


def _check_loads(folder: ModelFolder | None) -> None:
    """Load another library's model once, to check that it works.

    Such a model may need more than its files, for example a package that is not installed.
    """
    if (
        folder
        and folder.kind != "nerpipe"
        and not folder.can_be_compiled
        and folder.id not in _loadable
    ):
        load_finder(folder)
        _loadable.add(folder.id)

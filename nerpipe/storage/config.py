"""The settings in `nerpipe.toml`, which say what each corpus is made from, and how."""

import re
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

import msgspec

from nerpipe.errors import NerpipeError
from nerpipe.models.folder import AUTO, DEFAULT_MODEL
from nerpipe.settings import Count, parse_settings
from nerpipe.sources.records import ReadOptions

FORMAT_VERSION = 2
LOCAL = "local"


@dataclass(frozen=True, kw_only=True)
class CorpusConfig:
    model: str = DEFAULT_MODEL
    names: str = AUTO
    language: str = "en"
    workers: Annotated[int, msgspec.Meta(ge=0)] = 0
    """The value 0 means one worker for each core."""
    scheduler: str = LOCAL
    device: str = "cpu"
    shards: str = LOCAL
    shard_chars: Count = 2_000_000
    excluded: list[str] = field(default_factory=list)
    """Files that were removed, and that a remembered folder or glob must not bring back."""
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each source, with the reading options given for it."""


def check_corpus_name(name: str, of: str = "corpus") -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise NerpipeError(
            f"{name!r} can't name a {of}. Use up to 64 letters, digits, '_', '-' and '.', "
            "starting with a letter or a digit."
        )
    return name


def parse_config(table: dict[str, Any], where: str) -> dict[str, CorpusConfig]:
    version = table.get("format_version")
    if not isinstance(version, int):
        raise NerpipeError(f"{where}: it has no format_version. Restore the file from a backup.")
    if version > FORMAT_VERSION:
        raise NerpipeError(
            f"{where}: the workspace has format version {version}, and this nerpipe reads up to "
            f"{FORMAT_VERSION}. Upgrade nerpipe."
        )
    if not isinstance(table.get("corpora", {}), dict):
        raise NerpipeError(f"{where}: write each corpus as a table, under a line [corpora.NAME].")
    corpora = {
        check_corpus_name(name): parse_settings(CorpusConfig, corpus, f"{where}, corpus {name}")
        for name, corpus in table.get("corpora", {}).items()
    }
    for corpus in corpora.values():
        for source, options in corpus.sources.items():
            parse_settings(ReadOptions, options, f"{where}, source {source}")
    return corpora


def config_table(corpora: dict[str, CorpusConfig]) -> dict[str, Any]:
    """Return the table to save. Defaults are left out, so the file shows what the user chose."""
    default = CorpusConfig()
    return {
        "format_version": FORMAT_VERSION,
        "corpora": {
            name: {
                setting.name: getattr(corpus, setting.name)
                for setting in fields(corpus)
                if getattr(corpus, setting.name) != getattr(default, setting.name)
            }
            for name, corpus in corpora.items()
        },
    }

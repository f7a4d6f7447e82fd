"""Check the paths among a run's parameters.

They must be absolute, because a run starts in a temporary folder that is deleted when it ends.
"""

import os
from collections.abc import Sequence

from nerpipe.api.arguments import as_list
from nerpipe.errors import NerpipeError
from nerpipe.files.urls import is_url
from nerpipe.finders.kinds import is_named
from nerpipe.models.folder import AUTO, NONE
from nerpipe.models.spacy_pipelines import SPACY


def location(parameter: str, value: str) -> str:
    path = os.path.expanduser(value.removeprefix("file://"))
    if not is_url(path) and not os.path.isabs(path):
        raise NerpipeError(
            f"The parameter `{parameter}` has the relative path {value!r}, and runs start in a "
            "temporary folder. Give an absolute path."
        )
    return path


def locations(parameter: str, values: str | Sequence[str] | None) -> list[str]:
    return [location(parameter, value) for value in as_list(values or None)]


def optional_location(parameter: str, value: str | None) -> str | None:
    return location(parameter, value) if value else None


def tagger_location(tagger: str | None) -> str | None:
    return tagger if tagger in ("bundled", "stanza") else optional_location("tagger", tagger)


def model_location(model: str, parameter: str = "model") -> str:
    if is_named(model) or (parameter == "names" and model in (AUTO, NONE)):
        return model
    prefix = SPACY if model.startswith(SPACY) else ""
    return prefix + location(parameter, model.removeprefix(prefix))


def workspace_location(workspace: str | None) -> str:
    folder = workspace or os.environ.get("NERPIPE_WORKSPACE")
    if not folder:
        raise NerpipeError(
            "This run has no workspace. Give the parameter `workspace`, or start the worker with "
            "`nerpipe serve`."
        )
    if is_url(folder):
        raise NerpipeError(f"{folder}: a workspace is a local folder. Give its absolute path.")
    return location("workspace", folder)

"""Put the content, the style and the script into one file that loads nothing else."""

import base64
import hashlib
from importlib import resources
from pathlib import Path
from string import Template

import msgspec

from nerpipe.database.query import reading
from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole
from nerpipe.report.content import report_content
from nerpipe.storage.workspace import Workspace

_SCRIPTS = ("elements.js", "charts.js", "spans.js", "terms.js", "report.js")


def write_report(
    workspace: Workspace, file: Path, corpora: list[str] | None, top: int | None
) -> None:
    if file.suffix.lower() not in (".html", ".htm") or file.is_dir():
        raise NerpipeError(f"{file}: name a file that ends in .html.")
    for name in corpora or ():
        workspace.known_corpus(name)
    with reading(workspace) as connection:
        content = report_content(connection, corpora, top)
    script = "\n".join(map(_asset, _SCRIPTS))
    page = Template(_asset("report.html")).substitute(
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" in it, no text can close its element or open a comment.
        content=msgspec.json.encode(content).decode().replace("<", "\\u003c"),
    )
    write_whole(file, page.encode())


def _asset(name: str) -> str:
    return (resources.files("nerpipe.report") / "assets" / name).read_text("utf-8")

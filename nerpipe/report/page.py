"""Put the pages, the style and the scripts into one file that loads nothing else."""

import base64
import gzip
import hashlib
from datetime import date
from pathlib import Path

import msgspec
from markupsafe import Markup

from nerpipe.database.query import reading
from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole
from nerpipe.pages import rendering
from nerpipe.report.content import report_content
from nerpipe.storage.workspace import Workspace


def write_report(
    workspace: Workspace, file: Path, corpora: list[str] | None, top: int | None
) -> None:
    if file.suffix.lower() not in (".html", ".htm") or file.is_dir():
        raise NerpipeError(f"{file}: name a file that ends in .html.")
    for name in corpora or ():
        workspace.known_corpus(name)
    with reading(workspace) as connection:
        content = report_content(connection, workspace, corpora, top)
    script = rendering.joined((*rendering.SCRIPTS, "snapshot.js"))
    has_charts = any("data-chart=" in page for page in content.pages.values())
    chart_library = rendering.static_file("plotly.js") if has_charts else b""
    page = rendering.render(
        "report.html",
        title="Report",
        version=date.today(),
        style=Markup(rendering.joined(rendering.STYLES).decode()),
        script=Markup(script.decode()),
        hashes=[_hash(script), _hash(chart_library)],
        packed_content=_packed(msgspec.json.encode(content)),
        packed_library=_packed(chart_library),
    )
    write_whole(file, page.encode())


def _packed(data: bytes) -> str:
    """Compress data and encode it as base64, so that nothing in it can close its HTML element."""
    return base64.b64encode(gzip.compress(data, mtime=0)).decode()


def _hash(script: bytes) -> str:
    return base64.b64encode(hashlib.sha256(script).digest()).decode()

"""Time the explorer's views: `python -m benchmarks.explorer WORKSPACE CORPUS`.

A view comes in two steps if it has slow panels. The server has remembered no answer before the first.
"""

import argparse
import time
from pathlib import Path

from starlette.testclient import TestClient

from benchmarks.tables import print_table
from nerpipe.database.query import reading
from nerpipe.explorer.site import Site
from nerpipe.pages.address import Address, address
from nerpipe.storage.workspace import Workspace

_FACTS = """
    SELECT
        (SELECT arg_max(name, freq) FROM entities WHERE corpus = $1),
        (SELECT arg_max(term, freq) FROM terms WHERE corpus = $1 AND entity_id IS NULL),
        (SELECT term FROM terms WHERE corpus = $1 AND rank = 1000),
        mode(outlet), quantile_disc(published, 0.5), arg_max(doc_id, n_words)
    FROM documents WHERE corpus = $1
"""


def _views(workspace: Workspace, corpus: str) -> dict[str, Address]:
    with reading(workspace) as connection:
        [(entity, term, usual, outlet, middle, longest)] = connection.execute(
            _FACTS, [corpus]
        ).fetchall()
    plain = ("overview", "entities", "terms", "trends", "documents", "status")
    views = {view: address(view) for view in plain} | {
        "overview of one outlet": address("overview", outlet=outlet),
        "overview of the later half": address("overview", since=middle),
        "terms of the later half": address("terms", since=middle),
        "terms, page 200": address("terms", page=200),
        f"the commonest entity, {entity}": address("subject", name=entity),
        f"the commonest term, {term}": address("subject", name=term),
        f"the 1,000th term, {usual}": address("subject", name=usual),
        "any words": address("subject", name="kick the can"),
        "sentences": address("sentences", name=entity),
        "the longest document": address("document", doc=longest),
        "suggestions": address("suggest", q=usual[:3]),
        "search": address("search", q=usual),
        "search in the later half": address("search", q=usual, since=middle),
        "compare terms": address("compare", a=entity, b=term),
        "compare outlets": address("compare", by="outlets"),
        "compare periods": address("compare", by="periods"),
        "compare corpora": address("compare", by="corpora"),
        "compare corpora in the later half": address("compare", by="corpora", since=middle),
    }
    return {name: address(view.view, **view.options, corpus=corpus) for name, view in views.items()}


def _time(workspace: Workspace, corpus: str, view: Address) -> list[str]:
    with TestClient(Site(workspace, read_only=True).app, "http://localhost") as client:
        # As a reader who is already there: the file is open and the templates are compiled.
        client.get(f"/{address('review', corpus=corpus)}").raise_for_status()
        started = time.perf_counter()
        page = client.get(f"/{view}").raise_for_status()
        shown = time.perf_counter() - started
        if "aria-busy" in page.text:
            client.get(f"/{view}", headers={"X-Whole-Page": "1"}).raise_for_status()
        return [f"{shown:.2f}", f"{time.perf_counter() - started:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("corpus", help="with dates, outlets and names, beside another corpus")
    options = parser.parse_args()
    workspace = Workspace(options.workspace)
    views = _views(workspace, options.corpus)
    rows = [[name, *_time(workspace, options.corpus, view)] for name, view in views.items()]
    print_table(["View", "Seconds until it shows", "until it is whole"], rows)


if __name__ == "__main__":
    main()

"""What the report shows, as plain data. The questions are in sql/report."""

from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch, require_results
from nerpipe.errors import NerpipeError
from nerpipe.glossary.entries import wikipedia_url

_TERMS_A_CORPUS = 500
_TERMS_IN_ALL = 1500
_RISING_PERIODS = 12
_RISING_TERMS = 12


def report_content(
    connection: DuckDBPyConnection, corpora: list[str] | None, top: int | None
) -> dict[str, Any]:
    extracted = "SELECT corpus FROM corpora WHERE model IS NOT NULL ORDER BY n_words DESC, corpus"
    names = list(dict.fromkeys(corpora or [n for (n,) in connection.execute(extracted).fetchall()]))
    if not names:
        raise NerpipeError("No corpus has results yet. Run `nerpipe run SOURCE --corpus NAME`.")
    for name in names:
        require_results(connection, name)
    # The corpora share one allowance, so that the page stays small however many there are.
    allowance = min(1, _TERMS_IN_ALL / _TERMS_A_CORPUS / len(names))
    top = round(_TERMS_A_CORPUS * allowance) if top is None else top
    periods = max(1, round(_RISING_PERIODS * allowance))
    return {
        "made": date.today(),
        "corpora": [_corpus(connection, name, top, periods) for name in names],
        "overlap": [
            pair | fetch(connection, "report/contrast", a=pair["a"], b=pair["b"])[0]
            for pair in fetch(connection, "report/overlap", corpora=names)
        ],
    }


def _corpus(connection: DuckDBPyConnection, name: str, top: int, n_periods: int) -> dict[str, Any]:
    def ask(script: str, **parameters: object) -> list[dict[str, Any]]:
        return fetch(connection, f"report/{script}", corpus=name, **parameters)

    [glance], periods = ask("glance"), ask("periods")
    rising = [
        {
            "period": period["start"],
            "terms": ask("rising", first=period["start"], last=period["last"], top=_RISING_TERMS),
        }
        for period in [period for period in periods if period["has_baseline"]][-n_periods:]
    ]
    unit = periods[0]["unit"] if periods else "month"
    terms = ask(
        "terms",
        top=top,
        also=[int(term["id"]) for period in rising for term in period["terms"]],
        unit=unit,
        periods=[period["start"] for period in periods],
    )
    for term in terms:
        title = term.pop("wikipedia_title")
        term["wikipedia"] = wikipedia_url(title, term["term"], glance["language"])
    return glance | {
        "top": top,
        "unit": unit,
        "periods": [{key: p[key] for key in ("start", "slot", "n_documents")} for p in periods],
        "terms": terms,
        "rising": rising,
        "findings": ask("findings"),
        "rejects": ask("rejects"),
        "unlisted": ask("unlisted"),
        "samples": ask("samples"),
    }

"""Everything that nerpipe does, as one function for each command.

The command line and the Prefect tasks call these functions, and hold no logic of their own. Each
function imports its machinery when it is called, so that importing this package is quick.
"""

from nerpipe.api.answers import query, report, review, terms, write_terms
from nerpipe.api.corpora import (
    change_phrases,
    extract,
    ingest,
    phrases,
    publish,
    remove,
    run,
    status,
    titles,
)
from nerpipe.api.learning import augment, diagnose, distil, evaluate, label, retrain, train

__all__ = [
    "augment",
    "change_phrases",
    "diagnose",
    "distil",
    "evaluate",
    "extract",
    "ingest",
    "label",
    "phrases",
    "publish",
    "query",
    "remove",
    "report",
    "retrain",
    "review",
    "run",
    "status",
    "terms",
    "titles",
    "train",
    "write_terms",
]

"""Everything that nerpipe does, as one function for each command.

The command line and the Prefect tasks call these functions, and hold no logic of their own. Each
function imports its machinery when it is called, so that importing this package is quick.
"""

from nerpipe.api.analysis import (
    brief,
    edits,
    entities,
    merge,
    network,
    rename,
    retype,
    split,
    undo,
    watch,
)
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
from nerpipe.api.learning import augment, diagnose, distil, label, retrain, train
from nerpipe.api.scoring import evaluate, predict

__all__ = [
    "augment",
    "brief",
    "change_phrases",
    "diagnose",
    "distil",
    "edits",
    "entities",
    "evaluate",
    "extract",
    "ingest",
    "label",
    "merge",
    "network",
    "phrases",
    "predict",
    "publish",
    "query",
    "remove",
    "rename",
    "report",
    "retrain",
    "retype",
    "review",
    "run",
    "split",
    "status",
    "terms",
    "titles",
    "train",
    "undo",
    "watch",
    "write_terms",
]

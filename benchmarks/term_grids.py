"""The experiments of Marciniak et al., and ours, as rows that each hold every domain out in turn."""

from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from typing import Any

from nerpipe.training.recipe import load_recipe

DOMAINS = ("corp", "equi", "htfl", "wind")
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_XLM = "FacebookAI/xlm-roberta-base"
_ENCODERS = (
    *("FacebookAI/roberta-base", "google-bert/bert-base-cased", "google-bert/bert-base-uncased"),
    *("distilbert/distilbert-base-uncased", "sentence-transformers/all-mpnet-base-v2"),
)
# The paper's 50 epochs in batches of four are slow even on a GPU.
_LARGER_BATCHES = {"batch_sentences": 32, "learning_rate": 0.00005, "epochs": 6, "patience": 2}
_FINE_TUNED = {
    "encoder": {"kind": "transformer", "name": _ENCODERS[0]},
    "training": {"batch_tokens": 2048, "learning_rate": 0.001, "encoder_learning_rate": 0.00004},
}


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    preset: str = "terms"
    changes: dict[str, Any] = field(default_factory=dict)
    languages: tuple[str, ...] = ("en",)
    """To train on. The first is the test's."""
    domains: tuple[str, ...] = DOMAINS
    """To train on, less the one that is tested."""
    tests: tuple[str, ...] = DOMAINS
    trains_on_entities: bool = False
    scores_entities: bool = False
    silver_tagger: str | None = None
    """If given, training also has silver data that this tagger marked."""
    share: float = 1

    def but(self, name: str, **tables: Any) -> "Row":
        changes = {
            key: self.changes.get(key, {}) | value if isinstance(value, dict) else value
            for key, value in tables.items()
        }
        return replace(self, name=f"{self.name}-{name}", changes=self.changes | changes)


def grids() -> dict[str, list[Row]]:
    terms = load_recipe("terms")
    same_budget = asdict(terms.training) | {"thresholds": "none", "damping": 0.0}
    ours, paper = Row(name="ours"), Row(name="paper", preset="iob")
    baseline = Row(
        name="baseline",
        preset="iob",
        changes={"encoder": terms.encoder.table(), "training": same_budget},
    )

    def both(name: str, **settings: Any) -> list[Row]:
        return [replace(row, name=f"{row.name}-{name}", **settings) for row in (ours, baseline)]

    with_entities: dict[str, Any] = {"trains_on_entities": True, "scores_entities": True}

    def four_ways(row: Row) -> list[Row]:
        return [
            row,
            replace(row, name=f"{row.name}-entities", **with_entities),
            replace(row, name=f"{row.name}-silver", silver_tagger="bundled"),
            replace(row, name=f"{row.name}-rd-tec", tests=("rd-tec",)),
        ]

    def in_language(code: str, name: str) -> list[Row]:
        small, flat = (
            replace(row, languages=(code,)).but(name, language=code, encoder={"name": MULTILINGUAL})
            for row in (ours, baseline)
        )
        large = small.but("large", encoder={"name": _XLM}, ranker={"more_encoders": [MULTILINGUAL]})
        return [*four_ways(small)[:2], *four_ways(large)[:2], flat]

    multilingual = [
        row.but("encoder", encoder={"name": MULTILINGUAL})
        for row in both("multilingual", languages=("en", "fr", "nl"))
    ]
    return {
        "main": [ours, baseline],
        "large": four_ways(Row(name="large", preset="terms-large"))[:2],
        "rd-tec": both("rd-tec", tests=("rd-tec",)),
        "silver": both("silver", silver_tagger="bundled") + both("stanza", silver_tagger="stanza"),
        "entities": both("entities", **with_entities)
        + both("entities-unscored", trains_on_entities=True),
        "base-size": [
            row.but("mpnet", encoder={"name": _ENCODERS[-1]})
            for row in both("entities", **with_entities)
        ],
        "paper": four_ways(paper),
        "roberta": four_ways(replace(paper, name="roberta", changes={"training": _LARGER_BATCHES})),
        "fine-tuned": four_ways(Row(name="fine-tuned", changes=_FINE_TUNED))[:2],
        "encoders": [
            row.but(name.partition("/")[2], encoder={"name": name})
            for name in _ENCODERS
            for row in (ours, baseline)
        ],
        "case": [
            baseline.but(case, encoder={"name": _ENCODERS[0], "lowercase": case == "lower-cased"})
            for case in ("cased", "lower-cased")
        ],
        "subsets": [
            replace(
                baseline,
                name=f"baseline-{'+'.join(some)}",
                domains=some,
                tests=tuple(domain for domain in DOMAINS if domain not in some),
            )
            for size in (1, 2)
            for some in combinations(DOMAINS, size)
        ],
        "shares": [
            replace(baseline, name=f"baseline-{share:.0%}", share=share)
            for share in (0.1, 0.25, 0.5, 0.75)
        ],
        "seeds": [
            row.but(f"seed-{seed}", training={"seed": seed})
            for seed in (1, 2)
            for row in (ours, baseline)
        ],
        "french": in_language("fr", "french"),
        "dutch": in_language("nl", "dutch"),
        "multilingual": multilingual,
    }

import random
from itertools import pairwise

import numpy as np
import pytest

from nerpipe.text.forms import concept_id, normal_form
from nerpipe.text.phrases import phrase_key, span_keys
from nerpipe.text.respacing import retokenize
from nerpipe.text.sequence import join_texts, split_text, split_texts
from nerpipe.text.spans import crossing_pairs, nested_pairs, nesting_levels
from nerpipe.text.words import INVISIBLE, tokenize

PIECES = [
    *[
        "wind",
        "Power",
        "İzmir",
        "Cafe\u0301",
        "U.S.",
        "IL-2",
        "2.3%",
        "isn't",
        "Smith’s",
        "😀",
        "中文",
    ],
    *[" ", " ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\u00a0", "\u200b", "\u00ad", "\u2028", "\t"],
    *[".", ". ", "? ", ",", "(", ")", '"', "“", "'", "—", "…", "\x00", "\ufeff", "www.a.org/b"],
]


def random_text(seed):
    rng = random.Random(seed)
    return "".join(rng.choices(PIECES, k=rng.randrange(80)))


def sentences(text):
    sequence = split_texts([text], "en")
    edges = pairwise(sequence.sentence_edges)
    return [text[sequence.start_char[a] : sequence.end_char[b - 1]] for a, b in edges]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Newsom's desk", ["Newsom", "'s", "desk"]),
        ("the U.S. economy", ["the", "U.S.", "economy"]),
        ("IL-2-mediated growth", ["IL", "-", "2", "-", "mediated", "growth"]),
        ("a 2.3% rise", ["a", "2.3", "%", "rise"]),
        ("anti-abortion AT&T", ["anti-abortion", "AT&T"]),
        ("O'Neill doesn’t", ["O'Neill", "does", "n’t"]),
        ("l'énergie d’hier", ["l'", "énergie", "d’", "hier"]),
        ("The \u200b \u00ad Red Cross", ["The", "Red", "Cross"]),
        ("co\u00adoperate Cafe\u0301", ["co\u00adoperate", "Cafe\u0301"]),
        ("", []),
    ],
)
def test_tokens(text, forms):
    assert tokenize(text).forms == forms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use wind. Power fell.", ["We use wind.", "Power fell."]),
        ("Dr. Ames left the U.S. in May.", ["Dr. Ames left the U.S. in May."]),
        ("It runs on wind\npower now.", ["It runs on wind\npower now."]),
        ("A headline\n\nThe story starts.", ["A headline", "The story starts."]),
        ('"It ended." "We won."', ['"It ended."', '"We won."']),
        ("It (never closed. Next came rain.", ["It (never closed.", "Next came rain."]),
        (
            "Firm grows in North\nAmerica is the largest of its markets.",
            ["Firm grows in North", "America is the largest of its markets."],
        ),
        ("Home\r\nWorld\r\nSport", ["Home", "World", "Sport"]),
        (
            "spring tide\nwind\npower\nAll of these are in the invented list.",
            ["spring tide", "wind", "power", "All of these are in the invented list."],
        ),
        (
            "The invented firm now sells in North\nAmerica, the largest of its markets.",
            ["The invented firm now sells in North\nAmerica, the largest of its markets."],
        ),
        (" \n ", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_offsets_hold_and_nothing_visible_is_lost():
    texts = [random_text(seed) for seed in range(400)] + ["Plan A\xa0. Next."]
    sequence = split_texts(texts, "en")
    assert set(sequence.text_edges) <= set(sequence.sentence_edges)
    assert (np.diff(sequence.sentence_edges) > 0).all()
    for text, (first, stop) in zip(texts, pairwise(sequence.text_edges), strict=True):
        bounds = list(
            zip(sequence.start_char[first:stop], sequence.end_char[first:stop], strict=True)
        )
        assert [text[start:end] for start, end in bounds] == sequence.forms(first, stop)
        edges = [0, *(edge for pair in bounds for edge in pair), len(text)]
        assert edges == sorted(edges)
        gaps = "".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        assert all(char.isspace() or char in INVISIBLE + "\x00" for char in gaps)


def test_a_span_hashes_as_its_text_does():
    text = "The Anti-NATO  rally in Zu\u0308rich’s old\ntown, at 2.3% (net)."
    sequence = split_texts([text], "en")
    starts, ends = np.triu_indices(len(sequence) + 1, 1)
    surfaces = map(slice, sequence.start_char[starts], sequence.end_char[ends - 1])
    assert span_keys(sequence, starts, ends).tolist() == [phrase_key(text[s]) for s in surfaces]


def test_tokenised_text_is_read_as_its_raw_form_is():
    raw = "Ames's IL-2 test (at $5) isn't over, he said."
    joined = "Ames 's IL - 2 test ( at $ 5 ) is n't over , he said ."
    tokens, expected = retokenize(joined), tokenize(raw)
    assert (tokens.forms, tokens.spaced.tolist()) == (expected.forms, expected.spaced.tolist())
    assert [joined[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens.forms


@pytest.mark.parametrize(
    ("surface", "form"),
    [
        ("Wind\npower", "wind power"),
        ("wind\u00a0power", "wind power"),
        ("wind  Power", "wind power"),
        ("Cafe\u0301", "caf\u00e9"),
        ("US", "US"),
        ("Us", "us"),
        ("U.S. Senate", "U.S. senate"),
        ("NGOs", "NGOs"),
        ("NEW YORK", "new york"),
        ("US GDP", "US GDP"),
        ("FBI DIRECTOR", "FBI director"),
        ("ST LOUIS", "st louis"),
        ("U.S. ARMY", "U.S. army"),
        ("People’s Party", "people's party"),
    ],
)
def test_normal_forms(surface, form):
    assert normal_form(surface) == form


def test_concept_ids_never_change():
    assert concept_id("en", "wind power") == 6946217799805923637
    assert concept_id("fr", "wind power") != concept_id("en", "wind power")


@pytest.mark.parametrize("seed", range(30))
def test_nesting_agrees_with_its_definition(seed):
    rng = random.Random(seed)
    spans = sorted((a := rng.randrange(15), a + rng.randint(1, 6)) for _ in range(20))
    starts, ends = np.array(spans).T
    everyone = [(i, j) for i in range(20) for j in range(20)]

    def holds(outer, inner):
        return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]

    def level(span):
        return 1 + max((level(other) for other in spans if holds(span, other)), default=0)

    pairs = nested_pairs(starts, ends)
    assert sorted(zip(*pairs, strict=True)) == [
        p for p in everyone if holds(*(spans[i] for i in p))
    ]
    assert nesting_levels(20, *pairs).tolist() == list(map(level, spans))
    crossing = [(i, j) for i, j in everyone if starts[i] < starts[j] < ends[i] < ends[j]]
    assert sorted(zip(*crossing_pairs(starts, ends), strict=True)) == crossing


@pytest.mark.parametrize("seed", range(40))
def test_texts_split_together_as_they_do_alone(seed):
    texts = [random_text(100 * seed + number) for number in range(seed % 5)] + [""] * (seed % 2)
    together = split_texts(texts, "en")
    alone = join_texts(split_text(text, "en") for text in texts)
    for name, values in vars(alone).items():
        assert list(getattr(together, name)) == list(values), name

import random

import pytest
import torch
import transformers

from tests.toy import toy_examples

TOKENIZERS = {
    "wordpiece": "sentence-transformers/all-MiniLM-L6-v2",
    "byte-level-bpe": "FacebookAI/roberta-base",
    "sentencepiece": "google-t5/t5-small",
    "distilbert": "distilbert/distilbert-base-uncased",
}
SHRUNK = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "hidden_dim": 32,
    "d_ff": 32,
}


@pytest.fixture(scope="session")
def glove(tmp_path_factory):
    rng = random.Random(0)
    words = {word.lower().strip(".") for e in toy_examples() for word in e["text"].split()}
    file = tmp_path_factory.mktemp("glove") / "vectors.txt"
    rows = (
        [word, *(f"{rng.gauss(0, 1):.3f}" for _ in range(16))] for word in [*sorted(words), "."]
    )
    file.write_text("".join(" ".join(row) + "\n" for row in rows))
    return str(file)


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    """A published model's tokenizer and architecture, shrunk, with random weights."""

    def make(kind):
        folder = tmp_path_factory.mktemp(kind)
        transformers.AutoTokenizer.from_pretrained(TOKENIZERS[kind]).save_pretrained(folder)
        config = transformers.AutoConfig.from_pretrained(TOKENIZERS[kind])
        config.update({key: value for key, value in SHRUNK.items() if hasattr(config, key)})
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return str(folder)

    return make

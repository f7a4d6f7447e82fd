"""A Hugging Face token-classification model as a finder.

It reads a sentence at a time, and a longer sentence than it can take in overlapping windows. A word
has the tag of its first piece, so a span never ends inside a word.
"""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import torch
import transformers

from nerpipe.errors import NerpipeError
from nerpipe.examples.iob import tags_to_spans
from nerpipe.finders.tags import plain_tag
from nerpipe.models.batches import Windows, cut_windows
from nerpipe.models.devices import check_finite, choose_device, fast_floats, prefers_integers
from nerpipe.models.eight_bit import replace_linear_layers
from nerpipe.models.encoders.transformer import Framing
from nerpipe.models.folder import ModelFolder
from nerpipe.text.spans import CharSpans
from nerpipe.text.texts import Texts
from nerpipe.text.words import UNSPACED_SCRIPTS, Indices

_MOST_PIECES = 510
_CPU_PIECES, _GPU_PIECES = 1024, 16_384  # In one batch.
_UNSPACED = re.compile(UNSPACED_SCRIPTS)


class HuggingFaceFinder:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.labels: list[str] = folder.description["labels"]
        self.device = choose_device(device)
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder.path, **safely)
            model = transformers.AutoModelForTokenClassification.from_pretrained(
                folder.path, dtype=torch.float32, **safely
            )
            self.tokenizer = tokenizer.backend_tokenizer
        except Exception as error:  # transformers passes on whatever its parsers raise.
            raise NerpipeError(
                f"{folder.path}: this model can't be loaded ({str(error).strip().splitlines()[0]}). "
                "It needs a config, a fast tokenizer and weights, and no code of its own."
            ) from error
        self.model = model.to(self.device).eval()
        self.framing = Framing.of(self.tokenizer, model.config)
        self.tags = [plain_tag(tag) for _, tag in sorted(model.config.id2label.items())]

    def hasten(self) -> None:
        if prefers_integers(self.device):
            replace_linear_layers(self.model)

    def find(self, texts: Texts) -> CharSpans:
        pieces, starts, ends, edges = self._pieces(texts)
        tag, score = self._tag(pieces, edges)
        first, word_starts, word_ends = _words(texts, starts, ends)
        word_tags, word_scores = [self.tags[t] for t in tag[first].tolist()], score[first]
        found = []
        for opening, closing in pairwise(first.searchsorted(edges).tolist()):
            for start, end, label in tags_to_spans(word_tags[opening:closing]):
                start, end = opening + start, opening + end
                mean = word_scores[start:end].mean()
                found.append((word_starts[start], word_ends[end - 1], label, mean))
        return texts.name_spans(found, self.labels)

    def _pieces(self, texts: Texts) -> tuple[Indices, Indices, Indices, Indices]:
        """Every sentence's pieces with their starts and ends, and the edges between sentences."""
        sentence_edges = texts.sequence.sentence_edges
        openings = texts.token_starts[sentence_edges[:-1]].tolist()
        closings = texts.token_ends[sentence_edges[1:] - 1].tolist()
        sentences = [texts.joined[a:b] for a, b in zip(openings, closings, strict=True)]
        encodings = self.tokenizer.encode_batch(sentences, add_special_tokens=False)
        counts = np.array([len(encoding) for encoding in encodings], np.int64)
        pieces = np.array([piece for encoding in encodings for piece in encoding.ids], np.int64)
        offsets = np.array([pair for encoding in encodings for pair in encoding.offsets], np.int64)
        starts, ends = offsets.reshape(-1, 2).T + np.repeat(np.array(openings, np.int64), counts)
        return pieces, starts, ends, np.append(0, counts.cumsum())

    def _tag(self, pieces: Indices, edges: Indices) -> tuple[Indices, np.ndarray]:
        """Each piece's tag and its chance, from the window that has the piece in its core."""
        size = min(self.framing.most_pieces, _MOST_PIECES)
        windows = cut_windows(edges, size=size, margin=size // 8)
        windows = windows[(-windows.lengths).argsort(kind="stable")]
        tag, score = np.zeros(len(pieces), np.int64), np.zeros(len(pieces), np.float32)
        budget, done = _CPU_PIECES if self.device.type == "cpu" else _GPU_PIECES, 0
        while done < len(windows):
            batch = windows[done : done + max(1, budget // (windows.lengths[done] + 2))]
            done += len(batch)
            for chances, start, core_start, core_end in zip(
                self._chances(pieces, batch),
                batch.start,
                batch.core_start,
                batch.core_end,
                strict=True,
            ):
                core = chances[core_start - start : core_end - start]
                tag[core_start:core_end], score[core_start:core_end] = core.argmax(1), core.max(1)
        return tag, score

    @torch.inference_mode()
    def _chances(self, pieces: Indices, windows: Windows) -> np.ndarray:
        """[window, piece, tag]"""
        framing = self.framing
        rows = [
            torch.tensor([*framing.before, *pieces[start:end].tolist(), *framing.after])
            for start, end in zip(windows.start, windows.end, strict=True)
        ]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, framing.padding).to(self.device)
        mask = torch.arange(ids.shape[1]) < torch.tensor([*map(len, rows)])[:, None]
        with fast_floats(self.device):
            logits = self.model(input_ids=ids, attention_mask=mask.long().to(self.device)).logits
        return check_finite(logits)[:, len(framing.before) :].float().softmax(-1).cpu().numpy()


def _words(texts: Texts, starts: Indices, ends: Indices) -> tuple[Indices, Indices, Indices]:
    """Each word's first piece, its start and its end, from the starts and ends of the pieces.

    Words are our tokens. In a script without spaces a token is a whole clause, so pieces serve.
    """
    token = texts.token_ends.searchsorted(starts, "right")  # A piece may begin with a space.
    real = np.flatnonzero(np.append(texts.token_starts, ends.max(initial=0))[token] < ends)
    token, start = token[real], np.maximum(starts[real], texts.token_starts[token[real]])
    unspaced = np.array([match.start() for match in _UNSPACED.finditer(texts.joined)], np.int64)
    is_apart = (np.isin(start, unspaced) | np.isin(start - 1, unspaced)) & (
        np.diff(start, prepend=-1) > 0
    )
    opens = (np.diff(token, prepend=-1) > 0) | is_apart
    first, token, start = real[opens], token[opens], start[opens]
    last_token = np.maximum(token, texts.token_starts.searchsorted(ends[first]) - 1)
    end = np.minimum(texts.token_ends[last_token], np.append(start[1:], len(texts.joined)))
    return first, start, end

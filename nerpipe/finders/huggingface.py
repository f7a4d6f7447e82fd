"""A Hugging Face token-classification model as a finder.

The model reads one sentence at a time. A sentence that is too long for it is read in overlapping
windows. Its tokenizer cuts words into pieces, and a word takes the tag of its first piece, so a
span never ends inside a word.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import torch
import transformers

from nerpipe.errors import NerpipeError
from nerpipe.examples.iob import tags_to_spans
from nerpipe.finders.tags import plain_tag
from nerpipe.models.batches import cut_windows
from nerpipe.models.devices import choose_device, fast_floats, prefers_integers
from nerpipe.models.eight_bit import replace_linear_layers
from nerpipe.models.folder import ModelFolder
from nerpipe.models.framing import Framing
from nerpipe.models.scores import check_finite
from nerpipe.text.spans import CharSpans, ranges
from nerpipe.text.texts import Texts
from nerpipe.text.words import UNSPACED_SCRIPTS, Indices

_MOST_PIECES = 510
_CPU_PIECES, _GPU_PIECES = 1024, 16_384  # These are the most pieces in one batch.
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
        self.is_tagged = np.array(self.tags) != "O"

    def hasten(self) -> None:
        if prefers_integers(self.device):
            replace_linear_layers(self.model)

    def find(self, texts: Texts) -> CharSpans:
        pieces, starts, ends, edges = self._pieces(texts)
        tag, score = self._tag(pieces, edges)
        first, word_starts, word_ends = _words(texts, starts, ends)
        tag, score, found = tag[first], score[first], []
        for opening, closing in _runs(self.is_tagged[tag], first.searchsorted(edges)):
            run = [self.tags[one] for one in tag[opening:closing].tolist()]
            for start, end, label in tags_to_spans(run):
                start, end = opening + start, opening + end
                mean = score[start:end].sum() / (end - start)
                found.append((word_starts[start], word_ends[end - 1], label, mean))
        return texts.name_spans(found, self.labels)

    def _pieces(self, texts: Texts) -> tuple[Indices, Indices, Indices, Indices]:
        """Cut every sentence into pieces.

        Return the pieces' ids, starts and ends, and the indices at which the sentences divide them.
        """
        sentence_edges = texts.sequence.sentence_edges
        openings = texts.token_starts[sentence_edges[:-1]].tolist()
        closings = texts.token_ends[sentence_edges[1:] - 1].tolist()
        sentences = [texts.joined[a:b] for a, b in zip(openings, closings, strict=True)]
        encodings = self.tokenizer.encode_batch(sentences, add_special_tokens=False)
        counts = np.array([len(encoding) for encoding in encodings], np.int64)
        pieces = np.fromiter(chain.from_iterable(one.ids for one in encodings), np.int64)
        pairs = chain.from_iterable(one.offsets for one in encodings)
        offsets = np.fromiter(chain.from_iterable(pairs), np.int64)
        starts, ends = offsets.reshape(-1, 2).T + np.repeat(np.array(openings, np.int64), counts)
        return pieces, starts, ends, np.append(0, counts.cumsum())

    def _tag(self, pieces: Indices, edges: Indices) -> tuple[Indices, np.ndarray]:
        """Return each piece's tag and the probability of that tag.

        Where windows overlap, a piece takes its tag from the window that has it in its core, which
        is the part between the margins.
        """
        size = min(self.framing.most_pieces, _MOST_PIECES)
        windows = cut_windows(edges, size=size, margin=size // 8)
        windows = windows[(-windows.lengths).argsort(kind="stable")]
        tag, score = np.zeros(len(pieces), np.int64), np.zeros(len(pieces), np.float32)
        budget, done = _CPU_PIECES if self.device.type == "cpu" else _GPU_PIECES, 0
        while done < len(windows):
            batch = windows[done : done + max(1, budget // (windows.lengths[done] + 2))]
            done += len(batch)
            places = ranges(batch.start, batch.lengths)
            tags, scores = self._best_tags(pieces[places], batch.lengths)
            core_start = batch.lengths.cumsum() - batch.end + batch.core_start
            core = ranges(core_start, batch.core_end - batch.core_start)
            tag[places[core]], score[places[core]] = tags[core], scores[core]
        check_finite(score.sum())
        return tag, score

    @torch.inference_mode()
    def _best_tags(self, pieces: Indices, sizes: Indices) -> tuple[Indices, np.ndarray]:
        arguments, places = self.framing.frame(pieces, sizes, self.device)
        with fast_floats(self.device):
            logits = self.model(**arguments).logits
        scores, tags = logits.flatten(0, 1).float().softmax(-1).max(-1)
        return tags.cpu().numpy()[places], scores.cpu().numpy()[places]


def _runs(is_tagged: np.ndarray, edges: Indices) -> Iterator[tuple[int, int]]:
    """Return the start and end of each run of tagged words. A run stops at a sentence's end."""
    cuts = np.union1d(np.flatnonzero(np.diff(is_tagged)) + 1, edges)
    chosen = is_tagged[cuts[:-1]]
    return zip(cuts[:-1][chosen].tolist(), cuts[1:][chosen].tolist(), strict=True)


def _words(texts: Texts, starts: Indices, ends: Indices) -> tuple[Indices, Indices, Indices]:
    """Return each word's first piece, start and end, given the starts and ends of the pieces.

    The words are our own tokens. In a script without spaces one token is a whole clause, so there
    each piece counts as a word.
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

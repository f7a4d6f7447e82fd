"""A spaCy pipeline's entities, as a finder."""

from collections.abc import Iterator
from itertools import pairwise

import torch

from nerpipe.models.devices import fast_floats, prefers_integers
from nerpipe.models.eight_bit import replace_linear_layers
from nerpipe.models.folder import ModelFolder
from nerpipe.models.spacy_pipelines import SPACY, load_pipeline
from nerpipe.text.names import type_of
from nerpipe.text.spans import CharSpans
from nerpipe.text.texts import Texts

# A text is read in windows of whole sentences, since spaCy's memory grows with a text's length.
_WINDOW_TOKENS, _MOST_TOKENS = 500, 5000
_CHARS_AT_ONCE = 3000
_CPU = torch.device("cpu")


class SpacyFinder:
    """Runs a spaCy pipeline on the CPU. spaCy gives no confidence, so every span scores 1."""

    def __init__(self, folder: ModelFolder, device: str) -> None:
        self.labels: list[str] = folder.description["labels"]
        self.pipeline = load_pipeline(f"{SPACY}{folder.path}")
        # spaCy's limit on characters is lifted. A window has a limited number of tokens, but one
        # token may be very long.
        self.pipeline.max_length = 2**31

    def hasten(self) -> None:
        for _, component in self.pipeline.pipeline if prefers_integers(_CPU) else []:
            layers = component.model.walk() if hasattr(component, "model") else []
            for shim in (shim for layer in layers for shim in layer.shims):
                if isinstance(shim._model, torch.nn.Module):
                    replace_linear_layers(shim._model)

    def find(self, texts: Texts) -> CharSpans:
        # Windows of similar length are read together, so that they need little padding.
        windows = sorted(_windows(texts), key=lambda window: window[0] - window[1])
        found, done = [], 0
        while done < len(windows):
            longest = windows[done][1] - windows[done][0]
            batch = windows[done : done + max(1, _CHARS_AT_ONCE // longest)]
            done += len(batch)
            with fast_floats(_CPU):
                docs = [*self.pipeline.pipe(texts.joined[start:end] for start, end in batch)]
            found += [
                (start + entity.start_char, start + entity.end_char, type_of(entity.label_), 1.0)
                for (start, _), doc in zip(batch, docs, strict=True)
                for entity in doc.ents
            ]
        return texts.name_spans(found, self.labels)


def _windows(texts: Texts) -> Iterator[tuple[int, int]]:
    sentence_edges, text_edges = texts.sequence.sentence_edges, texts.sequence.text_edges.tolist()
    for first, stop in pairwise(text_edges):
        while first < stop:
            sentence_end = sentence_edges[
                sentence_edges.searchsorted(min(first + _WINDOW_TOKENS, stop))
            ]
            end = min(sentence_end, first + _MOST_TOKENS)
            yield int(texts.token_starts[first]), int(texts.token_ends[end - 1])
            first = end

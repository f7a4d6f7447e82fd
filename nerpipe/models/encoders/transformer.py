"""Any Hugging Face encoder. A token's vector is pooled from its subword pieces."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer

from nerpipe.errors import NerpipeError
from nerpipe.models.batches import Batch, Windows
from nerpipe.models.devices import to_device
from nerpipe.models.eight_bit import replace_linear_layers
from nerpipe.models.encoders import Encoder
from nerpipe.models.framing import Framing
from nerpipe.models.row_skipping import RowSkipping
from nerpipe.settings import Count
from nerpipe.text.forms import plain_form
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import ranges
from nerpipe.text.words import Indices

_TOKENIZER = "tokenizer.json"
_MOST_PIECES_A_TOKEN = 24
# Windows are padded together only with others of at least this share of the longest one's length.
_ALIKE = 0.75
_PIECES_IN_CACHE = 640
# Starting a pass on a GPU costs about as much as reading this many pieces.
_PIECES_A_PASS = 3000


@dataclass(frozen=True, kw_only=True)
class TransformerSettings:
    name: str
    """A model's name on the Hugging Face hub, or its folder."""
    pooling: Literal["mean", "first"] = "mean"
    lowercase: bool = False
    window: Count = 128


class _Prepared(NamedTuple):
    spelling: Indices
    """For each token, its entry in `first_piece` and `n_pieces`."""
    first_piece: Indices
    n_pieces: Indices
    pieces: Indices


class TransformerEncoder(Encoder):
    Settings = TransformerSettings
    saves_own_weights = True
    pads_batches = True
    is_eight_bit = False

    def __init__(self, settings: TransformerSettings, model: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.settings, self.model, self.tokenizer = settings, model, tokenizer
        self.framing = Framing.of(tokenizer, model.config)
        self.stand_in = tokenizer.encode("_", add_special_tokens=False).ids[-1:] or [0]
        self.longest_window = self.most_pieces = self.framing.most_pieces
        self.width = model.config.hidden_size
        self.window = min(settings.window, self.most_pieces // 3)

    @classmethod
    def build(cls, settings: TransformerSettings, *, max_span: int, saved: Path | None) -> Self:
        # Otherwise transformers would report every pretraining weight that goes unused.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if saved:
            return cls(settings, _load(saved), Tokenizer.from_file(str(saved / _TOKENIZER)))
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                settings.name, trust_remote_code=False
            )
            return cls(settings, _load(settings.name), tokenizer.backend_tokenizer)
        except (OSError, ValueError, AttributeError, ImportError) as error:
            raise NerpipeError(
                f"{settings.name}: this encoder can't be loaded ({str(error).splitlines()[0]}). "
                "Give --encoder a Hugging Face model's name, or a folder with its config, "
                "tokenizer and weights."
            ) from error

    def save(self, folder: Path) -> None:
        halved = {
            name: weight.half() if weight.is_floating_point() else weight
            for name, weight in self.model.state_dict().items()
        }
        self.model.save_pretrained(folder, state_dict=halved)
        self.tokenizer.save(str(folder / _TOKENIZER))

    def prepare(self, sequence: TokenSequence) -> _Prepared:
        """Cut each distinct spelling into pieces, once.

        A spelling includes the space before the token, because byte-level BPE reads that too.
        """
        used, spelling = np.unique(2 * sequence.form + sequence.spaced, return_inverse=True)
        texts = [
            " " * (key % 2) + plain_form(sequence.vocabulary[key // 2]) for key in used.tolist()
        ]
        if self.settings.lowercase:
            texts = [text.lower() for text in texts]
        pieces = [
            encoding.ids[:_MOST_PIECES_A_TOKEN] or self.stand_in
            for encoding in self.tokenizer.encode_batch(texts, add_special_tokens=False)
        ]
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        flat = np.array([piece for some in pieces for piece in some], np.int64)
        return _Prepared(spelling, counts.cumsum() - counts, counts, flat)

    def skipping_sentences(self) -> RowSkipping:
        return RowSkipping()

    def to_eight_bits(self) -> None:
        replace_linear_layers(self.model)
        self.is_eight_bit = True

    def reading_order(self, prepared: _Prepared, windows: Windows) -> Indices:
        so_far = np.append(0, prepared.n_pieces[prepared.spelling].cumsum())
        return (so_far[windows.end] - so_far[windows.start]).argsort(kind="stable")

    def forward(
        self, prepared: _Prepared, batch: Batch, *, with_middle: bool = False
    ) -> torch.Tensor:
        """Return each row's vector from the last layer.

        With `with_middle`, the vector from the middle layer is joined on in front.
        """
        device, windows = self.model.device, batch.windows
        spelling = prepared.spelling[batch.token]
        n_pieces = prepared.n_pieces[spelling] * batch.filled
        sizes = np.add.reduceat(n_pieces, batch.first_row)
        for index in np.flatnonzero(sizes > self.most_pieces):
            in_window = n_pieces[batch.first_row[index] :][: windows.lengths[index]]
            sizes[index] = _shorten(in_window, self.most_pieces)
        # Padding changes a float's last bit, and rounding to eight bits would magnify that. So in
        # eight bits, only windows of equal size are read together.
        on_cpu = _equal if self.is_eight_bit else _alike
        vectors = torch.zeros(len(batch.token), self.width * (1 + with_middle), device=device)
        for group in (on_cpu if device.type == "cpu" else _few)(sizes):
            rows = ranges(batch.first_row[group], windows.lengths[group])
            counts = n_pieces[rows]
            pieces = prepared.pieces[ranges(prepared.first_piece[spelling[rows]], counts)]
            hidden = self._read(pieces, sizes[group], with_middle).float()
            share: np.ndarray = np.repeat(1 / counts, counts)
            if self.settings.pooling == "first":
                share = np.bincount(counts.cumsum() - counts, minlength=len(pieces))
            shares = to_device(share.astype(np.float32), device)[:, None]
            vectors.index_add_(0, to_device(np.repeat(rows, counts), device), hidden * shares)
        return vectors

    def _read(self, pieces: Indices, sizes: Indices, with_middle: bool) -> torch.Tensor:
        """Run the model and return a vector for each piece.

        `pieces` holds the windows' pieces end to end, and `sizes` says how many each window has.
        """
        arguments, places = self.framing.frame(pieces, sizes, self.model.device)
        output = self.model(**arguments, output_hidden_states=with_middle)
        hidden = output.last_hidden_state
        if with_middle:  # In some models the layers' scales differ widely, so each is normalised.
            layers = (output.hidden_states[len(output.hidden_states) // 2], hidden)
            hidden = torch.cat([torch.layer_norm(layer, [self.width]) for layer in layers], dim=2)
        return hidden.flatten(0, 1).index_select(0, to_device(places, hidden.device))


def _load(source: str | Path) -> Any:
    config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    # For encoder-decoder models such as T5, `AutoModelForTextEncoding` leaves the decoder out.
    has_encoder = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    loader = transformers.AutoModelForTextEncoding if has_encoder else transformers.AutoModel
    return loader.from_pretrained(
        source,
        config=config,
        dtype=torch.float32,
        trust_remote_code=False,
        use_safetensors=True if isinstance(source, Path) else None,
    )


def _shorten(n_pieces: Indices, limit: int) -> int:
    """Take the last pieces off a window's longest tokens until it fits. Every token keeps one."""
    while n_pieces.sum() > limit:
        np.minimum(n_pieces, n_pieces.max() - 1, out=n_pieces)
    return int(n_pieces.sum())


def _equal(sizes: Indices) -> Iterator[Indices]:
    for size in np.unique(sizes).tolist():
        same = np.flatnonzero(sizes == size)
        yield from np.array_split(same, min(len(same), 1 + len(same) * size // _PIECES_IN_CACHE))


def _alike(sizes: Indices) -> Iterator[Indices]:
    remaining = np.argsort(-sizes, kind="stable")
    while len(remaining):
        count = int((sizes[remaining] + 2 >= _ALIKE * sizes[remaining[0]]).sum())
        yield remaining[:count]
        remaining = remaining[count:]


def _few(sizes: Indices) -> Iterator[Indices]:
    """Group windows for a GPU, where each pass has a high fixed cost.

    A group is cut in two only if the padding that this saves would cost more than the extra pass.
    """
    groups = [np.argsort(-sizes, kind="stable")]
    while groups:
        group = groups.pop()
        saved = (sizes[group[0]] - sizes[group]) * np.arange(len(group), 0, -1)
        if saved.max() > _PIECES_A_PASS:
            groups += np.split(group, [saved.argmax()])
        else:
            yield group

"""Concepts, terms and nested entities from news and Wikipedia.

The public Python interface is what `__all__` names, and the `extract` method of a loaded model.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nerpipe.errors import NerpipeError
from nerpipe.mention import Mention

if TYPE_CHECKING:
    from nerpipe.finders.layers import Extractor
    from nerpipe.models.model import Model

__all__ = ["Mention", "NerpipeError", "load"]

# In a checkout flows/, tasks/ and sql/ lie beside this package; a wheel has them inside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "deployment.yaml").is_file() and (_checkout / "pyproject.toml").is_file():
    __path__.append(str(_checkout))


def load(
    model: str | Path | None = None, *, names: str | Path | None = None, device: str = "cpu"
) -> "Model | Extractor":
    """Load a model and, if `names` is given, a second model that finds and types names.

    Without `model`, the bundled concepts model and the bundled names model are loaded. Pass
    `names="none"` to leave the names out.
    """
    from nerpipe.finders.loading import load_layers

    return load_layers(model, names, device)

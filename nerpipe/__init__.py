"""Concepts, terms and nested entities from news and Wikipedia.

The public Python interface is what `__all__` names, and the `extract` method of a loaded model.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nerpipe.errors import NerpipeError
from nerpipe.mention import Mention

if TYPE_CHECKING:
    from nerpipe.models.model import Model

__all__ = ["Mention", "NerpipeError", "load"]

# In a checkout flows/, tasks/ and sql/ lie beside this package; a wheel has them inside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "deployment.yaml").is_file() and (_checkout / "pyproject.toml").is_file():
    __path__.append(str(_checkout))


def load(model: str | Path | None = None, *, device: str = "cpu") -> "Model":
    """Load the model in a folder, or the bundled concept model."""
    from nerpipe.models.folder import find_model
    from nerpipe.models.saving import load_model

    return load_model(find_model(model), device)

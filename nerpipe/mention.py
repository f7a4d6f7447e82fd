"""What a model finds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mention:
    """A scored span of a text. Offsets are code points, and the end is exclusive."""

    start_char: int
    end_char: int
    surface: str
    label: str
    score: float
    type: str | None = None
    """For a name, this is `person`, `organisation`, `place` or another type of the names model."""

"""What each run did. The fields are the columns of the `runs` table."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


class RunRecord(Struct, kw_only=True):
    run_id: int
    command: str
    started_at: datetime = field(default_factory=now)
    finished_at: datetime | None = None
    status: Literal["running", "complete", "failed", "interrupted"] = "running"
    model: str | None = None
    files_read: int = 0
    files_pending: int = 0
    records_read: int = 0
    kept: int = 0
    duplicate: int = 0
    superseded: int = 0
    skipped: int = 0
    rejected: int = 0
    documents_extracted: int = 0
    words_extracted: int = 0
    mentions_found: int = 0
    unchanged: int = 0
    """The part of `duplicate` that the corpus already had from the same file."""
    empty: int = 0
    """The part of `skipped` that had no text."""
    replaced: int = 0
    """Stored documents that gave way to newer versions. They are not part of `records_read`."""
    restored: int = 0
    """Stored versions that had been superseded and have become current documents again."""
    errors: list[str] = field(default_factory=list)

    def finished(self) -> Self:
        return replace(self, status="failed" if self.errors else "complete", finished_at=now())

    def take_outcomes(self, outcomes: Mapping[str, int]) -> None:
        for name, count in outcomes.items():
            setattr(self, name, count)
        self.duplicate += self.unchanged
        self.records_read = (
            self.kept + self.duplicate + self.superseded + self.skipped + self.rejected
        )

    def describe_reading(self) -> str:
        outcomes = {
            "new": self.kept,
            "unchanged": self.unchanged,
            "superseded": self.superseded,
            "duplicate": self.duplicate - self.unchanged,
            "empty": self.empty,
            "rejected": self.rejected,
        }
        if others := self.skipped - self.empty:
            outcomes["skipped as no articles"] = others
        listed = ", ".join(f"{count:,} {name}" for name, count in outcomes.items())
        edits = f" {self.replaced:,} superseded document(s) gave way to newer versions."
        return (
            f"Read {self.records_read:,} records from {self.files_read:,} file(s): {listed}."
            + edits * bool(self.replaced)
            + f" {self.restored:,} earlier version(s) are the newest again." * bool(self.restored)
        )

    def counts(self) -> dict[str, int]:
        names = self.__struct_fields__
        return {name: getattr(self, name) for name in names[names.index("files_read") : -1]}

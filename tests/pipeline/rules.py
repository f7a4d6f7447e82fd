"""The rules of docs/operations.md, "Documents", in plain Python. It shares no code with nerpipe."""

import re
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """A version of an invented story. `text` and `body` are two columns that could be its text."""

    story: int
    version: int
    outlet: str
    day: int
    keyed_by: str

    def cells(self):
        about = f"{self.outlet}{self.story}"
        edits = "".join(f" Correction {number} follows." for number in range(self.version))
        return {
            "id": f"s{self.story}" if self.keyed_by == "id" else "",
            "url": f"https://{self.outlet}.example/{self.story}" if self.keyed_by == "url" else "",
            "outlet": self.outlet,
            "title": f"Invented story {about}",
            "date": f"2024-03-{self.day:02}",
            "text": f"Invented wind {about} turned {about} mills {about} today.{edits}",
            "body": f"Imagined tide {about} lifted {about} boats {about} tonight.{edits}",
        }


@dataclass(frozen=True)
class Record:
    key: tuple
    text: str
    day: int
    content: tuple
    """The rows that its file had when it was read."""


@dataclass
class Expected:
    """What a corpus should hold. A file is a name and a tuple of rows; a .txt has one row."""

    column: str = "text"
    excluded: set = field(default_factory=set)
    last_read: dict = field(default_factory=dict)
    records: dict = field(default_factory=dict)

    def pending(self, files):
        return {
            name: rows
            for name, rows in files.items()
            if name not in self.excluded and self.last_read.get(name) != (rows, self.column)
        }

    def refresh(self, files):
        """Returns how many records are read."""
        pending = self.pending(files)
        for name, rows in pending.items():
            new = _read(name, rows, self.column)
            old_rows, old_column = self.last_read.get(name, ((), self.column))
            keys, texts = {record.key for record in new}, {record.text for record in new}
            if old_column != self.column:  # What the old column gives of these rows was misread.
                texts |= {record.text for record in _read(name, rows, old_column)}
            if name.endswith(".txt") and old_rows and _is_edit(old_rows[0], rows[0]):
                texts.add(_read(name, old_rows, old_column)[0].text)
            self.records[name] = new + [
                old
                for old in self.records.get(name, [])
                if old.key not in keys and old.text not in texts and old.content != rows
            ]
            self.last_read[name] = (rows, self.column)
        return sum(map(len, pending.values()))

    def remove(self, name, *, is_present):
        del self.records[name], self.last_read[name]
        if is_present:
            self.excluded.add(name)

    def documents(self):
        """Their texts, sorted."""
        versions = defaultdict(list)
        for name, records in self.records.items():
            path = re.sub(r"\d+", lambda number: number[0].zfill(9), name)
            for record in records:
                versions[record.key].append((record.day, path, record.text))
        return sorted({max(found)[2] for found in versions.values()})


def _read(name, rows, column):
    records = []
    for row in rows:
        text = row.cells()["text" if name.endswith(".txt") else column]
        has_key = row.keyed_by != "text" and not name.endswith(".txt")
        key = (row.keyed_by, row.outlet, row.story) if has_key else ("text", text)
        records.append(Record(key, text, row.day, rows))
    return records


def _is_edit(old, new):
    return (old.story, old.outlet) == (new.story, new.outlet)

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
        notes = "".join(f" Note {number} {about}." for number in range(self.version))
        items = notes.replace("Note", "Item")
        return {
            "id": f"s{self.story}" if self.keyed_by == "id" else "",
            "url": f"https://{self.outlet}.example/{self.story}" if self.keyed_by == "url" else "",
            "outlet": self.outlet,
            "title": f"Invented story {about}",
            "date": f"2024-03-{self.day:02}",
            "text": f"Invented wind {about} turned {about} mills {about} today.{notes}",
            "body": f"Imagined tide {about} lifted {about} boats {about} tonight.{items}",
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
            if old_column not in (
                None,
                self.column,
            ):  # What the old column gives of these rows was misread.
                texts |= {record.text for record in _read(name, rows, old_column)}
            edited = [old for old in old_rows if any(_is_edit(name, old, row) for row in rows)]
            if old_column == self.column or name.endswith(".txt"):
                texts |= {record.text for record in _read(name, edited, old_column)}
            self.records[name] = new + [
                old
                for old in self.records.get(name, [])
                if old.key not in keys and old.text not in texts and old.content != rows
            ]
            self.last_read[name] = (rows, self.column)
        for name in self.last_read.keys() - files.keys():
            rows, column = self.last_read[name]
            copies = [n for n, same in pending.items() if (same, n[-3:]) == (rows, name[-3:])]
            if copies and column == self.column:  # It was renamed.
                self.records[name] = [old for old in self.records[name] if old.content != rows]
                self.last_read[name] = ((), None)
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


def _is_edit(name, old, new):
    is_keyless = name.endswith(".txt") or old.keyed_by == "text"
    return is_keyless and (old.story, old.outlet, old.day) == (new.story, new.outlet, new.day)

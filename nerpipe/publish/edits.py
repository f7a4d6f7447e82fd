"""Carry out users' merges, splits, renamings and retypings on a result that is being loaded.

An edit names its subject by a spelling, so it applies to whichever term and whichever entity
currently have that spelling. Terms and entities are both groups of rows, so the same steps serve
for both.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from nerpipe.database.engine import Engine
from nerpipe.storage.reviews import Edit
from nerpipe.text.forms import concept_id, normal_form, stable_hash

Row = dict[str, Any]


@dataclass
class _Groups:
    """The terms or entities that some edits affect. A subclass knows the columns of its rows."""

    language: str
    rows: dict[int, list[Row]] = field(default_factory=lambda: defaultdict(list))
    names: dict[int, str] = field(default_factory=dict)
    types: dict[int, str] = field(default_factory=dict)
    by_concept: dict[int, list[Row]] = field(default_factory=lambda: defaultdict(list))
    id_column = ""

    def add(self, row: Row) -> None:
        self.rows[row[self.id_column]].append(row)
        self.by_concept[row["concept_id"]].append(row)

    def apply(self, edit: Edit) -> None:
        group = self._find(edit.name, edit.type)
        if group is None:
            return
        if edit.action == "rename" and edit.to:
            self.names[group] = edit.to
        elif edit.action == "retype" and edit.to:
            self.types[group] = edit.to
        elif edit.action == "merge" and (target := self._find(edit.to, None)) not in (None, group):
            self._merge(edit, group, target)
        elif edit.action == "split":
            self._split(edit, group)

    def _merge(self, edit: Edit, group: int, target: int) -> None:
        self._move(self.rows[group], target)

    def _spelled(self, name: str, type: str | None) -> list[Row]:
        rows = self.by_concept[concept_id(self.language, normal_form(name))]
        return [row for row in rows if not type or row.get("type", type) == type]

    def _find(self, name: str | None, type: str | None) -> Any:
        """Return the id of the group that a name refers to, or None if there is no such group.

        The first choice is a group that an earlier edit gave this name. Next comes the group that
        has at least nine in ten of the spelling's uses, and then a group whose full name this is.
        The last resort is the group that uses the spelling most.
        """
        if name is None:
            return None
        for group, given in self.names.items():
            if self.rows[group] and normal_form(given) == normal_form(name):
                return group
        uses: Counter[int] = Counter()
        named = set()
        for row in self._spelled(name, type):
            uses[row[self.id_column]] += row.get("uses") or row["freq"]
            named |= {row[self.id_column]} if self._is_named(row, name) else set()
        usual = {group for group in uses if uses[group] >= 0.9 * uses.total()}
        return max(usual or named or uses, key=lambda group: (uses[group], group), default=None)

    def _move(self, rows: list[Row], target: int) -> None:
        moving = set(map(id, rows))
        for source in {row[self.id_column] for row in rows}:
            self.rows[source] = [row for row in self.rows[source] if id(row) not in moving]
        for row in rows:
            row[self.id_column] = target
        self.rows[target] += rows

    def _is_named(self, row: Row, name: str) -> bool:
        raise NotImplementedError

    def _split(self, edit: Edit, group: int) -> None:
        raise NotImplementedError


class _Entities(_Groups):
    """Entities, in which each row stands for all of one document's uses of one name."""

    id_column = "entity_id"

    def _is_named(self, row: Row, name: str) -> bool:
        return row["is_full"]

    def _merge(self, edit: Edit, group: int, target: int) -> None:
        """Move an entity's rows to the target.

        If the name is a short one that several entities share, such as a surname, only the uses of
        that name move. The entities that shared it stay as they are.
        """
        spelled = self._spelled(edit.name, edit.type)
        own = [row for row in spelled if row["entity_id"] == group]
        is_shared = sum(row["uses"] for row in own) < 0.9 * sum(row["uses"] for row in spelled)
        if is_shared and not any(row["is_full"] for row in own):
            self._move([row for row in spelled if row["entity_id"] != target], target)
        else:
            self._move(self.rows[group], target)

    def _move(self, rows: list[Row], target: int) -> None:
        for row in rows:
            row["is_full"] &= not self.rows[target]
        super()._move(rows, target)

    def _split(self, edit: Edit, group: int) -> None:
        rows = self._spelled(edit.name, edit.type)
        if edit.source:
            group = self._find(edit.source, None)
            rows = [row for row in rows if row["entity_id"] == group]
        if documents := set(edit.documents):
            rows = [row for row in self.rows[group] if row["doc_id"] in documents]
        target = self._find(edit.to, None)
        if target is None:
            target = stable_hash(f"split\0{edit.to or edit.name}")
            self.names[target] = edit.to or edit.name
            for row in rows:
                row["is_full"] |= not documents
        self._move(rows, target)


class _Terms(_Groups):
    """Terms, in which each row is one spelling.

    A group's id is the concept id of its head. The head is the spelling that the others were joined
    to, so it is the row with no `reason`.
    """

    id_column = "group_id"

    def _is_named(self, row: Row, name: str) -> bool:
        return row["spelling"] == name

    def _move(self, rows: list[Row], target: int) -> None:
        everyone = [*self.rows[target], *rows]
        head = max(self.rows[target] or rows, key=_as_head)
        term = head["term"] if self.rows[target] else head["spelling"]
        spellings = {row["spelling"] for row in everyone}
        super()._move(rows, target)
        for row in everyone:
            row["term"] = term
            if row is head:
                row.update(joined_to=None, reason=None, evidence=None)
            elif row["joined_to"] not in spellings:
                row.update(joined_to=head["spelling"], reason="review", evidence=None)

    def _split(self, edit: Edit, group: int) -> None:
        """Move a spelling out of its term, into a new term or the one that the edit names.

        A split by documents does nothing here, because a term has no documents of its own. A split
        that would leave the term empty does nothing either, so a surname stays a term when its uses
        are given to one person.
        """
        leaving = [row for row in self._spelled(edit.name, None) if row["group_id"] == group]
        staying = [row for row in self.rows[group] if row not in leaving]
        if edit.documents or not leaving or not staying:
            return
        self.rows[group] = []
        for rows in (staying, leaving):
            head = max(rows, key=_as_head)
            for row in rows:
                row["part_id"] = head["concept_id"] if rows is leaving else row["part_id"]
            self._move(rows, head["concept_id"])
        if (target := self._find(edit.to, None)) is not None:
            self._move(leaving, target)


def _as_head(row: Row) -> tuple:
    return row["reason"] is None, row["freq"], row["spelling"]


def edit_entities(engine: Engine, edits: list[Edit], language: str) -> None:
    """Apply the edits to the table `entity_links`.

    The names and types that they give are left in the view `entity_edits`.
    """
    groups = _edited(engine, _Entities(language), "entity_links", edits)
    engine.view_table("entity_edits", _given(groups))


def edit_terms(engine: Engine, edits: list[Edit], language: str) -> None:
    """Apply the edits to the table `members`.

    The names and types that they give are left in the view `term_edits`.
    """
    groups = _edited(engine, _Terms(language), "members", edits)
    engine.view_table("term_edits", _given(groups))
    engine.connection.execute(
        "UPDATE members SET term = name FROM term_edits "
        "WHERE members.group_id = term_edits.group_id AND name IS NOT NULL"
    )


def _edited(engine: Engine, groups: _Groups, table: str, edits: list[Edit]) -> _Groups:
    if not edits:
        return groups
    connection, column = engine.connection, groups.id_column
    named = {name for edit in edits for name in (edit.name, edit.to, edit.source) if name}
    ids = [concept_id(groups.language, normal_form(name)) for name in named]
    engine.view_table("edited_concepts", pa.table({"concept_id": ids}))
    is_concerned = (
        f"{column} IN (SELECT {column} FROM {table} SEMI JOIN edited_concepts USING (concept_id))"
    )
    concerned = connection.sql(f"FROM {table} WHERE {is_concerned}").to_arrow_table()
    connection.execute(f"DELETE FROM {table} WHERE {is_concerned}")
    rows = concerned.to_pylist()
    for row in rows:
        groups.add(row)
    for edit in edits:
        groups.apply(edit)
    engine.view_table("edited_rows", pa.Table.from_pylist(rows, concerned.schema))
    connection.execute(f"INSERT INTO {table} FROM edited_rows")
    return groups


def _given(groups: _Groups) -> pa.Table:
    ids = list(groups.names.keys() | groups.types.keys())
    schema = pa.schema({groups.id_column: pa.int64(), "name": pa.string(), "type": pa.string()})
    return pa.table(
        [ids, [*map(groups.names.get, ids)], [*map(groups.types.get, ids)]], schema=schema
    )

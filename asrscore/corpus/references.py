"""The references of a corpus, with their metadata, from one table or several."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from asrscore.errors import counted, quoted, unused_name
from asrscore.plan import PlannedTable
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.keys import spaced
from asrscore.plan.texts import transcripts
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import FOLDER, Notice
from asrscore.read.transcript import Cell


@dataclass
class References:
    ids: Sequence[str]
    cells: list[Cell]
    # Each field's cells by position.
    fields: dict[str, dict[int, Any]] = field(default_factory=dict)
    # The field that names each utterance's audio.
    audio_field: str | None = None
    notices: list[Notice] = field(default_factory=list)
    # The addition that brought each field.
    _additions: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, ids: Sequence[str]) -> References:
        return cls(ids, [None] * len(ids))

    def _note(self, planned: PlannedTable, text: str) -> None:
        self.notices.append(Notice(planned.table.name, text))

    def add(self, planned: PlannedTable) -> None:
        """Take a table's references. Where files differ, the earliest counts."""
        texts = transcripts(planned, str(planned.plan.ref_column))
        first_rows = dict(zip(planned.positions[::-1], texts[::-1], strict=True))
        differing, blank = [], []
        for at, text in reversed(first_rows.items()):
            earlier = self.cells[at]
            if earlier is None:
                self.cells[at] = text or ""
                if not str(text or "").strip():
                    blank.append(self.ids[at])
            elif text != earlier and len(set(spaced([text, earlier]))) > 1:
                differing.append(self.ids[at])
        if differing:
            unlike = f"{counted(len(differing), 'reference')} unlike the earlier file's"
            self._note(planned, f"left out {unlike} ({quoted(differing, 10)})")
        if blank:
            self._note(planned, f"{counted(len(blank), 'blank reference')}, scored as silence ({quoted(blank, 10)})")
        if not planned.plan.hyp_columns and len(first_rows) < len(texts):
            self._note(planned, f"{counted(len(texts) - len(first_rows), 'repeated row')} counted once")
        self.add_fields(planned)

    def add_fields(self, planned: PlannedTable) -> None:
        """Take the metadata in a table of references or outputs, except columns that vary by arm."""
        plan, positions = planned.plan, planned.positions
        also_fields = _ids_that_are_fields(planned)
        by_arm = []
        for name in [*plan.having("metadata", "audio"), *also_fields]:
            column = planned.table.columns[name]
            cells = {at: cell for at, cell in zip(positions[::-1], column[::-1], strict=True) if cell not in (None, "")}
            cells.pop(UNMATCHED, None)
            pairs = ((at, cell) for at, cell in zip(positions, column, strict=True) if at != UNMATCHED)
            if plan.arm_columns and any(cell not in (None, "", cells.get(at)) for at, cell in pairs):
                by_arm.append(name)
            else:
                self._fill(planned, name, cells, overwrite=False)
        if by_arm:
            self._note(planned, f"{quoted(by_arm, 12)} vary by arm, so they are not metadata")
        self._take_audio_field(planned, [*plan.having("audio"), *names.find_all(also_fields, names.AUDIO)])

    def _take_audio_field(self, planned: PlannedTable, columns: Sequence[str]) -> None:
        chosen = [column for column in columns if planned.plan.columns[column].is_chosen]
        wanted = [names.canonical(column) for column in chosen or names.find_all(columns, names.AUDIO)]
        filled = [name for name in names.find_all(self.fields, wanted) if any(self.fields[name].values())]
        self.audio_field = self.audio_field or next(iter(filled), None)

    def _fill(self, planned: PlannedTable, name: str, cells: dict[int, Any], *, overwrite: bool) -> None:
        """Add cells to a field. Where a later addition would overwrite it with other values, they get a new field."""
        name = names.find(self.fields, [names.canonical(name)]) or name
        known = self.fields.get(name, {})
        came_later = self._additions.setdefault(name, planned.addition) < planned.addition
        if overwrite and came_later and any(labels([known[at]]) != labels([cells[at]]) for at in known.keys() & cells):
            earlier, name, known = name, unused_name(name, self.fields), {}
            self._additions[name] = planned.addition
            self._note(planned, f"{earlier!r} differs from the earlier values, so it is {name!r}")
        self.fields[name] = known | cells if overwrite else cells | known

    def column(self, name: str) -> list[Any]:
        return list(map(self.fields[name].get, range(len(self.ids))))

    def add_metadata(self, planned: PlannedTable) -> None:
        table, rows = planned.table, planned.positions
        joined = planned.plan.having("metadata", "audio")
        for name in joined:
            cells = {at: table.columns[name][row] for at, row in enumerate(rows) if row != UNMATCHED}
            self._fill(planned, name, cells, overwrite=True)
        self._take_audio_field(planned, planned.plan.having("audio"))
        gaps = {"utterance": rows.count(UNMATCHED), "row": len(table) - len(set(rows) - {UNMATCHED})}
        unmatched = "".join(f"; no match for {counted(count, noun)}" for noun, count in gaps.items() if count)
        by = quoted(planned.plan.id_columns) or "order"
        self._note(planned, f"joined {quoted(joined, 12) or 'nothing'} as metadata by {by}{unmatched}")


def _ids_that_are_fields(planned: PlannedTable) -> list[str]:
    """A path, a speaker or a start is still that when it serves as the references' id too."""
    columns = planned.plan.id_columns if planned.plan.ref_column else ()
    if planned.table.shape == "files":
        return [column for column in columns if column == FOLDER and len(columns) > 1]
    if len(columns) == 1:
        return names.find_all(columns, names.AUDIO)
    return [column for column in columns if names.canonical(column) not in names.ID]

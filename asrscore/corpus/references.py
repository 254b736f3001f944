"""The references of a corpus, with their metadata, from one table or several."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from asrscore.errors import InputError, counted, quoted, unused_name
from asrscore.plan import PlannedTable
from asrscore.plan.ids import UNMATCHED, match_ids
from asrscore.read import names
from asrscore.read.cells import labels, transcripts
from asrscore.read.plain import LIBRISPEECH
from asrscore.read.transcript import Transcript


@dataclass
class References:
    first: PlannedTable
    ids: list[str] = field(default_factory=list)
    cells: list[str | Transcript] = field(default_factory=list)
    # Each field's cells by position.
    fields: dict[str, dict[int, Any]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    # The addition that brought each field.
    _additions: dict[str, int] = field(default_factory=dict)

    def positions(self, planned: PlannedTable, *, required: bool = True) -> list[int]:
        """Where each of a table's rows belongs."""
        ours, theirs = self.first.table, planned.table
        if ours.shape == theirs.shape == "files" and len(self.ids) == len(theirs) == 1:
            return [0]
        if not (planned.plan.id_column and self.first.plan.id_column):
            return self._by_order(planned)
        wanted = planned.ids()
        ignore_case = ours.ids_ignore_case or theirs.ids_ignore_case
        positions, how = match_ids(
            self.ids, wanted, ignore_case=ignore_case, file_stems="files" in (ours.shape, theirs.shape)
        )
        if max(positions, default=UNMATCHED) == UNMATCHED:
            if required:
                cause = (
                    f"no id in common with {ours.name}: it has {quoted(wanted)}; the references have {quoted(self.ids)}"
                )
                raise InputError.at(theirs.name, None, cause)
        elif how:
            self.notices.append(f"{theirs.name}: {how}")
        return positions

    def _by_order(self, planned: PlannedTable) -> list[int]:
        table = planned.table
        arms = (
            labels(table.columns[planned.plan.arm_column])
            if planned.plan.arm_column and planned.plan.hyp_columns
            else [""] * len(table)
        )
        seen, positions = dict.fromkeys(arms, 0), []
        for arm in arms:
            positions.append(seen[arm])
            seen[arm] += 1
        if len(self.ids) > 1 and not any(source.data for source in table.sources):
            raise InputError.at(table.name, None, "the file is empty")
        if self.ids and (wrong := [rows for rows in seen.values() if rows != len(self.ids)]):
            cause = (
                "with no ids, rows are matched by their order, "
                f"but it has {wrong[0]:,} and {self.first.table.name} has {len(self.ids):,}"
            )
            raise InputError.at(table.name, None, cause, "name an id column with --id-column")
        if self.ids and table.shape == "rows" and planned is not self.first:
            self.notices.append(f"{table.name}: with no ids in common, rows are matched by their order")
        return positions

    def add(self, planned: PlannedTable) -> list[int]:
        """Take a table's references and return its rows' positions. Where files differ, the earliest counts."""
        table, column = planned.table, str(planned.plan.ref_column)
        keys, texts = planned.ids(), transcripts(table, column)
        if None in texts:
            raise table.error(texts.index(None), f'the row has no {column!r}; write "" for a clip with no speech')
        if not planned.plan.id_column or self.ids:
            # LibriSpeech has a file of references for each chapter.
            positions = self.positions(planned, required=table.format != LIBRISPEECH)
            keys = [
                self.ids[at] if 0 <= at < len(self.ids) else key if planned.plan.id_column else str(at + 1)
                for at, key in zip(positions, keys, strict=True)
            ]
        index = {key: at for at, key in enumerate(self.ids)}
        first_rows: dict[str, int] = {}
        differing = []
        for row, (key, text) in enumerate(zip(keys, texts, strict=True)):
            earlier = first_rows.setdefault(key, row)
            if earlier != row:
                if not _same(text, texts[earlier]):
                    raise table.error(
                        row, f"the id {key!r} already has a different reference, on line {table.lines[earlier]}"
                    )
            elif key not in index:
                index[key] = len(self.ids)
                self.ids.append(key)
                self.cells.append(text or "")
            elif not _same(text, self.cells[index[key]]):
                differing.append(key)
        if differing:
            self.notices.append(
                f"{table.name}: left out {counted(len(differing), 'reference')} unlike the earlier file's "
                f"({quoted(differing, 10)})"
            )
        if not planned.plan.hyp_columns and len(first_rows) < len(keys):
            self.notices.append(f"{table.name}: {counted(len(keys) - len(first_rows), 'repeated row')} counted once")
        positions = [index[key] for key in keys]
        self._take_fields(planned, positions)
        return positions

    def _take_fields(self, planned: PlannedTable, positions: Sequence[int]) -> None:
        audio = (
            [planned.plan.id_column]
            if planned.plan.id_column and names.canonical(planned.plan.id_column) in names.AUDIO
            else []
        )
        by_arm = []
        about_outputs = planned.plan.having("status", "measure", "ignored")
        for name in [*planned.other_columns, *audio]:
            if name in about_outputs:
                continue
            column = planned.table.columns[name]
            cells = {at: cell for at, cell in zip(positions[::-1], column[::-1], strict=True) if cell not in (None, "")}
            if planned.plan.arm_column and any(
                cell not in (None, "", cells.get(at)) for at, cell in zip(positions, column, strict=True)
            ):
                by_arm.append(name)
            else:
                self._fill(planned, name, cells, overwrite=False)
        if by_arm:
            self.notices.append(f"{planned.table.name}: {quoted(by_arm, 12)} vary by arm, so they are not metadata")

    def _fill(self, planned: PlannedTable, name: str, cells: dict[int, Any], *, overwrite: bool) -> None:
        name = names.find(self.fields, [names.canonical(name)]) or name
        known = self.fields.get(name, {})
        came_later = self._additions.setdefault(name, planned.addition) < planned.addition
        if overwrite and came_later and any(labels([known[at]]) != labels([cells[at]]) for at in known.keys() & cells):
            earlier, name, known = name, unused_name(name, self.fields), {}
            self._additions[name] = planned.addition
            self.notices.append(f"{planned.table.name}: {earlier!r} differs from the earlier values, so it is {name!r}")
        self.fields[name] = known | cells if overwrite else cells | known

    def column(self, name: str) -> list[Any]:
        return list(map(self.fields[name].get, range(len(self.ids))))

    def join_metadata(self, planned: PlannedTable) -> None:
        """Join by id, or else by a field that the references have too, such as the speaker."""
        table = planned.table
        key, rows = planned.plan.id_column, []
        if key:
            rows = self._rows_by_id(planned)
        for name in table.columns:
            if max(rows, default=UNMATCHED) == UNMATCHED and (shared := self._same_field(name)):
                key, values = name, labels(table.columns[name])
                row_of = _row_index(planned, values)
                rows = [row_of.get(value, UNMATCHED) for value in labels(self.column(shared))]
        if max(rows, default=UNMATCHED) == UNMATCHED:
            if table.optional:
                return
            cause = f"none of {quoted(table.columns, 12)} holds outputs, or ids or speakers of the references"
            raise InputError.at(table.name, None, cause, "name the columns with --id-column and --hyp-column")
        joined = [name for name in table.columns if name != key]
        for name in joined:
            cells = {at: table.columns[name][row] for at, row in enumerate(rows) if row != UNMATCHED}
            self._fill(planned, name, cells, overwrite=True)
        gaps = {"utterance": rows.count(UNMATCHED), "row": len(table) - len(set(rows) - {UNMATCHED})}
        unmatched = "".join(f"; no match for {counted(count, noun)}" for noun, count in gaps.items() if count)
        self.notices.append(f"{table.name}: joined {quoted(joined, 12)} as metadata by {key!r}{unmatched}")

    def _rows_by_id(self, planned: PlannedTable) -> list[int]:
        keys = planned.ids()
        positions, _ = match_ids(
            self.ids, keys, ignore_case=self.first.table.ids_ignore_case, file_stems=self.first.table.shape == "files"
        )
        row_of = _row_index(planned, keys) if max(positions, default=UNMATCHED) > UNMATCHED else {}
        by_position = {positions[row]: row for row in row_of.values()}
        return [by_position.get(at, UNMATCHED) for at in range(len(self.ids))]

    def _same_field(self, name: str) -> str | None:
        name = names.canonical(name)
        # A table of speakers may call its key just "id".
        family = (
            names.RECORDING if name in names.RECORDING else names.SPEAKER if name in (*names.SPEAKER, "id") else (name,)
        )
        return names.find(self.fields, family)


def _same(text: object, other: object) -> bool:
    return text == other or str(text).split() == str(other).split()


def _row_index(planned: PlannedTable, keys: Sequence[str]) -> dict[str, int]:
    table = planned.table
    row_of: dict[str, int] = {}
    for row, key in enumerate(keys):
        earlier = row_of.setdefault(key, row)
        if earlier != row and any(cells[row] != cells[earlier] for cells in table.columns.values()):
            raise table.error(row, f"{key!r} already has different metadata, on line {table.lines[earlier]}")
    return row_of

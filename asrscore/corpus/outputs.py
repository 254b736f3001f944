"""Each arm's outputs, gathered row by row into a run."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from asrscore import limits
from asrscore.corpus.model import Run, Status
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import PlannedTable
from asrscore.plan.ids import UNMATCHED
from asrscore.read import names
from asrscore.read.cells import labels, transcripts
from asrscore.read.transcript import Transcript, Transcripts

_SUCCESS = frozenset({"", "200", "200.0", "ok", "success", "succeeded", "completed"})

_Cells = Sequence[str | Transcript | None]


class RunRows:
    """Of several rows for one utterance, the last successful one counts."""

    def __init__(self, utterances: int) -> None:
        self._cells: list[str | Transcript | None] = [None] * utterances
        self._status = bytearray(utterances)
        self._measures: dict[str, list[str]] = {}
        self._duplicate: list[int] = []
        self._unmatched: list[str] = []

    def add(self, planned: PlannedTable, rows: Sequence[int], positions: Sequence[int], cells: _Cells) -> None:
        status, own = self._status, self._cells
        failed, answered = Status.FAILED.value, Status.ANSWERED.value
        unmatched, successful = [], []
        for row in rows:
            at = positions[row]
            if at == UNMATCHED:
                unmatched.append(row)
                continue
            if status[at]:
                self._duplicate.append(at)
            if cells[row] is None:
                status[at] = status[at] or failed
            else:
                own[at], status[at] = cells[row], answered
                successful.append(row)
        if unmatched:
            self._unmatched += map(planned.ids().__getitem__, unmatched)
        for name in _measure_columns(planned):
            measure, column = self._measures.setdefault(name, [""] * len(own)), planned.table.columns[name]
            for row, value in zip(successful, labels([column[row] for row in successful]), strict=True):
                measure[positions[row]] = value

    def run(self, arm: str, ids: Sequence[str]) -> Run:
        status = np.frombuffer(bytes(self._status), dtype=np.uint8)
        duplicate = tuple(ids[at] for at in self._duplicate)
        return Run(arm, arm, Transcripts.of(self._cells), status, self._measures, duplicate, tuple(self._unmatched))


def _words_column(planned: PlannedTable) -> str | None:
    return names.find(planned.plan.having("measure"), ("words",)) if len(planned.plan.hyp_columns) == 1 else None


def _measure_columns(planned: PlannedTable) -> list[str]:
    """Beside several output columns, a measure belongs to no one arm."""
    if len(planned.plan.hyp_columns) > 1:
        return []
    return [column for column in planned.plan.having("measure") if column != _words_column(planned)]


def _flags(planned: PlannedTable, name: str, accepted: frozenset[str]) -> list[bool] | None:
    """Whether each row's mode or status is accepted; None if all are."""
    column = names.find(planned.plan.having("status"), (name,))
    if not column:
        return None
    cells = planned.table.columns[column]
    values = list(map(repr, cells)) if {list, dict} & set(map(type, cells)) else cells
    distinct = list(set(values))
    is_accepted = {value: label.lower() in accepted for value, label in zip(distinct, labels(distinct), strict=True)}
    return None if all(is_accepted.values()) else [is_accepted[value] for value in values]


def gather(planned: PlannedTable, positions: Sequence[int], arms: dict[str, RunRows], utterances: int) -> list[str]:
    """Add a table's outputs to `arms`, which is by arm id, and return notices."""
    table, notices = planned.table, []
    rows: Sequence[int] = range(len(table))
    if is_accuracy := _flags(planned, "mode", frozenset({"", "acc"})):
        rows = [row for row in rows if is_accuracy[row]]
        if not rows:
            raise table.error(0, "no row has the mode 'acc', so none is an accuracy run")
        notices.append(f"{table.name}: left out {counted(len(table) - len(rows), 'row')} whose mode is not 'acc'")
    succeeded = _flags(planned, "status", _SUCCESS)
    for column in planned.plan.hyp_columns:
        texts = transcripts(table, column, _words_column(planned))
        if succeeded:
            texts = [text if ok else None for text, ok in zip(texts, succeeded, strict=True)]
        for name, own in _rows_by_arm(planned, column, rows).items():
            arm = planned.arm_ids.get(name, name)
            if arm not in arms:
                if (len(arms) + 1) * utterances > limits.OUTPUTS:
                    cause = (
                        f"{len(arms) + 1:,} arms ({quoted(arms)}) of {utterances:,} utterances "
                        f"are over the limit of {limits.OUTPUTS:,} outputs"
                    )
                    raise InputError.at(table.name, None, cause)
                arms[arm] = RunRows(utterances)
            arms[arm].add(planned, own, positions, texts)
    return notices


def _rows_by_arm(planned: PlannedTable, column: str, rows: Sequence[int]) -> dict[str, Sequence[int]]:
    if len(planned.plan.hyp_columns) > 1:
        return {column: rows}
    if not planned.plan.arm_column:
        return {planned.arm_names()[0]: rows}
    arm_of = labels(planned.table.columns[planned.plan.arm_column])
    grouped = defaultdict(list)
    for row in rows:
        grouped[arm_of[row]].append(row)
    if "" in grouped:
        raise planned.table.error(grouped[""][0], f"the row has no {planned.plan.arm_column!r}")
    return dict(grouped)

"""Each arm's outputs, gathered row by row into a run."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from asrscore import limits
from asrscore.corpus.model import Run, Status
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import PlannedTable, requests
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.other_columns import arm_timed_by
from asrscore.plan.texts import transcripts, words_column
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Notice
from asrscore.read.transcript import Cell, Transcripts


class RunRows:
    """Gathers one arm's rows into a run. Of several rows for one utterance, the last successful one counts."""

    def __init__(self, utterances: int) -> None:
        self._cells: list[Cell] = [None] * utterances
        self._status = bytearray(utterances)
        self._measures: dict[str, list[str]] = {}
        self._duplicate: list[int] = []
        self._unmatched: list[str] = []

    def add(self, planned: PlannedTable, rows: Sequence[int], cells: Sequence[Cell], measures: Sequence[str]) -> None:
        status, own, positions = self._status, self._cells, planned.positions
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
            self._unmatched += map(_written_ids(planned).__getitem__, unmatched)
        for name in measures:
            measure, column = self._measures.setdefault(name, [""] * len(own)), planned.table.columns[name]
            for row, value in zip(successful, labels([column[row] for row in successful]), strict=True):
                measure[positions[row]] = value

    def run(self, arm: str, ids: Sequence[str]) -> Run:
        status = np.frombuffer(bytes(self._status), dtype=np.uint8)
        duplicate = tuple(ids[at] for at in self._duplicate)
        return Run(arm, arm, Transcripts.of(self._cells), status, self._measures, duplicate, tuple(self._unmatched))


def _written_ids(planned: PlannedTable) -> Sequence[str]:
    table = planned.table
    if table.shape == "files":
        return [table.file_of(row).removeprefix(f"{table.name}/") for row in range(len(table))]
    return planned.keys(planned.plan.id_columns)


def _measure_columns(planned: PlannedTable, output: str) -> list[str]:
    """Beside several output columns, only a time that is named after one belongs to an arm."""
    if len(planned.plan.hyp_columns) > 1:
        return [column for column in planned.plan.having("measure") if arm_timed_by(planned, column) == output]
    return [column for column in planned.plan.having("measure") if column != words_column(planned)]


def _flags(planned: PlannedTable, column: str, accepts: Callable[[str], bool]) -> list[bool] | None:
    """Whether each row's mode or status is accepted; None if all are."""
    cells = planned.table.columns[column]
    is_accepted = {cell: accepts(text) for cell, text in requests.values(cells).items()}
    return None if all(is_accepted.values()) else [is_accepted[cell] for cell in requests.hashable(cells)]


def gather(planned: PlannedTable, arms: dict[str, RunRows], utterances: int) -> list[Notice]:
    """Add a table's outputs to `arms`, which is by arm id, and return notices."""
    table, notices = planned.table, []
    rows: Sequence[int] = range(len(table))
    statuses = planned.plan.having("status")
    mode = names.find(statuses, ("mode",))
    if mode and (is_accuracy := _flags(planned, mode, requests.ACCURACY_MODES.__contains__)):
        rows = [row for row in rows if is_accuracy[row]]
        if not rows:
            raise table.error(0, "no row has the mode 'acc', so none is an accuracy run")
        notices.append(Notice(table.name, f"left out {counted(len(table) - len(rows), 'row')} whose mode is not 'acc'"))
    successes = [_flags(planned, column, partial(requests.is_success, column)) for column in statuses if column != mode]
    for column in planned.plan.hyp_columns:
        texts = transcripts(planned, column)
        for succeeded in filter(None, successes):
            texts = [text if ok else None for text, ok in zip(texts, succeeded, strict=True)]
        for key, own in _rows_by_arm(planned, rows).items():
            name = planned.arm_name(key, column)
            arm = planned.arm_ids.get(name, name)
            if arm not in arms:
                _check_size(planned, arms, utterances)
                arms[arm] = RunRows(utterances)
            arms[arm].add(planned, own, texts, _measure_columns(planned, column))
    return notices


def _check_size(planned: PlannedTable, arms: dict[str, RunRows], utterances: int) -> None:
    if (len(arms) + 1) * utterances > limits.OUTPUTS:
        cause = (
            f"{len(arms) + 1:,} arms ({quoted(arms)}) of {utterances:,} utterances "
            f"are over the limit of {limits.OUTPUTS:,} outputs"
        )
        raise InputError.at(planned.table.name, None, cause)


def _rows_by_arm(planned: PlannedTable, rows: Sequence[int]) -> dict[str, Sequence[int]]:
    if not planned.plan.arm_columns:
        return {"": rows}
    arm_of = planned.arm_keys()
    grouped = defaultdict(list)
    for row in rows:
        grouped[arm_of[row]].append(row)
    return dict(grouped)

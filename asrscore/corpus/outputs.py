"""Each arm's outputs, gathered row by row."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from asrscore import limits
from asrscore.corpus.ids import UNMATCHED
from asrscore.corpus.layout import Layout
from asrscore.corpus.model import ArmAudit
from asrscore.errors import InputError, counted, quoted
from asrscore.read import names
from asrscore.read.cells import labels, transcripts

_SUCCESS = frozenset({"", "200", "200.0", "ok", "success", "succeeded", "completed"})


class ArmRows:
    def __init__(self, utterances: int) -> None:
        self.texts: list[str | None] = [None] * utterances
        self.words: dict[int, Any] = {}
        self._seen = bytearray(utterances)
        self._duplicate: list[int] = []
        self._unmatched: list[str] = []

    def add(self, rows: Sequence[int], layout: Layout, positions: Sequence[int], texts: Sequence[str | None]) -> None:
        seen, own = self._seen, self.texts
        column = names.find(layout.other_columns, ("words",)) if len(layout.hyp_columns) == 1 else None
        words = layout.table.columns[column] if column else None
        unmatched = []
        for row in rows:
            at = positions[row]
            if at == UNMATCHED:
                unmatched.append(row)
                continue
            if seen[at]:
                self._duplicate.append(at)
            seen[at] = True
            if texts[row] is not None:
                own[at] = texts[row]
                if words:
                    self.words[at] = words[row]
        if unmatched:
            self._unmatched += map(layout.ids().__getitem__, unmatched)

    def audit(self, ids: Sequence[str]) -> ArmAudit:
        blank = [at for at, text in enumerate(self.texts) if not text or text.isspace()]
        return ArmAudit(
            failed=tuple(ids[at] for at in blank if self.texts[at] is None and self._seen[at]),
            absent=tuple(ids[at] for at in blank if not self._seen[at]),
            duplicate=tuple(ids[at] for at in self._duplicate),
            unmatched=tuple(self._unmatched),
            empty=tuple(ids[at] for at in blank if self.texts[at] is not None),
        )


def _flags(layout: Layout, name: str, accepted: frozenset[str]) -> list[bool] | None:
    """Whether each row's mode or status is accepted; None if all are."""
    column = names.find(layout.other_columns, (name,))
    if not column:
        return None
    cells = layout.table.columns[column]
    values = list(map(repr, cells)) if {list, dict} & set(map(type, cells)) else cells
    distinct = list(set(values))
    is_accepted = {value: label.lower() in accepted for value, label in zip(distinct, labels(distinct), strict=True)}
    return None if all(is_accepted.values()) else [is_accepted[value] for value in values]


def gather(layout: Layout, positions: Sequence[int], arms: dict[str, ArmRows], utterances: int) -> list[str]:
    """Add a table's outputs to `arms`, and return notices."""
    table, notices = layout.table, []
    rows: Sequence[int] = range(len(table))
    if is_accuracy := _flags(layout, "mode", frozenset({"", "acc"})):
        rows = [row for row in rows if is_accuracy[row]]
        if not rows:
            raise table.error(0, "no row has the mode 'acc', so none is an accuracy run")
        notices.append(f"{table.name}: left out {counted(len(table) - len(rows), 'row')} whose mode is not 'acc'")
    succeeded = _flags(layout, "status", _SUCCESS)
    for column in layout.hyp_columns:
        texts = transcripts(table, column)
        if succeeded:
            texts = [text if ok else None for text, ok in zip(texts, succeeded, strict=True)]
        for arm, own in _rows_by_arm(layout, column, rows).items():
            if arm not in arms:
                if (len(arms) + 1) * utterances > limits.OUTPUTS:
                    cause = (
                        f"{len(arms) + 1:,} arms ({quoted(arms)}) of {utterances:,} utterances "
                        f"are over the limit of {limits.OUTPUTS:,} outputs"
                    )
                    raise InputError.at(table.name, None, cause)
                arms[arm] = ArmRows(utterances)
            arms[arm].add(own, layout, positions, texts)
    return notices


def _rows_by_arm(layout: Layout, column: str, rows: Sequence[int]) -> dict[str, Sequence[int]]:
    if len(layout.hyp_columns) > 1:
        return {column: rows}
    if not layout.arm_column:
        return {layout.arm: rows}
    arm_of = labels(layout.table.columns[layout.arm_column])
    grouped = defaultdict(list)
    for row in rows:
        grouped[arm_of[row]].append(row)
    if "" in grouped:
        raise layout.table.error(grouped[""][0], f"the row has no {layout.arm_column!r}")
    return dict(grouped)

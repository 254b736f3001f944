"""What each table's columns mean: guessed from their names and contents, unless the user says."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table

ROLES = ("references", "outputs", "metadata")

_SAMPLE_ROWS = 50
_TOKEN = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|[^\s.,!?]+")
_OUTPUT_NAME = re.compile(r"^(hyp|hypothesis|pred|pred_text|prediction|asr|output)_|_(hyp|hypothesis|pred|prediction)$")
_NOT_OUTPUT_NAME = re.compile(
    r"(^|_)(ref|reference|raw|orig|original|norm|normalized|terms|words|prompt|context|verbatim)(_|$)"
)


@dataclass(frozen=True)
class Hints:
    """The user's corrections to one table. A column that the table lacks is passed over."""

    role: str | None = None
    arm: str | None = None
    id_column: str | None = None
    ref_column: str | None = None
    hyp_columns: tuple[str, ...] = ()
    arm_column: str | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """With no id column, rows are matched by their order. `arm` names the arm of a table with one output column."""

    table: Table
    arm: str
    id_column: str | None
    ref_column: str | None
    hyp_columns: tuple[str, ...]
    arm_column: str | None
    # Whether the contents, and not the names, decided it.
    guessed: bool = False

    @property
    def role(self) -> str:
        return "references" if self.ref_column else "outputs" if self.hyp_columns else "metadata"

    @property
    def other_columns(self) -> list[str]:
        used = (self.id_column, self.ref_column, self.arm_column, *self.hyp_columns)
        return [column for column in self.table.columns if column not in used]

    def ids(self) -> list[str]:
        table = self.table
        if not self.id_column:
            return [str(row + 1) for row in range(len(table))]
        ids = labels(table.columns[self.id_column])
        if "" in ids:
            raise table.error(ids.index(""), f"the row has no {self.id_column!r}")
        offsets = names.find(table.columns, ("offset",))
        if offsets and names.canonical(self.id_column) in names.AUDIO:
            # In NeMo, several segments share one audio file.
            pairs = zip(ids, labels(table.columns[offsets]), strict=True)
            return [f"{path}@{offset}" if offset.strip("0.") else path for path, offset in pairs]
        return ids


def _named(table: Table, hinted: str | None, usual: Sequence[str] = ()) -> str | None:
    return names.find(table.columns, [*([names.canonical(hinted)] if hinted else []), *usual])


def _output_columns(table: Table, columns: Sequence[str], arm_column: str | None) -> tuple[str, ...]:
    """Beside a plain `hyp`, a `hyp_normalized` is a copy and no arm of its own."""
    plain = names.find(columns, names.HYP)
    if plain and arm_column:
        return (plain,)

    def is_output(column: str, name: str) -> bool:
        is_copy = plain and _NOT_OUTPUT_NAME.search(name)
        return name in names.HYP or bool(_OUTPUT_NAME.search(name) and not is_copy and _is_text(table, column))

    return tuple(column for column in columns if is_output(column, names.canonical(column)))


def _by_names(table: Table, hints: Hints, *, references_known: bool) -> Layout:
    hinted_hyps = tuple(column for name in hints.hyp_columns if (column := _named(table, name)))
    hinted_ref = _named(table, hints.ref_column)
    free = [column for column in table.columns if column not in (*hinted_hyps, hinted_ref)]
    ref = hinted_ref or names.find(free, names.REF)
    arm_column = _named(table, hints.arm_column) or (None if hints.arm else names.find(free, names.ARM))
    hyps = hinted_hyps or _output_columns(table, free, arm_column)
    text = names.find(free, names.TEXT)
    if text and not ref and (hyps or hints.role == "references" or not (references_known or arm_column or hints.role)):
        ref = text
    elif text and not hyps and (not ref or arm_column):
        hyps = (text,)
    if hints.role in ("outputs", "metadata"):
        ref, hyps = None, hyps if hints.role == "outputs" else ()
    id_column = _named(table, hints.id_column, names.ID + names.AUDIO)
    first = next(iter(table.columns), None)
    if not id_column and first and first not in (ref, arm_column, *hyps) and _holds_ids(table, first, arm_column):
        id_column = first
    return Layout(table, hints.arm or table.stem, id_column, ref, hyps, arm_column if len(hyps) <= 1 else None)


def _is_text(table: Table, column: str) -> bool:
    sample = [value for value in table.columns[column][:_SAMPLE_ROWS] if value]
    return any(isinstance(value, str) and any(map(str.isalpha, value)) for value in sample)


def _holds_ids(table: Table, column: str, arm_column: str | None) -> bool:
    values = labels(table.columns[column])
    arms = labels(table.columns[arm_column]) if arm_column else [""] * len(values)
    distinct = len(set(zip(values, arms, strict=True))) == len(values)
    return (
        distinct
        and names.canonical(column) not in names.SPEAKER
        and all(value and " " not in value for value in values)
    )


def _tokens(text: object) -> Counter[str]:
    return Counter(_TOKEN.findall(text[:5_000].lower()) if isinstance(text, str) else ())


def _by_contents(layout: Layout, refs: Mapping[str, object]) -> Layout:
    """A column of any name is an arm if its rows share words with their references."""
    table = layout.table
    step = len(table) // _SAMPLE_ROWS + 1
    rows = [(row, _tokens(refs[key])) for row, key in list(enumerate(layout.ids()))[::step] if key in refs]
    alike, unalike = [], []
    for column in layout.other_columns:
        name = names.canonical(column)
        if (name in names.KNOWN and name not in names.TEXT) or _NOT_OUTPUT_NAME.search(name):
            continue
        pairs = [(ref, cell) for row, ref in rows if (cell := _tokens(table.columns[column][row]))]
        length = sum(ref.total() for ref, _ in pairs)
        if sum((ref & cell).total() for ref, cell in pairs) > 0.3 * length or (
            name in names.TEXT and not layout.hyp_columns
        ):
            alike.append(column)
        elif sum(cell.total() for _, cell in pairs) > max(0.6 * length, 2 * len(pairs)):
            unalike.append(column)
    if unalike and not (alike or layout.hyp_columns or layout.ref_column):
        raise InputError.at(
            table.name,
            None,
            f"cannot tell whether {quoted(unalike)} holds outputs",
            "name the column with --hyp-column",
        )
    if alike:
        table = table.noting(f"read {quoted(alike, 40)} as outputs, since the text resembles the references")
    if unalike and (alike or layout.hyp_columns):
        table = table.noting(f"read {quoted(unalike, 40)} as metadata, since the text is unlike the references")
    hyps = tuple(column for column in table.columns if column in (*layout.hyp_columns, *alike))
    wide_with_one_arm = len(hyps) == 1 and alike and layout.ref_column and names.canonical(hyps[0]) not in names.TEXT
    arm = hyps[0] if wide_with_one_arm and layout.arm == table.stem else layout.arm
    return replace(layout, table=table, hyp_columns=hyps, arm=arm, guessed=bool(alike or unalike))


def _with_distinct_arms(layouts: list[Layout], hints: Sequence[Hints]) -> list[Layout]:
    """Files with one stem are told apart by their folders, or else by their suffixes."""
    for longer_name in (lambda path: path.stem, lambda path: path.parent.name, lambda path: path.name, str):
        by_stem = [
            layout
            for layout, hint in zip(layouts, hints, strict=True)
            if len(layout.hyp_columns) == 1 and not (layout.arm_column or hint.arm)
        ]
        uses = Counter(layout.arm for layout in by_stem)
        layouts = [
            replace(layout, arm=longer_name(PurePosixPath(layout.table.name)) or layout.arm)
            if layout in by_stem and uses[layout.arm] > 1
            else layout
            for layout in layouts
        ]
    return layouts


def guess_by_names(tables: Sequence[Table], hints: Sequence[Hints]) -> list[Layout]:
    """The first text that is not plainly an output is the reference, unless the user chose a file."""
    references_known = any(hint.role == "references" for hint in hints)
    layouts = []
    for table, hint in zip(tables, hints, strict=True):
        layouts.append(_by_names(table, hint, references_known=references_known))
        references_known |= layouts[-1].ref_column is not None
    return layouts


def lay_out(tables: Sequence[Table], hints: Sequence[Hints]) -> list[Layout]:
    layouts = guess_by_names(tables, hints)
    first = next((layout for layout in layouts if layout.ref_column), None)
    if first is None or first.ref_column is None:
        option = f"add a file of references, or name one of {quoted(tables[0].columns, 12)} with --ref-column"
        raise InputError.at(tables[0].name, None, "no column holds references", option)
    refs = dict(zip(first.ids(), first.table.columns[first.ref_column], strict=True))
    long_results = any(layout.arm_column and layout.hyp_columns for layout in layouts)
    for index, (layout, hint) in enumerate(zip(layouts, hints, strict=True)):
        settled = hint.role == "metadata" or any(_named(layout.table, name) for name in hint.hyp_columns)
        # Beside results that name their arms, a manifest's other columns are metadata whatever they hold.
        if not (settled or (layout.arm_column and layout.hyp_columns) or (layout.ref_column and long_results)):
            own = (
                dict(zip(layout.ids(), layout.table.columns[layout.ref_column], strict=True))
                if layout.ref_column
                else refs
            )
            layouts[index] = _by_contents(layout, own)
    return _with_distinct_arms(layouts, hints)

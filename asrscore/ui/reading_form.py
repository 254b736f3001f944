"""How one file was read, with a control for each decision. "Automatic" leaves a decision to the planner."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st
from markupsafe import Markup

from asrscore.errors import InputError
from asrscore.normalize.spelling import capitalized
from asrscore.plan import Plan, PlannedTable, account, contents
from asrscore.plan.model import COLUMN_ROLES, TABLE_ROLES
from asrscore.present import markup
from asrscore.project import Input, Project
from asrscore.read import excel, formats, names, segments
from asrscore.read.cells import labels
from asrscore.read.source import numbered_lines
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_AUTOMATIC = ""
_SAMPLE_CELLS, _SAMPLE_LETTERS, _TOP_LINES, _MOST_COLUMNS = 3, 110, 4, 100
_CONTROL_WIDTH = 250

_TEXT_KINDS = {
    "lines": "A transcript a line",
    "kaldi": "An id, then the text",
    "trn": "The text, then (id)",
    "table": "A table",
    "transcript": "One transcript",
}
_BY_SEGMENT = {"segments": "Segment by segment"}
# Each decision's label and its values' labels.
_CHOICES = {
    "role": ("Role", {role: role.title() for role in TABLE_ROLES}),
    "match": ("Match rows by", {"id": "Id", "order": "Order"}),
    "repeats": ("Rows with one id are", {"separate": "Separate utterances", "retries": "Retries"}),
    "lists": ("A list holds", {"hypotheses": "Hypotheses, best first", "parts": "Parts of one text"}),
    "timestamps": ("Timestamps are", {"structure": "Not scored", "speech": "Scored as speech"}),
}


def shortened(text: str) -> str:
    text = " ".join(text[: 2 * _SAMPLE_LETTERS].split())
    return text if len(text) <= _SAMPLE_LETTERS else text[:_SAMPLE_LETTERS] + "…"


def _ways_to_read(planned: PlannedTable) -> Mapping[str, str]:
    table, read_as = planned.table, planned.plan.value("read_as")
    if read_as == "recordings" or segments.are_of_recordings(table):
        return _BY_SEGMENT | {"recordings": "Whole recordings"}
    if len(table.sources) > 1 and table.shape == "files":
        return {}
    if all(map(formats.is_plain_text, table.sources)):
        return _TEXT_KINDS
    if contents.is_one_recording(table) or (read_as == "transcript" and planned.plan.header):
        return _BY_SEGMENT | {"transcript": "One transcript"}
    return {}


def _top_lines(planned: PlannedTable) -> Markup:
    """Of a file with no columns to show, or whose header is in doubt."""
    source, header = planned.table.sources[0], planned.plan.header
    is_in_doubt = planned.table.faults or (header and header.basis != "name")
    if not is_in_doubt or len(planned.table.sources) > 1:
        return markup.NOTHING
    try:
        if source.suffix in excel.SUFFIXES:
            (grid, *_) = excel.read(source, planned.plan.value("sheet")).values()
            lines = [(line, " │ ".join(cells)) for line, cells in grid.rows[:_TOP_LINES]]
        else:
            lines = numbered_lines(source.text()[:20_000])[:_TOP_LINES]
    except InputError:
        return markup.NOTHING
    rows = (([line, markup.text(shortened(text))], markup.NOTHING) for line, text in lines)
    return markup.table(["Line", "Starts with"], rows, text_columns=2, kind="lines")


def _decisions(planned: PlannedTable) -> Markup:
    said = [account.sentence(planned, name) for name in planned.plan.decisions if name != "role"]
    said += (notice.text for notice in planned.table.notices[:5])
    said += (f"{file} is skipped, since {why}" for file, why in planned.skipped.items())
    said += (f"{file} is left out, since no reference matches it" for file in account.unmatched_files(planned))
    return markup.bullets(
        f"{capitalized(sentence)}." if sentence.split()[0].isalpha() else f"{sentence}." for sentence in said
    )


def _column(planned: PlannedTable, name: str) -> Markup:
    cells = filter(None, labels(planned.table.columns[name][:_SAMPLE_CELLS]))
    role = planned.plan.columns.get(name)
    reason = Markup(" {} <small>since {}</small>").format(markup.role_chip(role.value), role.why) if role else ""
    sample = markup.text(shortened(" │ ".join(cells)) or "(empty)")
    return Markup("<p><strong>{}</strong>{}</p>{}").format(markup.text(name), reason, markup.note(sample))


class _Form:
    """Each control shows what the user chose, and says what the planner made of the rest."""

    def __init__(self, each: Input, planned: PlannedTable) -> None:
        self._chosen, self._planned = each.chosen, planned
        # A key changes with the plan, so that the form follows a change.
        self._suffix = f"{each.id}_{hash(repr((planned.plan, each.chosen)))}"
        self._fields: list[str] = []
        self._columns: list[str] = []

    def _select(
        self, label: str, key: str, options: Mapping[str, str], chosen: str, found: str, **details: object
    ) -> None:
        automatic = f"Automatic: {options[found].lower()}" if found in options and not chosen else "Automatic"
        shown = {_AUTOMATIC: automatic, **options}
        at = list(shown).index(chosen) if chosen in shown else 0
        key = f"{key}_{self._suffix}"
        st.selectbox(label, list(shown), at, shown.__getitem__, key, width=_CONTROL_WIDTH, **details)  # type: ignore[call-overload]

    def choice(self, field: str, label: str, options: Mapping[str, str]) -> None:
        self._fields.append(field)
        self._select(label, field, options, self._chosen.value(field), self._planned.plan.value(field))

    def text(self, field: str, label: str, help: str) -> None:
        self._fields.append(field)
        found = self._planned.plan.value(field)
        placeholder = f"Automatic: {found}" if found and not self._chosen.value(field) else "Automatic"
        value = self._chosen.value(field)
        if field == "labels":
            # They are a list to add to.
            value = (value or "none") if self._chosen.labels else found
        st.text_input(
            label, value, key=f"{field}_{self._suffix}", placeholder=placeholder, help=help, width=_CONTROL_WIDTH
        )

    def column(self, name: str) -> None:
        self._columns.append(name)
        number, role = len(self._columns), self._planned.plan.columns.get(name)
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch", key=f"about_column_{number}_{self._suffix}"):
                display.show(_column(self._planned, name))
            chosen, found = (role.value if role and role.is_chosen else ""), (role.value if role else "")
            options = {each: each.title() for each in COLUMN_ROLES}
            self._select(
                f"Role of column {number}", f"column_{number}", options, chosen, found, label_visibility="collapsed"
            )

    def chosen(self) -> Plan:
        """From a callback, what the form says."""
        values = {field: st.session_state[f"{field}_{self._suffix}"].strip() or None for field in self._fields}
        if not (values.get("header") or "0").isdecimal():
            raise InputError("the header's line is a whole number, or 0 for no header")
        if (values.get("labels") or "").lower() == "none":
            values["labels"] = ""
        elif "labels" in values and not self._chosen.labels and values["labels"] == self._planned.plan.value("labels"):
            values["labels"] = None
        roles = {
            name: st.session_state[f"column_{number}_{self._suffix}"] for number, name in enumerate(self._columns, 1)
        }
        # A choice for a column that another header hides comes back with that column.
        shown = set(map(names.canonical, self._columns))
        hidden = {name: role for name, role in self._chosen.columns.items() if names.canonical(name) not in shown}
        kept = replace(self._chosen, columns=hidden, **dict.fromkeys(values))  # type: ignore[arg-type]
        plan = kept.overruled_by(Plan.chosen({name: role for name, role in roles.items() if role}, **values))
        return replace(plan, only_chosen_outputs=self._chosen.only_chosen_outputs)


def _table_controls(form: _Form, planned: PlannedTable) -> None:
    plan, table = planned.plan, planned.table
    has_text = bool(plan.having("reference", "output"))
    form.choice("role", *_CHOICES["role"])
    if ways := _ways_to_read(planned):
        form.choice("read_as", "Read as", ways)
    if plan.header or (table.faults and table.sources[0].suffix in (*formats.DELIMITED_SUFFIXES, *excel.SUFFIXES)):
        form.text("header", "Header on line", "0 if the table has no header.")
    if table.faults:
        return
    if plan.match or not plan.role or planned.problem:
        form.choice("match", *_CHOICES["match"])
    if plan.hyp_columns or not plan.ref_column:
        form.text("arm", "Arm name", "For a file with several arms, this comes before each one's name.")
    form.text("test_set", "Test set", "For references, the set's name. For other files, the set that they belong to.")
    for field in ("repeats", "lists", "timestamps"):
        if plan.value(field):
            form.choice(field, *_CHOICES[field])
    if has_text:
        form.text(
            "labels", "Speaker labels", "Names that are not scored, such as: Doctor; Patient. Type none to score all."
        )


def draw(visit: Visit, each: Input, planned: PlannedTable) -> None:
    form = _Form(each, planned)

    def correct(project: Project) -> None:
        project.correct(each.id, form.chosen())
        # The set on show stays on show under a new name.
        renamed = next(other.set_name for other in project.state().inputs if other.id == each.id)
        if each.holds_references and visit.view.set == each.set_name != renamed:
            steps.step(set=renamed)

    def apply() -> None:
        steps.edit(visit, correct)

    display.show(_decisions(planned), _top_lines(planned))
    with st.form(f"file_{each.id}", border=False):
        with st.container(horizontal=True):
            _table_controls(form, planned)
        with st.container(gap="xsmall", key=f"columns_{each.id}"):
            for name in list(planned.table.columns)[:_MOST_COLUMNS]:
                form.column(name)
        steps.apply_button(each.id, apply)
    if each.chosen != Plan():
        clear = partial(Project.correct, input_id=each.id, chosen=Plan())
        steps.button("Clear my choices", partial(steps.edit, visit, clear), each.id, "restart_alt")

"""A project's files: how each was read, and the controls that correct, remove and restore it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from asrscore.errors import InputError, counted
from asrscore.plan import Plan, PlannedTable
from asrscore.plan.columns import completed
from asrscore.plan.model import CHOSEN, TABLE_ROLES
from asrscore.plan.tables import plan_by_names
from asrscore.present import markup
from asrscore.project import Input, Project
from asrscore.read.cells import labels
from asrscore.read.formats import is_plain_text
from asrscore.read.plain import READ_AS
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LETTERS = 3, 40, 90
_MAIN_ROLES = ("id", "arm", "reference", "output")


def _planned(visit: Visit, inputs: list[Input]) -> list[PlannedTable]:
    """Where the files do not fit together, each has its saved plan or else a guess from its names."""
    reader = visit.project.reader
    references_known = any(each.plan and each.plan.ref_column for each in inputs)
    try:
        return reader.planned(inputs)
    except InputError:
        tables, chosen = list(map(reader.table, inputs)), [replace(each.chosen, arm=None) for each in inputs]
        guesses = map(completed, plan_by_names(tables, chosen, references_known=references_known))
        return [
            PlannedTable(own.table, each.plan) if each.plan and own.table.format != "sclite ctm" else own
            for each, own in zip(inputs, guesses, strict=True)
        ]


def _role(plan: Plan) -> str:
    return plan.role.value if plan.role else TABLE_ROLES[-1]


def _summary(each: Input, planned: PlannedTable) -> Markup:
    table, plan = planned.table, planned.plan
    role = "references and outputs" if plan.ref_column and plan.hyp_columns else _role(plan)
    facts = f"{table.format} · {counted(len(table), 'file' if table.shape == 'files' else 'row')}"
    return Markup("<p><strong>{}</strong> {} {} <small>{}</small></p>").format(
        markup.text(table.name.rpartition("/")[2]),
        markup.chip(role),
        markup.chip("waiting", "warning") if each.status == "waiting" else "",
        facts,
    )


def _preview(planned: PlannedTable) -> Markup:
    columns = dict(list(planned.table.columns.items())[:_PREVIEW_COLUMNS])

    def header(name: str) -> Markup:
        role = planned.plan.columns.get(name)
        if role is None:
            return markup.text(name)
        chip = Markup('<span class="chip {}">{}</span>').format(
            "better" if role.value in _MAIN_ROLES else "", markup.explained(role.value, f"Because {role.why}.")
        )
        return markup.join([markup.text(name), chip], " ")

    def cell(text: str) -> Markup:
        return markup.text(text if len(text) <= _PREVIEW_LETTERS else text[:_PREVIEW_LETTERS] + "…")

    cells = zip(*(labels(values[:_PREVIEW_ROWS]) for values in columns.values()), strict=True)
    rows = ((list(map(cell, row)), markup.NOTHING) for row in cells)
    return markup.table(list(map(header, columns)), rows, text_columns=len(columns))


def _chosen(plan: Plan, form: dict[str, Any]) -> Plan:
    role, ref_column, hyp_columns = form["role"], form.get("ref_column"), tuple(form.get("hyp_columns", ()))
    if role != _role(plan):
        # The columns on show were chosen for the old role.
        if role != "references":
            ref_column = None
        if hyp_columns == plan.hyp_columns and not plan.ref_column:
            hyp_columns = ()
    elif ref_column or hyp_columns:
        role = "references" if ref_column else "outputs"
    return Plan.chosen(
        role=role,
        arm=form["arm"].strip(),
        id_column=form.get("id_column"),
        ref_column=ref_column,
        hyp_columns=hyp_columns,
        arm_column=form.get("arm_column"),
    )


def _corrections(visit: Visit, each: Input, planned: PlannedTable) -> None:
    table, plan, columns = planned.table, planned.plan, list(planned.table.columns)
    keys: dict[str, str] = {}

    def key(field: str) -> str:
        """It changes with the plan, so that the form follows a change."""
        return keys.setdefault(field, f"{field}_{each.id}_{hash(repr((plan, each.chosen, each.read_as)))}")

    def column(label: str, field: str, placeholder: str) -> None:
        current = getattr(plan, field)
        st.selectbox(
            label, columns, columns.index(current) if current else None, key=key(field), placeholder=placeholder
        )

    def apply() -> None:
        form = {field: st.session_state[own] for field, own in keys.items()}
        steps.edit(visit, lambda project: project.correct(each.id, _chosen(plan, form), form.get("read_as")))

    display.show(_preview(planned))
    with st.form(f"file_{each.id}", border=False):
        with st.container(horizontal=True):
            st.selectbox("Role", TABLE_ROLES, TABLE_ROLES.index(_role(plan)), key=key("role"))
            arm = each.chosen.arm.value if each.chosen.arm and each.chosen.arm.why == CHOSEN else ""
            st.text_input("Arm name", arm, key=key("arm"), placeholder="From the file")
            if len(table.sources) == 1 and is_plain_text(table.sources[0]):
                st.selectbox("Read as", list(READ_AS), None, key=key("read_as"), placeholder="As it is now")
        if len(columns) > 1 and table.shape == "rows" and not table.ids_ignore_case:
            with st.container(horizontal=True):
                column("Id column", "id_column", "Row order")
                column("Reference column", "ref_column", "None")
                st.multiselect("Output columns", columns, plan.hyp_columns, key=key("hyp_columns"), placeholder="None")
                column("Arm column", "arm_column", "None")
        steps.apply_button(each.id, apply)


def _button(visit: Visit, label: str, each: Input, icon: str, change: Callable[[Project], object]) -> None:
    steps.button(label, partial(steps.edit, visit, change), each.id, icon)


def files(visit: Visit) -> None:
    view, inputs = visit.view, visit.state.having("used", "waiting")
    if not (inputs or visit.state.audio_size):
        return
    display.show(markup.heading("Files"))
    for each, planned in zip(inputs, _planned(visit, inputs), strict=True):
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(width="stretch"):
                    display.show(_summary(each, planned))
                _button(visit, "Remove", each, "delete", partial(Project.remove, input_id=each.id))
            # A file that waits is there to be corrected.
            if each.status == "waiting":
                _corrections(visit, each, planned)
                continue
            is_open = view.file == each.id

            def toggle(opening: bool, file: str = each.id) -> None:
                steps.step(file=file if opening else "")

            with steps.expander("How it was read", each.id, is_open, toggle):
                if is_open:
                    _corrections(visit, each, planned)
    if visit.state.audio_size:
        clips = counted(len(visit.project.file.audio_index()), "uploaded audio file")
        display.show(markup.note(f"The project also holds {clips}, of {visit.state.audio_size / 2**20:,.1f} MB."))


def removed_files(visit: Visit) -> None:
    if removed := visit.state.having("removed"):
        display.show(markup.heading("Removed files", "They stay in the project until you erase them."))
    for each in removed:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch"):
                display.show(markup.text(each.name.rpartition("/")[2]))
            _button(visit, "Restore", each, "undo", partial(Project.restore, input_id=each.id))
            _button(visit, "Erase for good", each, "delete_forever", partial(Project.erase, input_ids=[each.id]))

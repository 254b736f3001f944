"""How one file was read, with the controls that correct it."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from asrscore.corpus.layout import ROLES, Hints, Layout
from asrscore.errors import InputError, counted
from asrscore.present import markup
from asrscore.read.cells import labels
from asrscore.read.inputs import can_reread, reread
from asrscore.read.plain import READ_AS
from asrscore.ui import view
from asrscore.ui.workspace import File

_PREVIEW_ROWS, _PREVIEW_LETTERS = 3, 90


def summary(layout: Layout) -> Markup:
    table = layout.table
    role = "references and outputs" if layout.ref_column and layout.hyp_columns else layout.role
    facts = f"{table.format} · {counted(len(table), 'file' if table.shape == 'files' else 'row')}"
    return Markup("<p><strong>{}</strong> {} <small>{}</small></p>").format(
        markup.text(table.name.rpartition("/")[2]), markup.chip(role), facts
    )


def _preview(layout: Layout) -> Markup:
    uses = {layout.id_column: "id", layout.arm_column: "arm", layout.ref_column: "reference"} | dict.fromkeys(
        layout.hyp_columns, "output"
    )
    columns = dict(list(layout.table.columns.items())[:40])
    headers = [
        markup.join([markup.text(name), markup.chip(uses[name], "better") if name in uses else ""], " ")
        for name in columns
    ]
    cells = zip(*(labels(values[:_PREVIEW_ROWS]) for values in columns.values()), strict=True)
    rows = (
        ([markup.text(cell[:_PREVIEW_LETTERS] + "…" * (len(cell) > _PREVIEW_LETTERS)) for cell in row], markup.NOTHING)
        for row in cells
    )
    return markup.table(headers, rows, text_columns=len(columns))


def corrections(file: File, layout: Layout, key: str) -> File | None:
    """The file as corrected, once the user applies a change."""
    view.show(_preview(layout))
    columns = list(layout.table.columns)

    def column(label: str, current: str | None, placeholder: str) -> str | None:
        return st.selectbox(label, columns, columns.index(current) if current else None, placeholder=placeholder)

    with st.form(key, border=False):
        with st.container(horizontal=True):
            role = st.selectbox("Role", ROLES, ROLES.index(layout.role))
            arm = st.text_input(
                "Arm name",
                file.hints.arm or "",
                placeholder="From the file",
                help="Files given the same name are one arm.",
            )
            read_as = (
                st.selectbox("Read as", list(READ_AS), None, placeholder="As detected")
                if can_reread(file.table)
                else None
            )
        hints = Hints(role, arm.strip() or None)
        if len(columns) > 1 and layout.table.shape == "rows" and not layout.table.ids_ignore_case:
            with st.container(horizontal=True):
                hints = replace(
                    hints,
                    id_column=column("Id column", layout.id_column, "Row order"),
                    ref_column=column("Reference column", layout.ref_column, "None"),
                    hyp_columns=tuple(
                        st.multiselect("Output columns", columns, layout.hyp_columns, placeholder="None")
                    ),
                    arm_column=column("Arm column", layout.arm_column, "None"),
                )
        if not st.form_submit_button("Apply"):
            return None
    if role != layout.role:
        # The columns on show were chosen for the old role.
        kept_hyps = hints.hyp_columns if hints.hyp_columns != layout.hyp_columns or layout.ref_column else ()
        hints = replace(hints, ref_column=hints.ref_column if role == "references" else None, hyp_columns=kept_hyps)
    elif hints.ref_column or hints.hyp_columns:
        hints = replace(hints, role="references" if hints.ref_column else "outputs")
    try:
        return File(reread(file.table, read_as) if read_as else file.table, hints)
    except InputError as error:
        view.show(markup.callout(error.problem, "error"))
        return None

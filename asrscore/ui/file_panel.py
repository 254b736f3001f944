"""A project's files and audio: the role of each, and the buttons that replace, remove and restore it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from markupsafe import Markup

from asrscore.corpus.audio import Upload
from asrscore.errors import WhichReferencesError, counted, only_waits, quoted
from asrscore.normalize.spelling import capitalized
from asrscore.plan import Decision, PlannedTable, claims, column_names
from asrscore.present import markup
from asrscore.project import AudioBatch, Input, Project
from asrscore.server.visit import Visit
from asrscore.ui import display, reading_form, steps

_AUDIO_RULE = (
    "A file plays for the one utterance with its name, or for several that have start times, if no earlier upload does."
)


def _button(visit: Visit, label: str, of: str, icon: str | None, change: Callable[[Project], object]) -> None:
    steps.button(label, partial(steps.edit, visit, change), of, icon)


def _shown_names(inputs: list[Input]) -> list[str]:
    """A file's folders are shown only where they tell it from another."""
    short = [each.name.rpartition("/")[2] for each in inputs]
    uses = Counter(short)
    return [name if uses[name] == 1 else each.name for name, each in zip(short, inputs, strict=True)]


def _summary(name: str, planned: PlannedTable, *, is_waiting: bool, has_sets: bool) -> Markup:
    table, plan = planned.table, planned.plan
    pieces = [Markup("<strong>{}</strong>").format(markup.text(name))]
    if plan.role:
        pieces.append(markup.role_chip("skipped" if plan.role.value == "ignored" else plan.role.value))
    if plan.ref_column and plan.hyp_columns:
        pieces.append(markup.role_chip("outputs"))
    if is_waiting:
        pieces.append(markup.chip("waiting", "warning"))
    facts = [table.format_name, counted(len(table), "file" if table.shape == "files" else "row")] if len(table) else []
    if has_sets and plan.test_set:
        facts.append(f"set {plan.test_set.value}")
    if len(table.sources) == 1 and table.files:
        facts.insert(0, table.sources[0].path.name)
    pieces.append(Markup("<small>{}</small>").format(markup.text(" · ".join(facts))))
    return Markup("<p>{}</p>{}").format(markup.join(pieces, " "), _about(planned))


def _about(planned: PlannedTable) -> Markup:
    """A line under a file's name: its problem, or why it has a role that the user may not expect."""
    plan, problem = planned.plan, planned.problem
    if _could_hold_references(planned):
        first = planned.table.columns[str(column_names.text_column(planned))][0]
        return markup.note(Markup("It starts: {}").format(markup.text(reading_form.shortened(str(first)))))
    if problem and problem.file:
        return markup.note(f"{capitalized(problem.cause)}.")
    if plan.role and plan.role.value in ("references", "ignored"):
        return markup.note(f"It {'holds the references' if plan.ref_column else 'is skipped'}, since {plan.role.why}.")
    return markup.NOTHING


def _could_hold_references(planned: PlannedTable) -> bool:
    is_asked = isinstance(planned.problem, WhichReferencesError) and not claims.is_stray(planned)
    return is_asked and bool(column_names.text_column(planned))


def _file(visit: Visit, each: Input, name: str, planned: PlannedTable) -> None:
    is_waiting, is_asked = each.status == "waiting", _could_hold_references(planned)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key=f"about_file_{each.id}"):
            display.show(_summary(name, planned, is_waiting=is_waiting, has_sets=len(visit.state.sets) > 1))
        if is_asked:
            chosen = replace(each.chosen, role=Decision.chosen("references"))
            _button(
                visit, "Use as references", each.id, None, partial(Project.correct, input_id=each.id, chosen=chosen)
            )
        about = "A repaired or corrected file takes its place."
        if planned.table.shape == "files" and len(planned.table.sources) > 1:
            about = "Each file that you choose takes the place of the one with its name."
        attributes = Markup('data-replaces="{}" title="{}" multiple').format(each.id, about)
        with st.container(width="content"):
            display.show(display.chooser("Replace", "swap_horiz", attributes), key=f"replace_{each.id}")
        _button(visit, "Remove", each.id, "delete", partial(Project.remove, input_id=each.id))
    # A file with a problem of its own is there to be corrected.
    if planned.problem and planned.problem.file and not is_asked and not only_waits(planned.problem):
        reading_form.draw(visit, each, planned)
        return
    is_open = visit.view.file == each.id
    with steps.expander(
        "How it was read", each.id, is_open, lambda opening: steps.step(file=each.id if opening else "")
    ):
        if is_open:
            reading_form.draw(visit, each, planned)


def _audio_name(batch: AudioBatch) -> Markup:
    name = Markup("<strong>{}</strong> {}").format(
        markup.text(batch.name or "Uploaded audio"), markup.role_chip("audio")
    )
    return Markup("<p>{} <small>{} · {:,.1f} MB</small></p>").format(
        name, counted(batch.files, "file"), batch.size / 2**20
    )


def _audio(visit: Visit, batch: AudioBatch) -> None:
    state = visit.state
    own_set = next((name for name in state.sets if batch in state.audio_in_use(name)), "")
    said = f"None of it is matched yet. {_AUDIO_RULE}"
    if own_set:
        files = visit.project.audio(state, own_set).unmatched
        unmatched = [file.name for file in files if isinstance(file, Upload) and file.batch == batch.id]
        said = (
            f"Not matched: {len(unmatched):,} ({quoted(unmatched, 5)}). {_AUDIO_RULE}"
            if unmatched
            else "All of it is matched."
        )
        if len(state.sets) > 1:
            said = f"It is for the set {own_set!r}. {said}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key=f"about_audio_{batch.id}"):
            display.show(_audio_name(batch), markup.note(said))
        if len(state.sets) > 1 and own_set != visit.loaded_set:
            _button(
                visit,
                "Move to the set on show",
                batch.id,
                "move_item",
                partial(Project.move_audio, batch_id=batch.id, set_name=visit.loaded_set),
            )
        _button(visit, "Remove", batch.id, "delete", partial(Project.remove_audio, batch_id=batch.id))


def files(visit: Visit) -> None:
    inputs, audio = visit.state.having("used", "waiting"), visit.state.audio_in_use()
    if not (inputs or audio):
        return
    display.show(markup.heading("Files"))
    tables = visit.project.reader.planning(inputs).tables

    def rank(card: tuple[Input, str, PlannedTable]) -> tuple[bool, bool, bool]:
        each, _, planned = card
        return each.status != "waiting", not planned.plan.ref_column, planned.plan.value("role") == "ignored"

    for each, name, planned in sorted(zip(inputs, _shown_names(inputs), tables, strict=True), key=rank):
        with st.container(border=True, gap="xsmall"):
            _file(visit, each, name, planned)
    for batch in audio:
        _audio(visit, batch)


def _removed_name(each: Input, name: str) -> Markup:
    facts = f"{each.size:,} bytes"
    if each.replaced_by:
        facts += " · replaced, and restoring it undoes that"
    return Markup("<p>{} <small>{}</small></p>").format(markup.text(name), facts)


def removed_files(visit: Visit) -> None:
    state, inputs = visit.state, visit.state.having("removed")
    removed = [
        (each.id, _removed_name(each, name), partial(Project.restore, input_id=each.id))
        for each, name in zip(inputs, _shown_names(inputs), strict=True)
    ]
    removed += (
        (batch.id, _audio_name(batch), partial(Project.move_audio, batch_id=batch.id))
        for batch in state.audio
        if batch not in state.audio_in_use()
    )
    if removed:
        display.show(markup.heading("Removed files", "They stay in the project until you erase them."))
    for own_id, name, restore in removed:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch", key=f"about_removed_{own_id}"):
                display.show(name)
            _button(visit, "Restore", own_id, "undo", restore)
            with st.popover("Erase", icon=":material/delete_forever:", type="tertiary", key=f"erase_{own_id}"):
                display.show(markup.note("This cannot be undone."))
                _button(visit, "Erase for good", own_id, None, partial(Project.erase, ids=[own_id]))

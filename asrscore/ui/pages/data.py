"""Loading runs, and what the audit found in them."""

import io
import zipfile
from collections.abc import Sequence

import streamlit as st

from asrscore.corpus.layout import Layout, guess_by_names, lay_out
from asrscore.corpus.prepare import prepared
from asrscore.errors import InputError, counted
from asrscore.present import arm_tables, markup
from asrscore.ui import file_panel, state, view
from asrscore.ui.workspace import DEMO, File

workspace = state.workspace()
scores = state.scores()
# A new number empties the uploaders and resets the forms.
version = st.session_state.setdefault("data_version", 0)


def finish_edit() -> None:
    st.session_state.data_version += 1
    st.rerun()


def use(files: Sequence[File]) -> None:
    if files:
        with state.progress_bar() as progress:
            workspace.use(files, progress)
    elif workspace.draft is None:
        state.return_to_demo()
    else:
        workspace.discard_draft()
    finish_edit()


def examples() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for name in ("manifest.jsonl", "results.jsonl"):
            files.write(DEMO / name, name)
    return archive.getvalue()


def uploaders() -> None:
    left, right = st.columns([3, 2])
    uploads = left.file_uploader(
        "Files",
        accept_multiple_files=True,
        key=f"files_{version}",
        help="Tables, toolkit files, transcripts, subtitles, audio, zip or gzip.",
    )
    uploads += right.file_uploader(
        "Or a folder",
        accept_multiple_files="directory",
        key=f"folder_{version}",
        help="A folder of transcripts is one arm. A folder of such folders is several.",
    )
    if uploads:
        with state.progress_bar() as progress:
            workspace.upload(((upload.name, upload.getvalue()) for upload in uploads), progress)
        finish_edit()
    with st.container(horizontal=True):
        st.download_button(
            "Example files",
            examples,
            "asrscore-example.zip",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )
        if not workspace.dataset.is_demo:
            st.button("Return to the demo", icon=":material/undo:", type="tertiary", on_click=state.return_to_demo)


def problem() -> None:
    waiting = " Add or correct files below; until then, the pages show what was loaded before." * (
        workspace.draft is not None
    )
    view.show(markup.callout(f"{workspace.problem}.{waiting}", "error"))
    if workspace.draft is not None:
        new = [
            file for file in workspace.files if file.table not in {loaded.table for loaded in workspace.dataset.files}
        ]
        with st.container(horizontal=True):
            st.button("Discard the change", on_click=workspace.discard_draft)
            if 0 < len(new) < len(workspace.files) and st.button("Keep only the new files"):
                use(new)


def layouts() -> Sequence[Layout]:
    if workspace.draft is None:
        return workspace.dataset.layouts
    tables, hints = [file.table for file in workspace.files], [file.hints for file in workspace.files]
    try:
        return lay_out(prepared(tables), hints)
    except InputError:
        return guess_by_names(tables, hints)


def files() -> None:
    view.show(markup.heading("Files"))
    for at, (file, layout) in enumerate(zip(workspace.files, layouts(), strict=True)):
        before, after = workspace.files[:at], workspace.files[at + 1 :]
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(width="stretch"):
                    view.show(file_panel.summary(layout))
                if st.button("Remove", key=f"remove_{at}", icon=":material/delete:", type="tertiary"):
                    use([*before, *after])
            guessed = (workspace.draft is not None and file not in workspace.dataset.files) or layout.guessed
            with st.expander(
                "How it was read", guessed, type="compact", key=f"read_{version}_{at}", on_change="rerun"
            ) as panel:
                if panel.open and (corrected := file_panel.corrections(file, layout, f"file_{version}_{at}")):
                    use([*before, corrected, *after])


def arms() -> None:
    with st.expander("Rename or hide arms"), st.form(f"arms_{version}", border=False):
        names, hidden = {}, set()
        for at, arm in enumerate(workspace.dataset.corpus.arms):
            with st.container(horizontal=True, vertical_alignment="center"):
                names[arm] = (
                    st.text_input(
                        f"Name of arm {at + 1}", workspace.name_of(arm), label_visibility="collapsed", width=320
                    ).strip()
                    or arm
                )
                if not st.toggle("Show", arm not in workspace.hidden, key=f"show_{version}_{at}"):
                    hidden.add(arm)
        if st.form_submit_button("Apply"):
            with state.progress_bar() as progress:
                workspace.arrange(names, hidden, progress)
            finish_edit()


privacy = (
    "Uploads stay in this server's memory, for you alone, and go within five minutes of your leaving."
    if state.is_hosted()
    else "Nothing leaves this machine."
)
if workspace.dataset.is_demo:
    view.show(
        markup.finding("Drop in your references and your systems' outputs.", f"They take the demo's place. {privacy}")
    )
else:
    loaded = f"{counted(len(scores.corpus.arms), 'arm')} on {counted(len(scores.refs), 'utterance')}."
    view.show(markup.finding(loaded, f"Drop in another run to add it. {privacy}"))
uploaders()
if workspace.problem:
    problem()
if workspace.draft is None:
    view.show(markup.heading("Audit"), arm_tables.audit(scores))
    arms()
files()

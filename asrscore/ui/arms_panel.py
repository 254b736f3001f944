"""The arms' names, and what a later run does to the arm whose name it came with."""

from functools import partial

import streamlit as st

from asrscore.errors import counted
from asrscore.present import markup
from asrscore.project import Arm, Project
from asrscore.project.state import Merge
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import display, steps


def _merge_button(visit: Visit, arm: Arm, label: str, merge: Merge) -> None:
    change = partial(Project.merge_arm, arm_id=arm.id, merge=merge)
    steps.button(label, partial(steps.edit, visit, change), arm.id)


def later_runs(visit: Visit, scores: Scores) -> None:
    runs = {run.id: run for run in scores.corpus.runs}
    for arm in visit.state.live_arms:
        earlier = runs.get(arm.namesake or "")
        if earlier is None or arm.merge == "apart":
            continue
        file = visit.state.file_of(arm).rpartition("/")[2]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            if arm.id in runs:
                gaps = int((~earlier.answered & runs[arm.id].answered).sum())
                said = f"There is already an arm “{earlier.name}”, so the run in {file} is “{arm.name}”."
                if gaps:
                    said += f" It answers {counted(gaps, 'utterance')} that the earlier run lacks."
            else:
                does = "replaces the earlier run of" if arm.merge == "replace" else "fills the gaps of"
                gaps, said = 0, f"The run in {file} {does} “{earlier.name}”. Both are kept in the project."
            with st.container(width="stretch", key=f"about_arm_{visit.state.arms.index(arm)}"):
                display.show(markup.text(said))
            if arm.id not in runs:
                _merge_button(visit, arm, "Undo", "undecided")
                continue
            _merge_button(visit, arm, "Keep both", "apart")
            _merge_button(visit, arm, "Replace the earlier", "replace")
            if gaps:
                _merge_button(visit, arm, "Fill its gaps", "fill")


def names(visit: Visit, scores: Scores) -> None:
    # A key changes with what it shows, so that the form follows a change made elsewhere.
    keys = {run: f"{run.id}_{run.name}_{run.hidden}" for run in scores.corpus.runs}

    def apply() -> None:
        """Only what was changed here is saved."""
        typed = {run: st.session_state[f"name_{key}"].strip() or run.id for run, key in keys.items()}
        renamed = {run.id: name for run, name in typed.items() if name != run.name}
        hidden = {run.id: not run.hidden for run, key in keys.items() if st.session_state[f"show_{key}"] == run.hidden}
        if renamed or hidden:
            steps.edit(visit, lambda project: project.arrange(renamed, hidden))

    with st.expander("Rename or hide arms", key="naming"), st.form("arm_names", border=False):
        for number, (run, key) in enumerate(keys.items(), start=1):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text_input(
                    f"Name of arm {number}", run.name, key=f"name_{key}", label_visibility="collapsed", width=320
                )
                st.toggle("Show", not run.hidden, key=f"show_{key}")
        steps.apply_button("arm_names", apply)

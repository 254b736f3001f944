"""The one place for settings, built from their declarations. A change is saved in the project as it is made."""

from collections.abc import Sequence
from dataclasses import Field, asdict, fields, replace
from functools import partial
from typing import Any

import streamlit as st

from asrscore.present import markup
from asrscore.project import Project
from asrscore.read.lists import parse_equivalents, parse_terms
from asrscore.scoring import Scores
from asrscore.scoring.blocks import UTTERANCE
from asrscore.server.visit import Visit
from asrscore.settings import Settings
from asrscore.ui import display, steps

_PARSERS = {"terms": parse_terms, "equivalents": partial(parse_equivalents, name="Equivalents")}


def _change_scalar(visit: Visit, name: str, value: object) -> None:
    if isinstance(value, str):
        value = value.strip() or "auto"
    settings = replace(visit.settings, **{name: value})  # type: ignore[arg-type]
    steps.step(visit.view.with_settings(settings))
    # On a shared project the address is all that changes.
    if not visit.opened.is_shared:
        steps.attempt(partial(visit.project.save_settings, **{name: value}))


def _draft_key(visit: Visit, name: str) -> str:
    return f"draft_{visit.opened.id}_{name}"


def _change_list(visit: Visit, name: str, text: str) -> None:
    def change(project: Project) -> None:
        project.edit_list(name, getattr(visit.settings, name), _PARSERS[name](text))  # type: ignore[operator]
        visit.site.stop_overruling(visit.visitor, name)
        del st.session_state[_draft_key(visit, name)]

    # Text that is refused stays in its box, to be mended.
    st.session_state[_draft_key(visit, name)] = text
    steps.edit(visit, change)


def _as_text(entries: Sequence[str | Sequence[str]]) -> str:
    return "\n".join(entry if isinstance(entry, str) else " = ".join(entry) for entry in entries)


def _widget(visit: Visit, scores: Scores, setting: Field[Any]) -> None:
    name, about, value = setting.name, setting.metadata, getattr(visit.settings, setting.name)
    label, help, change = about["label"], about["help"], partial(_change_scalar, visit, name)
    if isinstance(value, tuple):
        text = st.session_state.get(_draft_key(visit, name), _as_text(value))
        steps.entry(st.text_area, label, text, partial(_change_list, visit, name), help=help, height=90)
    elif isinstance(value, bool):
        steps.entry(st.toggle, label, value, change, help=help)
    elif "bounds" in about:
        least, most = about["bounds"]
        steps.entry(st.number_input, label, value, change, help=help, min_value=least, max_value=most)
    elif name == "block":
        steps.selectbox(label, dict.fromkeys(("auto", UTTERANCE, *scores.corpus.meta, value)), value, change, help=help)
    elif "choices" in about:
        steps.selectbox(label, about["choices"], value, change, help=help)
    else:
        steps.entry(st.text_input, label, value, change, help=help, max_chars=20)


def settings_panel(visit: Visit, scores: Scores) -> None:
    declared = fields(Settings)
    with st.popover("Settings", icon=":material/tune:", type="tertiary", key="settings"):
        columns = st.columns(2)
        for at, setting in enumerate(declared):
            with columns[2 * at // len(declared)]:
                _widget(visit, scores, setting)
        saved = asdict(visit.state.saved_settings)
        unsaved = {name: value for name, value in asdict(visit.settings).items() if value != saved[name]}
        if unsaved and not visit.opened.is_shared:
            with st.container(horizontal=True, vertical_alignment="center"):
                display.show(markup.note("These are not the settings saved in the project."))
                save = partial(steps.edit, visit, lambda project: project.save_settings(**unsaved))
                steps.button("Save them", save)

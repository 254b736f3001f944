"""The one place for settings, built from their declarations. A change is saved in the project as it is made."""

from collections.abc import Callable, Sequence
from dataclasses import Field, asdict, fields
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from asrscore.errors import InputError
from asrscore.present import markup
from asrscore.present.figures import listed
from asrscore.read.lists import equivalents_as_text, parse_equivalents, parse_terms, terms_as_text
from asrscore.scoring import Standings
from asrscore.server.visit import Visit
from asrscore.settings import Settings
from asrscore.ui import display, steps

_PARSERS: dict[str, Callable[[str], Sequence[object]]] = {
    "terms": partial(parse_terms, name="Key terms"),
    "equivalents": partial(parse_equivalents, name="Equivalents"),
}
_WRITERS: dict[str, Callable[[Any], str]] = {"terms": terms_as_text, "equivalents": equivalents_as_text}
_ANSWERS = {"auto": None, "yes": True, "no": False}


class _Refused(NamedTuple):
    """A list that could not be read. It stays in its box, to be mended."""

    text: str
    problem: str


def _refused(visit: Visit) -> dict[str, _Refused]:
    refused: dict[str, _Refused] = st.session_state.setdefault(f"refused_{visit.opened.id}", {})
    return refused


def change_scalar(visit: Visit, name: str, value: object) -> None:
    if isinstance(value, str):
        value = value.strip() or "auto"
    # Settings that are not in effect make way for those on screen.
    view = visit.view.with_settings(visit.settings) if visit.problem else steps.current()

    def save() -> None:
        # Another split has other sets.
        steps.step(settings=view.with_setting(name, value).settings, set="" if name == "set_by" else view.set)
        # On a shared project the address is all that changes.
        if not (opened := steps.latest(visit).opened).is_shared:
            opened.project.save_settings(**{name: value})

    steps.attempt(save)


def _change_list(visit: Visit, name: str, text: str) -> None:
    try:
        edited = _PARSERS[name](text)
    except InputError as error:
        _refused(visit)[name] = _Refused(text, error.problem)
        return
    _refused(visit).pop(name, None)
    visit.site.stop_overruling(visit.visitor, name)
    if edited != getattr(visit.settings, name):
        steps.edit(visit, lambda project: project.edit_list(name, getattr(visit.settings, name), edited))


def refusals(visit: Visit) -> list[str]:
    return [
        f"What you typed in Settings is not saved or in effect. {each.problem}." for each in _refused(visit).values()
    ]


def unsaved(visit: Visit) -> dict[str, Any]:
    """The settings on screen that are not the project's, as after going Back."""
    saved = asdict(visit.state.saved_settings)
    differing = {name: value for name, value in asdict(visit.settings).items() if value != saved[name]}
    return {} if visit.opened.is_shared else differing


def _widget(visit: Visit, scores: Standings, setting: Field[Any]) -> None:
    name, about, value = setting.name, setting.metadata, getattr(visit.settings, setting.name)
    label, help, change = about["label"], about["help"], partial(change_scalar, visit, name)
    meta = [field for own in scores.sets.values() for field in own.corpus.meta]
    if isinstance(value, tuple):
        refused = _refused(visit).get(name)
        text = refused.text if refused else _WRITERS[name](value)
        steps.text_area(label, text, partial(_change_list, visit, name), help=help, height=90)
        if refused:
            display.show(markup.callout(f"{refused.problem}.", "error"))
    elif setting.default is None:
        answer = next(word for word, meaning in _ANSWERS.items() if meaning is value)
        steps.selectbox(label, _ANSWERS, answer, lambda word: change(_ANSWERS[word]), help=help)
    elif "bounds" in about:
        spelling = "%g" if isinstance(value, float) else "%d"
        least, most = about["bounds"]
        steps.entry(st.number_input, label, value, change, help=help, min_value=least, max_value=most, format=spelling)
    elif name == "block":
        steps.selectbox(label, dict.fromkeys(("auto", *scores.other_blockings, *meta, value)), value, change, help=help)
    elif name == "set_by":
        steps.selectbox(label, dict.fromkeys(("auto", *meta, value)), value, change, help=help)
    elif "choices" in about:
        steps.selectbox(label, about["choices"], value, change, help=help)
    else:
        steps.entry(st.text_input, label, value, change, help=help, max_chars=30)


def draw(visit: Visit, scores: Standings) -> None:
    declared = fields(Settings)
    with st.popover("Settings", icon=":material/tune:", type="tertiary", key="settings"):
        columns = st.columns(2)
        # The metric has its own box, above the page.
        shown = [setting for setting in declared if setting.name != "metric"]
        for at, setting in enumerate(shown):
            with columns[2 * at // len(shown)]:
                _widget(visit, scores, setting)
        if differing := unsaved(visit):
            labels = [setting.metadata["label"] for setting in declared if setting.name in differing]
            display.show(markup.note(f"The project has saved other values for {listed(labels, 5)}."))
            saved = visit.view.with_settings(visit.state.saved_settings).settings
            with st.container(horizontal=True):
                steps.button(
                    "Save these", partial(steps.edit, visit, lambda project: project.save_settings(**differing))
                )
                if saved != visit.view.settings:
                    steps.button("Use the saved ones", partial(steps.step, settings=saved))

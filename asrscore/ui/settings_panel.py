"""The one place for settings, built from their declarations."""

from dataclasses import Field, fields
from typing import Any

import streamlit as st

from asrscore.read.lists import parse_equivalents, parse_terms
from asrscore.scoring import Scores
from asrscore.settings import Settings


def _widget(setting: Field[Any], default: Any, scores: Scores) -> Any:
    about = setting.metadata
    common: dict[str, Any] = {"label": about["label"], "help": about["help"], "key": setting.name}
    if isinstance(default, tuple):
        lines = (entry if isinstance(entry, str) else " = ".join(entry) for entry in default)
        return st.text_area(**common, value="\n".join(lines), height=90)
    common["bind"] = "query-params"
    if isinstance(default, bool):
        return st.toggle(**common, value=default)
    if "bounds" in about:
        return st.number_input(**common, value=default, min_value=about["bounds"][0], max_value=about["bounds"][1])
    choices = {"block": ("auto", "utterance", *scores.corpus.meta)}.get(setting.name, about.get("choices"))
    if not choices:
        return st.text_input(**common, value=default, max_chars=20).strip() or "auto"
    return st.selectbox(**common, options=choices, index=choices.index(default) if default in choices else 0)


def settings_panel(defaults: Settings, scores: Scores) -> dict[str, Any]:
    """The value of each widget, by setting."""
    values, declared = {}, fields(Settings)
    with st.popover("Settings", icon=":material/tune:", type="tertiary"):
        columns = st.columns(2)
        for at, setting in enumerate(declared):
            with columns[2 * at // len(declared)]:
                values[setting.name] = _widget(setting, getattr(defaults, setting.name), scores)
    return values


def as_settings(values: dict[str, Any]) -> Settings:
    lists: dict[str, Any] = {
        "terms": parse_terms(values["terms"]),
        "equivalents": parse_equivalents(values["equivalents"], "Equivalents"),
    }
    return Settings(**values | lists)

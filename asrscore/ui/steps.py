"""Widgets that hold no state. Each shows a part of the view, and changing it is one step to another address."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from asrscore.errors import InputError
from asrscore.present.view import View, arm_ids
from asrscore.project import Project
from asrscore.scoring import Scores
from asrscore.server.visit import Visit

_UNSET = object()


def step(view: View) -> None:
    """From a callback, move to another view of this page, as one entry of the browser's history."""
    parameters: dict[str, list[str]] = {}
    for name, value in view.parameters():
        parameters.setdefault(name, []).append(value)
    st.query_params.from_dict(parameters)


def follow(link: str) -> None:
    """From a callback, have the browser follow a link, as if it had been clicked."""
    st.session_state.link = link


def attempt(action: Callable[[], object]) -> None:
    """From a callback, do what the user asked, or have the page say why not."""
    try:
        action()
    except InputError as error:
        st.session_state.refusal = error.problem


def edit(visit: Visit, change: Callable[[Project], object], **view: Any) -> None:
    """From a callback, change the project. `view` holds fields of the view that change with it."""
    attempt(lambda: step(replace(visit.edit(change), **view)))


def shown(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and pass the user's new one to `on_change`."""
    if st.session_state.get(key, _UNSET) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def bound(view: View, field: str, **reset: Any) -> dict[str, Any]:
    """As `shown`, for one field of the view. `reset` holds the fields that start over when it changes."""
    return shown(field, getattr(view, field), lambda value: step(replace(view, **{field: value}, **reset)))


def arms(view: View, scores: Scores, **reset: Any) -> tuple[str, ...]:
    usual = replace(view, arms=()).shown_arms(scores)
    st.multiselect(
        "Arms",
        scores.ranked,
        placeholder="All arms" if len(usual) == len(scores.arms) else f"The best {len(usual)} of {len(scores.arms)}",
        **shown(
            "arms",
            list(view.chosen_arms(scores)),
            lambda chosen: step(replace(view, arms=arm_ids(scores, chosen), **reset)),
        ),
    )
    return view.shown_arms(scores)


def one_arm(view: View, scores: Scores, options: Sequence[str]) -> str:
    arm = next((arm for arm in view.chosen_arms(scores) if arm in options), options[0])
    st.selectbox(
        "Arm", options, width=320, **shown("arm", arm, lambda new: step(replace(view, arms=arm_ids(scores, [new]))))
    )
    return arm


def tabs(view: View, drawn: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """`drawn` has each tab's label and contents, by its name in the address. Only the open tab is computed."""
    names = {label: name for name, (label, _) in drawn.items()}
    label, draw = drawn.get(view.tab) or next(iter(drawn.values()))
    containers = st.tabs(
        list(names), **shown(f"tab_{view.page}", label, lambda new: step(replace(view, tab=names[new])))
    )
    with containers[list(names).index(label)]:
        draw()

"""Widgets that hold no state. Each shows a part of the view, and changing it is one step to another address."""

import math
import secrets
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from asrscore.errors import InputError
from asrscore.present.short_names import arms_with_room
from asrscore.present.view import View, arm_ids
from asrscore.project import Project
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import sessions

OnChange = Callable[[Any], object]
_Arguments = dict[str, Any]

_UNSET = object()


@dataclass
class _Widget:
    key: str
    default: object
    options: tuple[object, ...]
    value: object


def parameters() -> list[tuple[str, str]]:
    """Those of the browser's address."""
    return [(name, value) for name in st.query_params for value in st.query_params.get_all(name)]


def current() -> View:
    """In a callback this is ahead of the view on screen, if an earlier step is still being scored."""
    return View.of("", parameters())


def step(**changes: Any) -> None:
    """From a callback, change these fields of the view, as one entry of the browser's history."""
    by_name: dict[str, list[str]] = {}
    for name, value in replace(current(), **changes).parameters():
        by_name.setdefault(name, []).append(value)
    st.query_params.from_dict(by_name)


def follow(link: str) -> None:
    """From a callback, have the browser follow a link, as if it had been clicked."""
    st.session_state.link = link


def attempt(action: Callable[[], object]) -> None:
    """From a callback, do what the user asked, or have the page say why not."""
    try:
        action()
    except InputError as error:
        st.session_state.refusal = error.problem


def latest(visit: Visit) -> Visit:
    """From a callback. An earlier step may have moved from a shared project to the visitor's copy of it."""
    return Visit.of(visit.site, visit.visitor, current()) if visit.opened.is_shared else visit


def edit(visit: Visit, change: Callable[[Project], object]) -> None:
    """From a callback, change the project. If that made a copy of it, the address moves to the copy."""

    def edited() -> None:
        before = latest(visit)
        if (after := before.edit(change)).project != before.view.project:
            step(project=after.project, settings=after.settings)

    attempt(edited)


def _controlled(
    name: str, value: object, on_change: OnChange, options: Iterable[object] = ()
) -> tuple[Any, _Arguments]:
    """The default and the other arguments that make a widget show `value`.

    A widget is never set: one that is not on screen, as in a closed popover, would miss that, and later report its old
    value as the user's change. When the value has changed by other means, a new widget takes the old one's place.
    """
    made = st.session_state.get(f"made_{name}")
    if not (made and made.options == tuple(options) and st.session_state.get(made.key, _UNSET) == made.value == value):
        made = st.session_state[f"made_{name}"] = _Widget(
            f"{name}_{secrets.token_hex(4)}", value, tuple(options), value
        )
    return made.default, {"key": made.key, "on_change": sessions.callback(made.key, partial(_changed, made, on_change))}


def _changed(made: _Widget, on_change: OnChange) -> bool:
    """After an interrupted run, Streamlit also calls back for a widget that has not changed."""
    if (new := st.session_state[made.key]) == made.value:
        return False
    made.value = new
    on_change(new)
    return True


def to(field: str, **also: Any) -> OnChange:
    """The step that gives one field of the view a new value."""
    return lambda value: step(**{field: value}, **also)


def button(label: str, action: Callable[[], object], of: str = "", icon: str | None = None, **details: Any) -> None:
    """`of` tells apart buttons with one label. One with an icon has no border."""
    if icon:
        details |= {"icon": f":material/{icon}:", "type": "tertiary"}
    st.button(label, label + of, on_click=sessions.callback(label + of, partial(attempt, action)), **details)


def apply_button(form: str, action: Callable[[], object]) -> None:
    st.form_submit_button("Apply", on_click=sessions.callback(f"apply_{form}", action))


def entry(
    widget: Callable[..., object], label: str, value: object, on_change: OnChange, of: str = "", **details: Any
) -> None:
    """A widget that takes a `value`, such as a text box or a toggle. `of` tells apart those with one label."""
    default, arguments = _controlled(label + of, value, on_change)
    widget(label, value=default, **arguments, **details)


def text_area(label: str, value: str, on_change: OnChange, **details: Any) -> None:
    """As `entry`, and what is being typed outlasts a lost connection, which ends the session.

    For that, a new session must come to the same key, so the key follows from the text alone.
    """
    key = f"{label}_{zlib.crc32(value.encode(errors='replace'))}"
    made = st.session_state.get(f"made_{label}")
    if not (made and made.default == made.value == value):
        # The same text can come back, after an edit that changed nothing.
        key += f"_{secrets.token_hex(4)}" if made and made.default == value else ""
        made = st.session_state[f"made_{label}"] = _Widget(key, value, (), value)
    changed = partial(_changed, made, on_change)
    st.text_area(label, value, key=made.key, on_change=sessions.callback(made.key, changed), **details)
    # Text that was handed in before a session's first run has had no callback.
    if changed():
        st.rerun()


def _as_shown(options: Sequence[str], details: _Arguments) -> list[tuple[str, str]]:
    """The browser reports an option by its label, so a widget whose labels have changed must be a new one."""
    return [(option, details.get("format_func", str)(option)) for option in options]


def selectbox(label: str, options: Iterable[str], value: str, on_change: OnChange, **details: Any) -> None:
    options = list(options)
    default, arguments = _controlled(label, value, on_change, _as_shown(options, details))
    st.selectbox(label, options, options.index(default), **arguments, **details)


def multiselect(label: str, options: Sequence[str], values: Iterable[str], on_change: OnChange, **details: Any) -> None:
    default, arguments = _controlled(label, list(values), on_change, _as_shown(options, details))
    st.multiselect(label, options, default, **arguments, **details)


class Page(NamedTuple):
    number: int
    of: int
    rows: slice


def page_of(view: View, rows: int, size: int) -> Page:
    """The address's page of a list, or the last if the list has become shorter."""
    pages = max(math.ceil(rows / size), 1)
    number = min(view.p, pages)
    return Page(number, pages, slice((number - 1) * size, number * size))


def pagination(page: Page) -> None:
    if page.of > 1:
        default, arguments = _controlled("pagination", page.number, to("p"), [page.of])
        st.container(horizontal_alignment="center").pagination(page.of, default=default, **arguments)


def expander(label: str, name: str, is_open: bool, on_change: OnChange) -> DeltaGenerator:
    default, arguments = _controlled(name, is_open, on_change)
    return st.expander(label, default, type="compact", **arguments)


def arms(view: View, scores: Scores, **also: Any) -> tuple[str, ...]:
    usual = replace(view, arms=()).shown_arms(scores)
    multiselect(
        "Arms",
        scores.ranked,
        view.chosen_arms(scores),
        lambda chosen: step(arms=arm_ids(scores, chosen), **also),
        format_func=arms_with_room(scores).get,
        placeholder="All arms" if len(usual) == len(scores.arms) else f"The best {len(usual)} of {len(scores.arms)}",
    )
    return view.shown_arms(scores)


def one_arm(view: View, scores: Scores, options: Sequence[str]) -> str:
    arm = next((arm for arm in view.chosen_arms(scores) if arm in options), options[0])
    selectbox(
        "Arm",
        options,
        arm,
        lambda new: step(arms=arm_ids(scores, [new])),
        width=320,
        format_func=arms_with_room(scores).get,
    )
    return arm


def tabs(view: View, drawn: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """`drawn` has each tab's label and contents, by its name in the address. Only the open tab is computed."""
    names = {label: name for name, (label, _) in drawn.items()}
    label, draw = drawn.get(view.tab) or next(iter(drawn.values()))
    default, arguments = _controlled("tabs", label, lambda new: step(tab=names[new], p=1), names)
    with st.tabs(list(names), default=default, **arguments)[list(names).index(label)]:
        draw()

"""The metric against a cost, a time or a step, and typing in such facts about the arms."""

from functools import partial

import streamlit as st

from asrscore import analysis
from asrscore.analysis.tradeoff import axes
from asrscore.present import benchmark_charts, markup, tradeoffs
from asrscore.present.coverage import about_facts
from asrscore.scoring import Standings
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_USUAL_FACTS = ("price", "size", "step", "date")
_MOST_LETTERS = 60


def _fact_form(visit: Visit, scores: Standings, name: str) -> None:
    written = {arm: scores.written_facts(arm).get(name, "") for arm in scores.arms}
    # A key changes with what it shows, so that the form follows a change made elsewhere.
    keys = {arm: f"fact_{name}_{scores.run(arm).id}_{cell}" for arm, cell in written.items()}

    def apply() -> None:
        """Only what was changed here is saved."""
        typed = {arm: st.session_state[key].strip() for arm, key in keys.items()}
        if changed := {scores.run(arm).id: cell for arm, cell in typed.items() if cell != written[arm]}:
            steps.edit(visit, lambda project: project.set_fact(name, changed))
            steps.step(against=name, fact="")

    with st.form("facts", border=False):
        with st.container(horizontal=True):
            for number, (arm, key) in enumerate(keys.items(), start=1):
                with st.container(width=260, gap="xxsmall"):
                    display.show(markup.arm_name(scores, arm))
                    st.text_input(
                        f"Fact about arm {number}",
                        written[arm],
                        key=key,
                        placeholder="Unknown",
                        label_visibility="collapsed",
                    )
        steps.apply_button("facts", apply)


def _typing(visit: Visit, scores: Standings) -> None:
    known = list(scores.facts)
    name = visit.view.fact.strip()[:_MOST_LETTERS]
    first = known[0] if known else _USUAL_FACTS[0]
    with steps.expander(
        "Type in a price, a size or a step",
        "facts",
        bool(name),
        lambda is_open: steps.step(fact=first if is_open else ""),
    ):
        if name:
            options = dict.fromkeys([*known, *_USUAL_FACTS, name])
            help = "Type another name for a new one. A table with a column arm can be uploaded on the Data page too."
            choose = partial(_choose_fact, first)
            steps.selectbox("Fact", options, name, choose, accept_new_options=True, width=260, help=help)
            _fact_form(visit, scores, name)


def _choose_fact(usual: str, name: str | None) -> None:
    steps.step(fact=name or usual)


def draw(visit: Visit, scores: Standings) -> None:
    known = axes(scores)
    if axis := known.get(visit.view.against) or next(iter(known.values()), None):
        if len(known) > 1:
            labels = {name: each.label for name, each in known.items()}
            steps.selectbox("Against", labels, axis.name, steps.to("against"), format_func=labels.get, width=320)
        display.show(tradeoffs.heading(scores, axis))
        if not analysis.tradeoff(scores, axis.name).empty:
            display.chart("Each arm's rate against that number", benchmark_charts.against, scores, axis.name)
    else:
        advice = "Type in their prices or sizes below, or give each output a latency in seconds."
        display.show(markup.heading("No cost or time of these arms is known.", advice))
    if axis or scores.facts:
        display.show(tradeoffs.table(scores, axis), key="costs")
    for problem in about_facts(scores):
        display.show(markup.callout(problem, "warning"))
    _typing(visit, scores)

"""What surrounds every page: navigation, the data set's line, settings and the signature."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from asrscore.errors import InputError, counted
from asrscore.normalize.language import UNKNOWN
from asrscore.present import markup
from asrscore.present.report import report
from asrscore.present.sentences import listed
from asrscore.scoring import Scores
from asrscore.ui import launch, retention, state, view
from asrscore.ui.settings_panel import as_settings, settings_panel

_STYLES = f"<style>{markup.stylesheet()}{(view.ASSETS / 'shell.css').read_text(encoding='utf-8')}</style>"
_LOGO = (view.ASSETS / "logo.svg").read_text(encoding="utf-8")


def _data_line(scores: Scores, *, is_demo: bool) -> Markup:
    languages = ["not English" if tag == UNKNOWN else tag for tag, _ in scores.language_counts.most_common()]
    facts = [
        *["synthetic speech, model-written sentences"] * is_demo,
        counted(len(scores.refs), "utterance"),
        f"language: {listed(languages)}",
        f"normalizer: {listed(scores.normalizers)}",
    ]
    return markup.note(
        Markup("<strong>{}</strong> · {}").format(
            markup.text("Demo" if is_demo else scores.corpus.name), " · ".join(facts)
        )
    )


def run() -> None:
    st.set_page_config(page_icon=_LOGO, layout="wide")
    retention.watch_this_session()
    st.logo(_LOGO, size="large")
    st.html(_STYLES)
    pages = [
        st.Page(state.page_file(page), title=title, icon=f":material/{icon}:", default=page == "overview")
        for page, (title, icon) in state.PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · asrscore")
    try:
        workspace = state.workspace()
    except InputError as error:
        view.show(markup.callout(str(error), "error"))
        return

    with st.container(horizontal=True, vertical_alignment="center"):
        line = st.container(width="stretch", key="data_line")
        values = settings_panel(launch.startup.settings, state.scores())
        download = st.container(width="content")
    state.go_to_destination()
    problems = st.empty()
    try:
        with state.progress_bar() as progress:
            workspace.rescore(as_settings(values), progress)
    except InputError as error:
        with problems:
            view.show(markup.callout(f"These settings are not in effect: {error.problem}.", "error"))
    scores = state.scores()
    with line:
        view.show(_data_line(scores, is_demo=workspace.dataset.is_demo))
    pair = [arm for key in "xy" if (arm := st.session_state.get(key)) in scores.arms]
    download.download_button(
        "Report",
        partial(report, scores, *(pair if len(pair) == 2 else ())),
        "asrscore-report.html",
        "text/html",
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
        help="One HTML file that opens offline.",
    )
    with st.container():
        page.run()
    view.show(Markup('<code title="The signature: what these figures depend on.">{}</code>').format(scores.signature))
    view.player()

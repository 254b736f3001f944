"""What surrounds every page: the navigation, the project's line, the settings and the signature."""

import secrets
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup

from asrscore import limits
from asrscore.errors import InputError, counted, quoted
from asrscore.normalize.language_tags import UNKNOWN
from asrscore.present import markup
from asrscore.present.coverage import scored_utterances
from asrscore.present.figures import listed
from asrscore.present.short_names import short_names
from asrscore.present.view import CARRIED, PAGES, View
from asrscore.scoring import Benchmark, Scores, Standings
from asrscore.server.site import Site
from asrscore.server.visit import PAGES_OF_ALL_SETS, Visit
from asrscore.server.visitors import Visitor
from asrscore.ui import display, sessions, settings_panel, steps
from asrscore.ui.pages import compare, data, errors, overview, projects, review, slices, utterances

_ICONS = {
    "overview": "leaderboard",
    "compare": "compare_arrows",
    "utterances": "notes",
    "errors": "troubleshoot",
    "slices": "filter_alt",
    "review": "rule",
    "data": "upload_file",
    "projects": "folder_open",
}
_DRAW_STANDINGS = {"overview": overview.draw, "compare": compare.draw}
_DRAW_ONE_SET = {
    "utterances": utterances.draw,
    "errors": errors.draw,
    "slices": slices.draw,
    "review": review.draw,
    "data": data.draw,
}
_STYLES = f"<style>{markup.stylesheet()}{(display.ASSETS / 'shell.css').read_text(encoding='utf-8')}</style>"
_LOGO = (display.ASSETS / "logo.svg").read_text(encoding="utf-8")
_POLL_SECONDS = 0.1
_CHOOSER = {"label_visibility": "collapsed", "width": 205}
# Any text supports these. With no other on offer, they are chosen from a tab of Overview, and the header stays plain.
_PLAIN_METRICS = {"wer", "negation", "numbers"}


def run(site: Site) -> None:
    """Streamlit's navigation only routes: its own links would drop the rest of the address."""
    sessions.end_on_disconnect()
    pages = {page: st.Page(lambda: None, title=page.title(), url_path=page, default=page == PAGES[0]) for page in PAGES}
    current = st.navigation(list(pages.values()), position="hidden")
    draw(site, site.visitor(st.context.headers), current.url_path or PAGES[0])
    sessions.forget_other_callbacks()


def draw(site: Site, visitor: Visitor | None, page: str) -> None:
    st.set_page_config(page_title=f"{page.title()} · asrscore", page_icon=_LOGO, layout="wide")
    st.html(_STYLES)
    parameters = steps.parameters()
    asked = View.of(page, parameters)
    top, header, messages, body = (st.container(key=name) for name in ("top", "header", "messages", "body"))
    with top:
        _navigation(page)
    try:
        with messages:
            visit, scores = _visit(site, visitor, asked)
    except InputError as error:
        with body:
            _refusal()
            projects.draw(site, visitor, asked, None if page == "projects" else error)
        return
    if page != "projects":
        with header:
            _header(visit, scores)
    with messages:
        _refusal()
        _problems(visit, scores)
    with body, st.container(key=f"page_{page}"):
        _page(visit, scores)
    if visit.view != asked:
        spelled_out = {"page": page, "query": urlencode(parameters), "address": visit.view.address()}
        display.component("spell_out")(key="spell_out", data=spelled_out | {"run": secrets.token_hex(4)})


def _visit(site: Site, visitor: Visitor | None, asked: View) -> tuple[Visit, Standings | None]:
    """The project as it is once its new files are scored, and its scores if the page has any."""
    visit = Visit.of(site, visitor, asked)
    site.note_visit(visitor, visit.opened)
    if asked.page == "projects":
        return visit, None
    with display.progress_bar("Scoring") as progress:
        while (head_start := visit.opened.head_start) and not head_start.wait(_POLL_SECONDS):
            progress(head_start.done, "")
        while (settling := visit.opened.settle()) and not settling.failure:
            settling.wait(_POLL_SECONDS)
            progress(settling.done, "")
        visit = Visit.of(site, visitor, visit.view)
        if settling:
            st.session_state.refusal = settling.failure
        if not visit.state.sets:
            return visit, None
        return visit.scored_for_page(progress)


def _navigation(current: str) -> None:
    """It comes with the script that follows links and moves files, so it is drawn before anything slow."""
    links = (
        Markup('<a data-go="{}"{}>{}{}</a>').format(
            View(page).address(),
            Markup(' aria-current="page"') if page == current else "",
            display.icon(_ICONS[page]),
            page.title(),
        )
        for page in PAGES
    )
    html = Markup('<nav class="pages" aria-label="Pages">{}{}</nav>').format(Markup(_LOGO), markup.join(links))
    display.component("shell")(
        key="shell",
        data={
            "run": secrets.token_hex(4),
            "html": str(html),
            "carried": CARRIED,
            "follow": st.session_state.pop("link", None),
            "maxMegabytes": limits.UPLOAD_MEGABYTES,
        },
    )


def _header(visit: Visit, scores: Standings | None) -> None:
    facts = ["synthetic speech, model-written text"] if visit.state.is_demo else []
    if scores:
        languages = ["unknown" if tag == UNKNOWN else tag for tag, _ in scores.language_counts.most_common()]
        facts += [
            scored_utterances(scores),
            f"language: {listed(languages)}" if len(languages) < 4 else f"{len(languages):,} languages",
            f"normalizer: {scores.settings.normalizer if scores.normalizers[1:] else scores.normalizers[0]}",
        ]
    if settings_panel.unsaved(visit):
        facts.append("not the saved settings")
    name = Markup("<strong>{}</strong>").format(markup.text(visit.state.name or "New project"))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key="data_line"):
            display.show(markup.note(markup.join([name, *facts], " · ")))
        if scores:
            _set_chooser(visit, scores)
            _metric_chooser(visit, scores)
            settings_panel.draw(visit, scores)
            about = f"One HTML file that opens offline, on {'all sets' if visit.shows_all_sets else 'this set'}."
            with st.container(width="content"):
                display.show(display.download("Report", "asrscore-report.html", about), key="report")


def _set_chooser(visit: Visit, scores: Standings) -> None:
    def show(name: str) -> None:
        steps.follow(replace(visit.view.on(visit.view.page), set=name, tab=visit.view.tab).address())

    names = short_names([corpus.name for corpus in visit.sets], 20)
    labels = {name: f"Set: {short}" for name, short in names.items()}
    if visit.view.page in PAGES_OF_ALL_SETS:
        labels = {"": f"All {len(names):,} sets"} | labels
    if len(names) > 1:
        shown = "" if isinstance(scores, Benchmark) else scores.name
        steps.selectbox("Test set on show", labels, shown, show, format_func=labels.get, **_CHOOSER)


def _metric_chooser(visit: Visit, scores: Standings) -> None:
    chosen = visit.settings.metric
    offered = dict.fromkeys([*(name for name, why in scores.metrics.items() if not why), chosen])
    if chosen != "wer" or offered.keys() - _PLAIN_METRICS:
        labels = {name: f"Metric: {scores.by(name).label if name.endswith('wer') else name}" for name in offered}
        change = partial(settings_panel.change_scalar, visit, "metric")
        steps.selectbox("Metric", labels, chosen, change, format_func=labels.get, **_CHOOSER)


def _refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        display.show(markup.callout(f"That was not done: {refusal}.", "error"))


def _problems(visit: Visit, scores: Standings | None) -> None:
    for refusal in settings_panel.refusals(visit):
        display.show(markup.callout(refusal, "error"))
    if visit.problem:
        display.show(markup.callout(f"The settings in this address are not in effect: {visit.problem}.", "error"))
    if scores and (why := scores.lacks(visit.settings.metric)):
        label = scores.by(visit.settings.metric).label
        display.show(markup.callout(f"{label} is not on offer here, since {why}. {scores.label} is shown.", "warning"))
    if scores and visit.view.set not in ("", visit.corpus.name):
        shown = "all are" if isinstance(scores, Benchmark) else "another is"
        gone = f"This address names a set that is gone ({quoted([visit.view.set])}), so {shown} shown."
        display.show(markup.callout(gone, "warning"))
    if scores and (unknown := visit.view.unknown_arms(scores)):
        gone = f"This address names an arm that is hidden or gone ({quoted(unknown)}), so other arms are shown."
        if set(unknown) <= {run.id for corpus in visit.sets for run in corpus.runs if not run.hidden}:
            gone = f"This set lacks {quoted(unknown)}, so other arms are shown."
        display.show(markup.callout(gone, "warning"))
    if scores and visit.view.page != "data" and (waiting := visit.state.having("waiting")):
        left_out = f"These figures leave out {counted(len(waiting), 'file')} that cannot be scored yet; see Data."
        display.show(markup.callout(left_out, "warning", markup.go(View("data"))), key="waiting")


def _page(visit: Visit, scores: Standings | None) -> None:
    if visit.view.page == "projects":
        projects.draw(visit.site, visit.visitor, visit.view)
    elif scores is None:
        data.draw(visit, None)
    else:
        if isinstance(scores, Scores) and visit.view.page in _DRAW_ONE_SET:
            _DRAW_ONE_SET[visit.view.page](visit, scores)
        else:
            _DRAW_STANDINGS[visit.view.page](visit, scores)
        display.show(markup.signature(scores))

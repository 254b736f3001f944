"""This browser's projects, to open, rename or delete. An address whose project cannot be opened shows it too."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from asrscore.errors import InputError, counted
from asrscore.present import markup
from asrscore.present.figures import listed
from asrscore.present.view import View
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.server.site import EMPTY, Listed, LockedError, NoSuchProjectError, Site
from asrscore.server.visitors import Visitor
from asrscore.ui import display, steps

_MAX_NAME_LETTERS = 100


def keeping(visitor: Visitor | None) -> str:
    """The promise that the server makes to this visitor."""
    if visitor and visitor.is_local:
        return "Every change is saved on this machine, and nothing leaves it."
    return "Uploads stay in this server's memory, for you alone, and go within five minutes of your leaving."


def _not_opened(visitor: Visitor | None, error: InputError) -> Markup:
    if isinstance(error, LockedError):
        advice = "The terminal that started asrscore shows a link with a key. A browser needs it only once."
        return markup.finding("Open the link from the terminal to see this project.", advice)
    if not isinstance(error, NoSuchProjectError):
        return markup.finding("This project cannot be opened.", f"{error.problem}. Nothing was changed.")
    if visitor and visitor.is_local:
        advice = (
            "To open a project of yours in another browser, start asrscore app on its file and use the link it prints."
        )
    else:
        advice = f"{keeping(visitor)} If you downloaded the project, open that file."
    return markup.finding("This project is gone, or it belongs to another browser.", advice)


def _where(site: Site, visitor: Visitor | None, *, has_projects: bool) -> str:
    if not (site.disk and visitor and visitor.is_local):
        return f"{keeping(visitor)} To keep a project, download it on its Data page."
    if has_projects:
        return f"Every change is saved as it is made. New projects are kept in {site.disk.projects}."
    return keeping(visitor)


def _summary(site: Site, visitor: Visitor | None, project: Listed, view: View) -> Markup:
    place = Markup("<code>{}</code>").format(project.file.path) if project.file.path else ""
    if project.state is None:
        return markup.callout(f"{project.problem}.", "error")
    state = project.state
    arms = [arm.name for arm in state.live_arms if arm not in state.merged_arms]
    facts = f"{counted(len(arms), 'arm')}: {listed(arms, 5)}" if arms else "Nothing to score yet"
    return Markup('<p><a class="project" href="{0}" data-go="{0}">{1}</a> {2}</p>{3}{4}').format(
        site.entry(visitor, project.id, state).address(),
        markup.text(state.name or "Project"),
        markup.chip("open", "better") if project.id == view.project else "",
        markup.note(facts),
        place,
    )


def _rename(site: Site, visitor: Visitor, project: Listed, name: str) -> None:
    if name.strip():
        steps.attempt(lambda: site.open(visitor, project.id).project.rename(name.strip()))


def _delete(site: Site, visitor: Visitor, project: Listed, view: View) -> None:
    site.store(visitor).delete(visitor, project.id)
    if project.id == view.project:
        steps.step(project="", settings=(), x="", y="")


def _controls(site: Site, visitor: Visitor, project: Listed, view: View) -> None:
    if project.state:
        with st.popover("Rename", icon=":material/edit:", type="tertiary", key=f"rename_{project.id}"):
            rename = partial(_rename, site, visitor, project)
            steps.entry(
                st.text_input,
                "Name of the project",
                project.state.name,
                rename,
                project.id,
                max_chars=_MAX_NAME_LETTERS,
            )
    delete = partial(_delete, site, visitor, project, view)
    if site.disk and project.file.path and not site.disk.holds(project.file):
        steps.button("Take off the list", delete, project.id, "close", help="The file stays where it is.")
        return
    with st.popover("Delete", icon=":material/delete:", type="tertiary", key=f"deleting_{project.id}"):
        display.show(markup.note("This deletes the project with its copies of your files. It cannot be undone."))
        steps.button("Delete for good", delete, project.id, type="primary")


def draw(site: Site, visitor: Visitor | None, view: View, error: InputError | None = None) -> None:
    projects = site.listed(visitor)
    where = _where(site, visitor, has_projects=bool(projects))
    headline = (
        f"{counted(len(projects), 'project')} in this browser." if projects else "This browser has no projects yet."
    )
    display.show(
        _not_opened(visitor, error) if error else markup.finding(headline, where),
        display.actions(
            display.link("New project", View("data", EMPTY).address(), "add"),
            display.chooser("Open a project file", "upload_file", Markup('accept="{}"').format(PROJECT_SUFFIX)),
        ),
        key="projects",
    )
    for project in [*projects, *site.shared()]:
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"project_{project.id}"):
            with st.container(width="stretch", key=f"about_{project.id}"):
                display.show(_summary(site, visitor, project, view), key=f"summary_{project.id}")
            if visitor and project in projects:
                _controls(site, visitor, project, view)

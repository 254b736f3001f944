"""An address, as one visitor may see it. Pages and downloads both start here, so they cannot disagree."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from asrscore.corpus import Corpus
from asrscore.corpus.audio import Audio
from asrscore.errors import InputError
from asrscore.plan.files import Given
from asrscore.plan.hints import hint_of
from asrscore.present.view import View, arm_ids
from asrscore.project import Project, ProjectError, ProjectFile, State
from asrscore.scoring import Progress, Scores
from asrscore.server.opened import Opened
from asrscore.server.site import SHOWN, Site
from asrscore.server.visitors import Visitor
from asrscore.settings import Settings


@dataclass(frozen=True)
class Visit:
    """`view` always names its project. `problem` says why the address's settings are not the `settings` in effect."""

    site: Site
    visitor: Visitor | None
    view: View
    opened: Opened
    state: State
    settings: Settings
    problem: str = ""

    @classmethod
    def of(cls, site: Site, visitor: Visitor | None, view: View) -> Visit:
        opened = site.open(visitor, view.project or site.home(visitor))
        state = opened.project.state()
        saved = site.settings(visitor, state)
        if not view.project:
            settings = dict(view.with_settings(saved).settings) | dict(view.settings)
            view = View.of(view.page, [*replace(view, project=opened.id, settings=()).parameters(), *settings.items()])
        try:
            return cls(site, visitor, view, opened, state, view.applied_to(saved))
        except InputError as error:
            return cls(site, visitor, view, opened, state, saved, error.problem)

    @property
    def project(self) -> Project:
        return self.opened.project

    @property
    def set_name(self) -> str:
        """That of the set on show: the address's, or else the first."""
        return self.view.set if self.view.set in self.state.sets else next(iter(self.state.sets), "")

    @property
    def corpus(self) -> Corpus:
        return self.project.corpus(self.state, self.set_name)

    @property
    def audio(self) -> Audio:
        return self.project.audio(self.state, self.set_name)

    def scored(self, progress: Progress | None = None) -> tuple[Visit, Scores]:
        """The scores, and the visit with its pair of arms spelled out. Settings that cannot be used give way."""
        corpus, saved, problem = self.corpus, self.state.saved_settings, self.problem
        if not (self.opened.is_shared or self.project.file.path):
            # A hosted project's share of the memory cap allows for one normalizer at a time, with its variations.
            self.project.scorer.keep_only(self.settings)
        for settings in (self.settings, saved, View().applied_to(saved)):
            try:
                scores = self.project.scorer.score(corpus, settings, progress=progress)
            except InputError as error:
                problem = problem or error.problem
            else:
                return replace(self, view=_with_pair(self.view, scores), settings=settings, problem=problem), scores
        raise InputError(problem)

    def edit(self, change: Callable[[Project], object]) -> View:
        """Change the project, or the visitor's new copy of it if it is shared. Returns where the result is seen."""
        if not self.opened.is_shared:
            change(self.project)
            return self.view

        def fill(project: Project) -> None:
            project.copy_from(self.project)
            project.save_settings(**asdict(self.settings))
            change(project)

        name = f"Copy of {self.state.name}" if self.state.name else "Project"
        return replace(self.view, project=self.site.create(self.visitor, name, fill).id)

    def receive(self, given: Given) -> tuple[View, list[str]]:
        """Store uploads and start scoring them. Files take the demo's place, in a new project. Returns notices too."""
        notices: list[str] = []

        def receive(project: Project) -> None:
            notices.extend(project.receive(given, self.set_name))

        def begin(project: Project) -> None:
            project.save_settings(**asdict(self.settings))
            receive(project)

        is_others = self.opened.id != SHOWN and (self.opened.is_shared or self.state.is_demo)
        if given.tables and is_others and not given.replaces:
            view = View("data", self.site.create(self.visitor, _name_for(given), begin).id, settings=self.view.settings)
        else:
            view = self.edit(receive)
        self.site.open(self.visitor, view.project).settle()
        return view, notices

    def split_off(self, input_ids: Sequence[str]) -> View:
        """Move files that do not fit this project into a new one."""
        inputs = [each for each in self.state.inputs if each.id in input_ids]

        def begin(project: Project) -> None:
            project.save_settings(**asdict(self.settings))
            project.receive(Given(list(map(self.project.reader.table, inputs))))

        opened = self.site.create(self.visitor, inputs[0].stem, begin)
        self.project.erase(input_ids)
        return View("data", opened.id, settings=self.view.settings)


def _name_for(given: Given) -> str:
    """The uploaded folder's name, or else that of the file most likely to hold the references."""
    table = max((each.table for each in given.tables), key=lambda table: hint_of(table.name))
    folder, _, inside = table.name.partition("/")
    return folder if inside else table.stem


def _with_pair(view: View, scores: Scores) -> View:
    """Compare names both arms in its address, since the best two can change with any setting."""
    if view.page != "compare" or not (pair := view.pair(scores)):
        return view
    x, y = arm_ids(scores, pair)
    return replace(view, x=view.x or x, y=view.y or y)


def adopt(site: Site, visitor: Visitor | None, name: str, data: bytes) -> View:
    """An uploaded project becomes one of the visitor's. The folders that it names are dropped, unread."""
    uploaded = Project(ProjectFile.of_bytes(name, data))
    state = uploaded.state()

    def fill(project: Project) -> None:
        project.copy_from(uploaded, keep_folders=False)
        if state.sets:
            try:
                project.admit(state, project.corpora(project.state()))
            except (LookupError, TypeError, AttributeError) as error:
                raise ProjectError(f"{name}: the project is damaged") from error

    opened = site.create(visitor, state.name or "Project", fill)
    return site.entry(visitor, opened.id, state)

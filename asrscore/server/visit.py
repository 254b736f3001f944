"""An address, as one visitor may see it. Pages and downloads both start here, so they cannot disagree."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from asrscore.corpus import Corpus
from asrscore.corpus.audio import Audio
from asrscore.errors import InputError
from asrscore.plan.files import Given
from asrscore.plan.hints import hint_of
from asrscore.present.view import View, arm_ids
from asrscore.project import Project, ProjectError, ProjectFile, State
from asrscore.project.state import ReviewStep
from asrscore.scoring import Progress, Scores, Standings
from asrscore.server.opened import Opened
from asrscore.server.site import SHOWN, Site
from asrscore.server.visitors import Visitor
from asrscore.settings import Settings

PAGES_OF_ALL_SETS = ("overview", "compare")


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
    def sets(self) -> list[Corpus]:
        """The project's, split by the field that the settings name."""
        return self.project.scorer.sets(self.project.corpora(self.state), self.settings)

    @property
    def corpus(self) -> Corpus:
        """The set on show: the address's, or else the first."""
        # A project with nothing to score says why when it is asked for a corpus.
        sets = self.sets if self.state.sets else [self.project.corpus(self.state)]
        return next((corpus for corpus in sets if corpus.name == self.view.set), sets[0])

    @property
    def loaded_set(self) -> str:
        """The name of the set that the one on show was loaded as. Files and audio belong to that."""
        loaded = dict(zip((corpus.name for corpus in self.project.corpora(self.state)), self.state.sets, strict=True))
        return loaded[self.corpus.part_of or self.corpus.name] if loaded else ""

    @property
    def shows_all_sets(self) -> bool:
        """Where the page can."""
        return len(self.sets) > 1 and self.view.set != self.corpus.name

    @property
    def audio(self) -> Audio:
        return self.project.reader.audio(self.corpus, self.state.audio_in_use(self.loaded_set))

    def scored(self, progress: Progress | None = None) -> tuple[Visit, Scores]:
        """The scores of the set on show, and the visit as it is in effect."""
        return self._scored(lambda visit: self.project.scorer.score(visit.corpus, visit.settings, progress=progress))

    def all_scored(self, progress: Progress | None = None) -> tuple[Visit, Standings]:
        """As `scored`, but of all sets where the address names none of several."""

        def score(visit: Visit) -> Standings:
            if visit.shows_all_sets:
                return self.project.scorer.score_sets(visit.sets, visit.settings, progress=progress)
            return self.project.scorer.score(visit.corpus, visit.settings, progress=progress)

        return self._scored(score)

    def scored_for_page(self, progress: Progress | None = None) -> tuple[Visit, Standings]:
        return self.all_scored(progress) if self.view.page in PAGES_OF_ALL_SETS else self.scored(progress)

    def _scored[Result: Standings](self, score: Callable[[Visit], Result]) -> tuple[Visit, Result]:
        """Settings that cannot be used give way, and so does a metric that the data on show cannot support."""
        saved, problem = self.state.saved_settings, self.problem
        if not (self.opened.is_shared or self.project.file.path):
            # A hosted project's share of the memory cap allows for one normalizer at a time, with its variations.
            self.project.scorer.keep_only(self.settings)
        for settings in (self.settings, saved, View().applied_to(saved)):
            visit = replace(self, settings=settings, problem=problem)
            try:
                scores = score(visit)
            except InputError as error:
                problem = problem or error.problem
                continue
            if scores.lacks(settings.metric):
                scores = score(replace(visit, settings=replace(settings, metric="wer")))
            return replace(visit, view=_with_pair(self.view, scores)), scores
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

    def review(self, change: Callable[[Project], object]) -> tuple[View, ReviewStep | None]:
        """As `edit`, with the step that the change added to the history, if it added one."""
        view = self.edit(change)
        history = self.site.open(self.visitor, view.project).project.state().history
        return view, history[-1] if history and history != self.state.history else None

    def keep_list(self, project: Project, setting: str) -> None:
        """Before a list grows, save the one that the command line put in its place, with the saved entries."""
        shown = getattr(self.settings, setting)
        if shown != getattr(self.state.saved_settings, setting):
            project.edit_list(setting, shown, shown)
            self.site.stop_overruling(self.visitor, setting)

    def receive(self, given: Given) -> tuple[View, list[str]]:
        """Store uploads and start scoring them. Files take the demo's place, in a new project. Returns notices too."""
        notices: list[str] = []

        def receive(project: Project) -> None:
            notices.extend(project.receive(given, self.loaded_set))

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


def _with_pair(view: View, scores: Standings) -> View:
    """Compare names both arms in its address, since the best two can change with any setting."""
    if view.page != "compare" or not (pair := view.pair(scores)):
        return view
    x, y = arm_ids(scores, pair)
    return replace(view, x=view.x or x, y=view.y or y)


def start_scoring(site: Site, visitor: Visitor, view: View) -> None:
    """Score a project on disk while the browser is still loading the app. The page reports whatever is wrong."""
    with suppress(InputError):
        visit = Visit.of(site, visitor, view)
        if view.page != "projects":
            visit.opened.start_ahead(visit.scored_for_page)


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

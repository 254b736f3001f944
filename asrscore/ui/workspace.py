"""One visitor's files, arms and scores. An edit takes effect only if its result can be scored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath

from asrscore.analysis.errors import error_table
from asrscore.corpus import Corpus
from asrscore.corpus.audio import AudioFinder
from asrscore.corpus.build import join
from asrscore.corpus.layout import Hints, Layout, lay_out
from asrscore.corpus.prepare import prepared
from asrscore.errors import InputError
from asrscore.read.folders import references_first
from asrscore.read.inputs import digest, read_paths, read_uploads
from asrscore.read.table import Table
from asrscore.scoring import Scores, rescored, score
from asrscore.scoring.run import Progress
from asrscore.settings import Settings
from asrscore.ui.launch import Startup

DEMO = Path(__file__).parents[1] / "demo"


@dataclass(frozen=True, eq=False)
class File:
    table: Table
    hints: Hints = field(default_factory=Hints)


@dataclass(frozen=True, eq=False)
class Dataset:
    files: tuple[File, ...]
    audio_root: Path | None = None
    is_demo: bool = False

    @classmethod
    def at_start(cls, startup: Startup) -> "Dataset":
        if not startup.tables:
            return cls(tuple(map(File, read_paths([DEMO / "manifest.jsonl", DEMO / "results.jsonl"]))), is_demo=True)
        return cls(tuple(map(File, startup.tables, startup.hints)), startup.audio_root)

    @cached_property
    def layouts(self) -> list[Layout]:
        return lay_out(prepared([file.table for file in self.files]), [file.hints for file in self.files])

    @cached_property
    def corpus(self) -> Corpus:
        corpus = join(self.layouts, self.audio_root)
        return replace(corpus, name="demo") if self.is_demo else corpus


def scored_for_pages(
    corpus: Corpus, settings: Settings, arms: Sequence[str], earlier: Scores | None, progress: Progress
) -> Scores:
    """The raw scores and the causes are worked out now, with progress on show, so that no page has to wait for them."""

    def stage(number: int, doing: str) -> Progress:
        return lambda done, arm: progress((number + done) / 3, doing)

    scores = score(corpus, settings, arms=arms, reuse=earlier, progress=stage(0, "Scoring"))
    earlier_raw = rescored(earlier, normalizer="raw") if earlier else None
    rescored(scores, reuse=earlier_raw, progress=stage(1, "Scoring the raw text"), normalizer="raw")
    for done, arm in enumerate(scores.arms):
        stage(2, "Finding causes")(done / len(scores.arms), arm)
        error_table(scores, arm)
    return scores


class Workspace:
    def __init__(self, dataset: Dataset, scores: Scores) -> None:
        self.dataset, self.scores = dataset, scores
        # Files that were added or corrected but cannot be scored yet, with the files already loaded.
        self.draft: tuple[File, ...] | None = None
        self.problem = ""
        self.names: dict[str, str] = {}
        self.hidden: set[str] = set()
        self._uploaded_audio: dict[str, bytes] = {}
        self.audio = AudioFinder(dataset.corpus, {})

    @property
    def files(self) -> tuple[File, ...]:
        return self.dataset.files if self.draft is None else self.draft

    def name_of(self, arm: str) -> str:
        return self.names.get(arm, arm)

    def rescore(self, settings: Settings, progress: Progress) -> None:
        if settings != self.scores.settings:
            self.scores = scored_for_pages(self.scores.corpus, settings, self.scores.arms, self.scores, progress)

    def _show(self, dataset: Dataset, names: Mapping[str, str], hidden: set[str], progress: Progress) -> None:
        corpus = dataset.corpus.renamed(names)
        arms = [names.get(arm, arm) for arm in dataset.corpus.arms if arm not in hidden]
        settings = self.scores.settings
        if settings.block not in ("utterance", *corpus.meta):
            settings = replace(settings, block="auto")
        self.scores = scored_for_pages(corpus, settings, arms, self.scores, progress)
        self.dataset, self.names, self.hidden = dataset, dict(names), hidden if arms else set()
        self.audio = AudioFinder(dataset.corpus, self._uploaded_audio)

    def arrange(self, names: Mapping[str, str], hidden: set[str], progress: Progress) -> None:
        """Rename and hide arms."""
        try:
            if hidden >= set(self.dataset.corpus.arms):
                raise InputError("at least one arm must stay on show")
            self._show(self.dataset, names, hidden, progress)
            self.problem = ""
        except InputError as error:
            self.problem = error.problem

    def use(self, files: Iterable[File], progress: Progress) -> None:
        self.draft = tuple(files)
        try:
            dataset = Dataset(
                self.draft,
                self.dataset.audio_root,
                self.dataset.is_demo and self.draft[0].table is self.dataset.files[0].table,
            )
            arms = set(dataset.corpus.arms)
            self._show(
                dataset,
                {arm: name for arm, name in self.names.items() if arm in arms and name not in arms},
                self.hidden & arms,
                progress,
            )
            self.discard_draft()
        except InputError as error:
            self.problem = error.problem

    def discard_draft(self) -> None:
        self.draft, self.problem = None, ""

    def upload(self, uploads: Iterable[tuple[str, bytes]], progress: Progress) -> None:
        """Add to the files on show; the first upload takes the demo's place."""
        try:
            progress(0, "Reading")
            tables, audio = read_uploads(uploads)
        except InputError as error:
            self.problem = f"{error.problem}. Nothing was added"
            return
        self._uploaded_audio |= audio
        files = [] if tables and self.dataset.is_demo and self.draft is None else list(self.files)
        loaded = {(file.table.name, digest(file.table)) for file in files}
        for table in tables:
            if (table.name, digest(table)) not in loaded:
                files.append(File(_with_new_name(table, {file.table.name for file in files})))
        # References may come after the outputs that wait for them.
        self.use(files if self.draft is None else _references_first(files), progress)


def _references_first(files: Sequence[File]) -> list[File]:
    by_table = {file.table: file for file in files}
    return [by_table[table] for table in references_first(by_table)]


def _with_new_name(table: Table, taken: set[str]) -> Table:
    """A second results.jsonl is another run, not a correction of the first."""
    if table.name not in taken:
        return table
    path = PurePosixPath(table.name)
    stems = (f"{table.stem} ({number})" for number in count(2))
    return next(
        replace(table, name=name, stem=stem)
        for stem in stems
        if (name := str(path.parent / (stem + path.suffix))) not in taken
    )

"""The changes that reviewing makes to a project. Each is one step, which can be undone."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from asrscore.corpus import Corpus
from asrscore.errors import counted
from asrscore.project import history, settling
from asrscore.project.reader import Reader
from asrscore.project.state import ReviewStep, State
from asrscore.read.source import Source
from asrscore.review import changes
from asrscore.review.table import read_corrections
from asrscore.scoring import Scorer


@dataclass(frozen=True)
class Reviewer:
    """`change` works out the project's next state and stores it."""

    reader: Reader
    scorer: Scorer
    change: Callable[[Callable[[State], State]], None]

    def review(self, set_name: str, step: Callable[[Corpus], tuple[str, changes.Reviews]]) -> None:
        """Correct or annotate utterances of a set. `step` gives its label and the new reviews."""

        def reviewed(state: State) -> State:
            corpus = self.reader.corpus(state, set_name)
            label, reviews = step(corpus)
            by_id = {corpus.ids[at]: review for at, review in reviews.items()}
            return self._checked(history.with_step(state, label, {set_name: by_id}), [corpus.name])

        self.change(reviewed)

    def import_corrections(self, source: Source, set_on_show: str = "") -> list[str]:
        """Take the references in a table of `id,ref`. Returns notices."""
        notices: list[str] = []
        self.change(lambda state: self.with_corrections(state, source, notices, set_on_show))
        return list(dict.fromkeys(notices))

    def add_to_lists(self, step: ReviewStep) -> None:
        """Add the step's key terms and equivalents to the settings."""
        self.change(lambda state: history.with_entries(state, step))

    def undo(self, key: str) -> None:
        """Take back the latest step, which must have this key: another tab may have taken one since."""
        self.change(lambda state: self._checked(history.undone(state, key), ()))

    def with_corrections(self, state: State, source: Source, notices: list[str], preferred: str = "") -> State:
        """The state with a table's corrections as one step. What there is to tell is appended to `notices`."""
        # A project with nothing to score says why when it is asked for a corpus.
        corpora = [self.reader.corpus(state, name) for name in state.sets or [""]]
        reviews, said = read_corrections(source, corpora, self.scorer.sets(corpora, state.saved_settings), preferred)
        by_set, changed = {}, []
        for name, corpus, own in zip(state.sets, corpora, reviews, strict=True):
            by_set[name] = {corpus.ids[at]: review for at, review in own.items()}
            changed += [corpus.name] * len(own)
        label = f"Corrected {counted(len(changed), 'reference')} from {source.path.name}"
        notices += [*said, label]
        return self._checked(history.with_step(state, label, by_set), set(changed))

    def _checked(self, state: State, changed_sets: Collection[str]) -> State:
        """Raises `InputError` if a reference of those sets is too long, or if all their utterances are excluded."""
        corpora = [self.reader.corpus(state, name) for name in state.sets]
        state = settling.with_known_fields(state, corpora, self.scorer)
        for corpus in self.scorer.sets(corpora, state.saved_settings):
            if (corpus.part_of or corpus.name) in changed_sets:
                self.scorer.score(corpus, state.saved_settings)
        return state

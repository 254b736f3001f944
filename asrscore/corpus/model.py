"""References and runs, joined by id."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from asrscore.corpus.audit import ArmAudit, Audit
from asrscore.corpus.review import Review
from asrscore.errors import InputError, counted, quoted
from asrscore.read.lists import TermEntry
from asrscore.read.transcript import Transcript, Transcripts


class Status(IntEnum):
    """Whether an arm has no row for an utterance, only a failed request, or an output."""

    ABSENT = 0
    FAILED = 1
    ANSWERED = 2


@dataclass(frozen=True, eq=False)
class Run:
    """One arm's outputs, with an entry per utterance. `id` stays when the arm is renamed."""

    id: str
    name: str
    transcripts: Transcripts
    status: NDArray[np.uint8]
    # Numbers that came with each output, such as its latency, by column.
    measures: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The ids of rows that repeat another, and of those that match no reference.
    duplicate: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    hidden: bool = False
    # What the user typed in about the arm, such as its price.
    facts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, arm: str, outputs: Sequence[str | Transcript | None]) -> Run:
        status = [Status.FAILED if output is None else Status.ANSWERED for output in outputs]
        return cls(arm, arm, Transcripts.of(outputs), np.array(status, dtype=np.uint8))

    @property
    def answered(self) -> NDArray[np.bool_]:
        return np.asarray(self.status == Status.ANSWERED)

    def filled_from(self, other: Run) -> Run:
        """With the other run's outputs wherever this one has no answer."""
        gaps = (~self.answered & (other.status > self.status)).tolist()

        def pick(own: Sequence[Any], theirs: Sequence[Any]) -> list[Any]:
            return [second if gap else first for first, second, gap in zip(own, theirs, gaps, strict=True)]

        blank = [""] * len(gaps)
        return replace(
            self,
            transcripts=Transcripts.of(pick(self.transcripts.cells(), other.transcripts.cells())),
            status=np.maximum(self.status, other.status),
            measures={
                name: pick(self.measures.get(name, blank), other.measures.get(name, blank))
                for name in {**self.measures, **other.measures}
            },
            duplicate=self.duplicate + other.duplicate,
            unmatched=self.unmatched + other.unmatched,
        )

    def taking(self, positions: Sequence[int], ids: Sequence[str]) -> Run:
        """On these utterances, which have these ids."""
        own = set(ids)
        return replace(
            self,
            transcripts=self.transcripts.taking(positions),
            status=self.status[list(positions)],
            measures={name: [cells[at] for at in positions] for name, cells in self.measures.items()},
            duplicate=tuple(filter(own.__contains__, self.duplicate)),
        )

    def audit(self, ids: Sequence[str]) -> ArmAudit:
        def having(status: Status) -> tuple[str, ...]:
            return tuple(ids[at] for at in np.flatnonzero(self.status == status).tolist())

        empty = (ids[at] for at, text in enumerate(self.transcripts.texts) if text is not None and not text.strip())
        return ArmAudit(having(Status.FAILED), having(Status.ABSENT), self.duplicate, self.unmatched, tuple(empty))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A test set with each arm's outputs on it: what `asrscore.score` takes.

    `asrscore.load` reads one from files, and `Corpus.of` makes one of texts in memory. It never changes.
    An utterance is known by its position, which is the same in `ids`, `refs`, `outputs` and `meta`.

    Attributes:
        name: The name of the test set.
        ids: Each utterance's id.
        references: The references with any times and speakers. `refs` has their texts alone.
        runs: A `Run` for each arm. `outputs` has their texts alone.
        meta: Each field of metadata, such as the speaker, with a value for each utterance.
        terms: Each utterance's own key terms, if the files give any.
        audio: What names each utterance's audio file, if anything but its id does.
        notices: What was guessed or left out when the files were read.

    >>> corpus = Corpus.of("calls", ["u1", "u2"], ["red fox", "blue jay"], {"tiny": ["red box", "blue jay"]})
    >>> corpus
    <Corpus 'calls': 2 utterances, arms 'tiny'>
    >>> corpus.ids[0], corpus.refs[0], corpus.outputs["tiny"][0]
    ('u1', 'red fox', 'red box')
    """

    name: str
    ids: tuple[str, ...]
    references: Transcripts
    runs: tuple[Run, ...]
    meta: Mapping[str, Sequence[str]] = field(default_factory=dict)
    terms: tuple[tuple[str, ...], ...] = ()
    audio: Sequence[str] = ()
    # The only folders in which audio may be looked for.
    audio_roots: tuple[Path, ...] = ()
    # Whether the ids are the stems of transcripts' files, which may have a tag such as `_truth`.
    ids_are_files: bool = False
    notices: tuple[str, ...] = ()
    # SHA-256 by file name.
    inputs: Mapping[str, str] = field(default_factory=dict)
    # The settings saved in the project that it was loaded from.
    saved_settings: Mapping[str, Any] = field(default_factory=dict)
    # From tables that belong to no one set: key terms, and facts by the arm's name.
    listed_terms: tuple[TermEntry, ...] = ()
    facts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The names of the arms of all the sets that it was loaded with.
    all_arms: tuple[str, ...] = ()
    # The set of each utterance, where several were loaded as one.
    parts: Sequence[str] = ()
    # The set that it was loaded in, if it was split off.
    part_of: str = ""
    # The name of the project that it was loaded from, and whether that is the demo.
    project_name: str = ""
    is_demo: bool = False
    # By position: what the user decided, and the texts in `references` that are corrected ones.
    reviews: Mapping[int, Review] = field(default_factory=dict)
    corrections: Mapping[int, str] = field(default_factory=dict)
    # The corpus before those reviews, if it has any.
    unreviewed: Corpus | None = None

    @classmethod
    def of(
        cls,
        name: str,
        ids: Sequence[str],
        refs: Sequence[str],
        outputs: Mapping[str, Sequence[str | Transcript | None]],
        meta: Mapping[str, Sequence[str]] | None = None,
    ) -> Corpus:
        """Make a corpus of texts in memory.

        Args:
            name: The name of the test set.
            ids: An id for each utterance. Each other list has an entry for each of these, in the same order.
            refs: The references.
            outputs: A list for each arm, by its name, with None for a failed request.
            meta: A list for each field to slice by. A `speaker` also groups the utterances for resampling.

        Raises:
            InputError: If a list is longer or shorter than `ids`.

        >>> corpus = Corpus.of(
        ...     "calls",
        ...     ids=["u1", "u2"],
        ...     refs=["red fox", "blue jay"],
        ...     outputs={"tiny": ["red box", None], "large": ["red fox", "blue jay"]},
        ...     meta={"speaker": ["ann", "bob"]},
        ... )
        >>> corpus.arms
        ('tiny', 'large')
        """
        _check_length("refs", refs, len(ids))
        _check_texts("refs", refs)
        for arm, texts in outputs.items():
            _check_length(f"outputs[{arm!r}]", texts, len(ids))
            _check_texts(f"outputs[{arm!r}]", texts)
        fields = {}
        for field_name, values in () if meta is None else meta.items():
            _check_length(f"meta[{field_name!r}]", values, len(ids))
            fields[field_name] = list(values)
        runs = tuple(Run.of(arm, texts) for arm, texts in outputs.items())
        return cls(name, tuple(ids), Transcripts.of(refs), runs, fields)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {counted(len(self.ids), 'utterance')}, arms {quoted(self.arms, 8)}>"

    @property
    def arms(self) -> tuple[str, ...]:
        """The names of all arms, hidden ones included."""
        return tuple(run.name for run in self.runs)

    @property
    def refs(self) -> tuple[str, ...]:
        """The text of each reference, with any corrections made."""
        return cast("tuple[str, ...]", self.references.texts)

    @property
    def as_loaded(self) -> Corpus:
        """The corpus as its files have it, with no corrections, tags or exclusions."""
        return self.unreviewed or self

    @property
    def exclusions(self) -> dict[int, str]:
        """The reason for each utterance that the user left out of every figure, by its position."""
        return {at: review.excluded for at, review in self.reviews.items() if review.excluded}

    def review(self, at: int) -> Review:
        """What the user decided about the utterance at this position. It is empty, and false, if nothing.

        >>> review = Corpus.of("calls", ["u1"], ["red fox"], {"tiny": ["red box"]}).review(0)
        >>> bool(review), review.note, review.tags
        (False, '', ())
        """
        return self.reviews.get(at, Review())

    def without_corrections(self) -> Corpus:
        """The corpus with its references as they were loaded.

        Unlike `as_loaded`, it keeps the tags and exclusions, so that its scores can be compared with this one's.
        """
        return replace(self, references=self.as_loaded.references, corrections={}) if self.corrections else self

    @property
    def outputs(self) -> dict[str, tuple[str | None, ...]]:
        """Each arm's texts, by its name: None for a missing output, and "" for an empty one.

        >>> Corpus.of("calls", ["u1", "u2"], ["red fox", "blue jay"], {"tiny": ["", None]}).outputs
        {'tiny': ('', None)}
        """
        return {run.name: run.transcripts.texts for run in self.runs}

    @property
    def audit(self) -> Audit:
        """What did not fit: the ids of each arm's failed, absent, duplicate, unmatched and empty outputs.

        >>> audit = Corpus.of("calls", ["u1", "u2"], ["red fox", "blue jay"], {"tiny": ["red box", None]}).audit
        >>> audit.arms["tiny"].failed
        ('u2',)
        >>> audit.messages(["tiny"])
        ["tiny: 1 failed request ('u2')"]
        """
        return Audit({run.name: run.audit(self.ids) for run in self.runs}, self.notices)

    def run(self, arm: str) -> Run:
        """The run of the arm with this name: its transcripts, with any word times, and each one's status.

        Raises:
            InputError: If there is no such arm.

        >>> run = Corpus.of("calls", ["u1", "u2"], ["red fox", "blue jay"], {"tiny": ["red box", None]}).run("tiny")
        >>> run.transcripts[0].text, run.answered.tolist()
        ('red box', [True, False])
        """
        for run in self.runs:
            if run.name == arm:
                return run
        raise no_such_arm(arm, self.arms)


def _check_texts(name: str, texts: Sequence[object]) -> None:
    for at, text in enumerate(texts):
        if not isinstance(text, str | Transcript | None):
            raise InputError(f"{name}[{at}] is a {type(text).__name__}; give a text, or None for a missing one")


def _check_length(name: str, column: Sequence[object], utterances: int) -> None:
    if isinstance(column, str):
        raise InputError(f"{name} must be a list with an entry for each id, not one text")
    if len(column) != utterances:
        raise InputError(f"{name} has {counted(len(column), 'item')} for {counted(utterances, 'id')}")


def arms_of(corpora: Sequence[Corpus]) -> list[str]:
    """Each arm that any of the sets has, once."""
    return list(dict.fromkeys(arm for corpus in corpora for arm in corpus.arms))


def no_such_arm(arm: str, arms: Sequence[str]) -> InputError:
    return InputError(f"there is no arm {arm!r}; the arms are {quoted(arms, 40)}")

"""References and outputs joined by id, with the audit of what did not fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from asrscore.errors import InputError, counted, quoted

Outputs = tuple[str | None, ...]


@dataclass(frozen=True)
class ArmAudit:
    """The ids behind each of an arm's input problems."""

    failed: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    duplicate: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()

    def problems(self) -> list[str]:
        kinds = (
            (self.failed, "failed request", ""),
            (self.absent, "reference", " with no row"),
            (self.duplicate, "duplicate row", ", of which the last successful one counts"),
            (self.unmatched, "row", " left out for matching no reference"),
        )
        return [f"{counted(len(ids), noun)}{rest} ({quoted(ids)})" for ids, noun, rest in kinds if ids]


@dataclass(frozen=True)
class Audit:
    arms: Mapping[str, ArmAudit] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    def messages(self, arms: Sequence[str]) -> list[str]:
        return [
            *self.notices,
            *(f"{arm}: {problem}" for arm in arms if arm in self.arms for problem in self.arms[arm].problems()),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A missing output is None and an empty one "". Every sequence has an entry per id."""

    name: str
    ids: tuple[str, ...]
    refs: tuple[str, ...]
    outputs: Mapping[str, Outputs]
    meta: Mapping[str, Sequence[str]] = field(default_factory=dict)
    terms: Sequence[tuple[str, ...]] = ()
    # Each output's `words` cell, for the arms that have them.
    words: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    audio: Sequence[str] = ()
    # The only folders in which audio may be looked for.
    audio_roots: tuple[Path, ...] = ()
    audit: Audit = field(default_factory=Audit)
    # SHA-256 by file name.
    inputs: Mapping[str, str] = field(default_factory=dict)

    @property
    def arms(self) -> tuple[str, ...]:
        return tuple(self.outputs)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {counted(len(self.ids), 'utterance')}, arms {quoted(self.arms, 8)}>"

    def check_arms(self, arms: Sequence[str]) -> None:
        for arm in arms:
            if arm not in self.outputs:
                raise InputError(f"there is no arm {arm!r}; the arms are {quoted(self.arms, 40)}")

    def renamed(self, new_names: Mapping[str, str]) -> "Corpus":
        name = {arm: new_names.get(arm, arm) for arm in self.arms}
        if len(set(name.values())) < len(name):
            raise InputError("two arms cannot have the same name")
        return replace(
            self,
            outputs={name[arm]: texts for arm, texts in self.outputs.items()},
            words={name[arm]: words for arm, words in self.words.items()},
            audit=replace(self.audit, arms={name[arm]: audit for arm, audit in self.audit.arms.items()}),
        )

"""What did not fit when the files were joined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from asrscore.errors import counted, quoted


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

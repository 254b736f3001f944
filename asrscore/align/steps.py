"""Every step of a run's edit scripts, as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.align.run import AlignedRun, Mask
from asrscore.normalize.tokens import Indexes

_MATCH, _DELETION, _INSERTION = b"=DI"


@dataclass(frozen=True, eq=False)
class Steps:
    """The scripts one after the other. Those of utterance `at` are `ops[starts[at]:starts[at + 1]]`."""

    ops: NDArray[np.uint8]
    starts: Indexes

    @classmethod
    def of(cls, run: AlignedRun) -> Steps:
        scripts = [script or "=" * words for script, words in zip(run.scripts, run.words.tolist(), strict=True)]
        return cls(np.frombuffer("".join(scripts).encode(), dtype=np.uint8), np.cumsum([0, *map(len, scripts)]))

    @property
    def is_match(self) -> Mask:
        return np.asarray(self.ops == _MATCH)

    @property
    def is_gap(self) -> Mask:
        return np.asarray((self.ops == _DELETION) | (self.ops == _INSERTION))

    def of_utterance(self, at: int) -> slice:
        return slice(self.starts[at], self.starts[at + 1])

    def script(self, at: int) -> str:
        return self.ops[self.of_utterance(at)].tobytes().decode()

    def from_refs(self, by_token: NDArray[Any]) -> NDArray[Any]:
        """A value for each reference token as one for each step, with 0 for an insertion."""
        return self._spread(by_token, _INSERTION)

    def from_hyps(self, by_token: NDArray[Any]) -> NDArray[Any]:
        """A value for each output token as one for each step, with 0 for a deletion."""
        return self._spread(by_token, _DELETION)

    def _spread(self, by_token: NDArray[Any], gap: int) -> NDArray[Any]:
        by_step = np.zeros(len(self.ops), dtype=by_token.dtype)
        by_step[self.ops != gap] = by_token
        return by_step

    def count(self, flags: Mask) -> Indexes:
        """How many of each utterance's steps are flagged."""
        return np.diff(np.searchsorted(np.flatnonzero(flags), self.starts))

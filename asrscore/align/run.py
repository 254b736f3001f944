"""A whole run against its references, in columns."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from asrscore.align.alignment import Alignment
from asrscore.align.compounds import respell_compounds
from asrscore.align.levenshtein import edit_script
from asrscore.normalize.tokens import Indexes, Tokens

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class AlignedRun:
    """An entry per utterance, with a missing output aligned as an empty one. A script is "" where nothing is wrong.

    `refs` is the run's own only where a reference has alternatives.
    """

    refs: Tokens
    hyps: Tokens
    scripts: tuple[str, ...]
    answered: Mask
    # The reference tokens of each utterance, and its substitutions, deletions and insertions in three rows.
    words: Indexes
    edits: Indexes

    @classmethod
    def of(cls, refs: Tokens, hyps: Tokens, answered: Mask, *, merge_compounds: bool = False) -> "AlignedRun":
        scripts = [
            "" if ref == hyp else edit_script(ref.tolist(), hyp.tolist())
            for ref, hyp in zip(refs.id_rows(), hyps.id_rows(like=refs), strict=True)
        ]
        if merge_compounds:
            respelled = _respelled(refs, hyps, scripts)
            hyps = hyps.replacing(respelled, hyps.vocabulary)
            for at, hyp in respelled.items():
                scripts[at] = "" if hyp == refs[at] else edit_script(refs[at], hyp)
        edits = np.array([np.fromiter(map(str.count, scripts, repeat(op)), dtype=np.intp) for op in "SDI"])
        return cls(refs, hyps, tuple(scripts), answered, refs.lengths, edits)

    @property
    def empty(self) -> Mask:
        """The answers with no token left after normalization."""
        return np.asarray(self.answered & (self.hyps.lengths == 0))

    def alignment(self, at: int) -> Alignment:
        """Alike words are paired only now, since the counts do not need it."""
        ref = self.refs[at]
        if not self.scripts[at]:
            return Alignment(ref, list(ref), "=" * len(ref))
        return Alignment.of(ref, self.hyps[at], self.scripts[at])


def _respelled(refs: Tokens, hyps: Tokens, scripts: list[str]) -> dict[int, list[str]]:
    """The outputs that have a compound spaced unlike the reference's."""
    respelled = {}
    for at, script in enumerate(scripts):
        if "D" in script or "I" in script or "SS" in script:
            hyp = hyps[at]
            if (spaced := respell_compounds(refs[at], hyp, script)) != hyp:
                respelled[at] = spaced
    return respelled

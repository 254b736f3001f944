"""A whole run against its references, in columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from asrscore.align.alignment import Alignment, Forgiven
from asrscore.align.batch import edit_scripts
from asrscore.align.levenshtein import edit_script, error_count
from asrscore.normalize.tokens import Indexes, Tokens

Mask = NDArray[np.bool_]


def edit_counts(scripts: Sequence[str]) -> Indexes:
    """Each script's substitutions, deletions and insertions, in three rows."""
    steps = np.frombuffer("".join(scripts).encode(), dtype=np.uint8)
    ends = np.cumsum(np.fromiter(map(len, scripts), dtype=np.intp))
    return np.array([np.diff(np.searchsorted(np.flatnonzero(steps == op), ends), prepend=0) for op in b"SDI"])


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
    forgiven: Mapping[int, tuple[Forgiven, ...]] = field(default_factory=dict)
    # How many tokens a runaway output has beyond the limit. They are not aligned, and count as insertions.
    overflow: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, refs: Tokens, hyps: Tokens, answered: Mask) -> AlignedRun:
        scripts = edit_scripts(refs, hyps)
        return cls(refs, hyps, tuple(scripts), answered, refs.lengths, edit_counts(scripts))

    def with_overflow(self, overflow: Mapping[int, int]) -> AlignedRun:
        edits = self.edits.copy()
        edits[2, list(overflow)] += np.array(list(overflow.values()), dtype=np.intp)
        return replace(self, edits=edits, overflow=overflow)

    def with_utterances(self, positions: Sequence[int], part: AlignedRun, refs: Tokens) -> AlignedRun:
        """A copy in which the utterances at these positions are those of `part`.

        `refs` are the references of the whole run, with the new ones in place already.
        """
        scripts, edits, replaced = list(self.scripts), self.edits.copy(), set(positions)
        for at, script in zip(positions, part.scripts, strict=True):
            scripts[at] = script
        edits[:, positions] = part.edits
        forgiven = {at: own for at, own in self.forgiven.items() if at not in replaced}
        forgiven |= {positions[row]: own for row, own in part.forgiven.items()}
        # Forgiving writes the reference's tokens into the output.
        hyps = self.hyps.with_rows(positions, part.hyps)
        return replace(
            self, refs=refs, hyps=hyps, scripts=tuple(scripts), words=refs.lengths, edits=edits, forgiven=forgiven
        )

    def in_characters(self, refs: Tokens, split: Callable[[str], Sequence[str]]) -> AlignedRun:
        """Aligned again, with each word split. `refs` are its references, split already."""

        @cache
        def as_characters(said: tuple[str, ...], written: tuple[str, ...]) -> tuple[int, tuple[str, ...], int]:
            """How many the reference has, the output's own, and the errors between them."""
            ref, hyp = (tuple(chain.from_iterable(map(split, words))) for words in (said, written))
            return len(ref), hyp, error_count(edit_script(ref, hyp))

        def in_place(at: int) -> Iterator[Forgiven]:
            words = self.refs[at]
            starts = [0, *accumulate(map(len, map(split, words)))]
            for ref, written, reason, _ in self.forgiven[at]:
                length, own, errors = as_characters(tuple(words[ref.start : ref.stop]), written)
                # Spacing makes no difference to characters.
                if errors:
                    yield Forgiven(range(starts[ref.start], starts[ref.start] + length), own, reason, errors)

        run = AlignedRun.of(refs, self.hyps.rewriting(split, self.hyps.vocabulary), self.answered)
        return replace(run, forgiven={at: own for at in self.forgiven if (own := tuple(in_place(at)))})

    @property
    def empty(self) -> Mask:
        """The answers with no token left after normalization."""
        return np.asarray(self.answered & (self.hyps.lengths == 0))

    @cached_property
    def forgiven_errors(self) -> Indexes:
        """How many errors each utterance's forgiven stretches would have counted as."""
        counts = np.zeros_like(self.words)
        counts[list(self.forgiven)] = [sum(each.errors for each in own) for own in self.forgiven.values()]
        return counts

    def alignment(self, at: int) -> Alignment:
        """The alignment of the utterance at this position. Alike words are paired only now, as no count needs it."""
        ref, script = self.refs[at], self.scripts[at]
        paired = Alignment.of(ref, self.hyps[at], script) if script else Alignment(ref, list(ref), "=" * len(ref))
        return replace(paired, forgiven=self.forgiven[at]) if at in self.forgiven else paired

"""An aligned pair, as diffs and analyses read it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.align.levenshtein import edit_script, error_count
from asrscore.aloud import Reason

_ERROR_RUN = re.compile(r"[^=]+")
# Beyond this many candidate pairs a run is noise, and its words keep the aligner's pairing.
_MAX_PAIRINGS = 2_000


class Step(NamedTuple):
    """One letter of an edit script. A side that lacks a token has "", and the position of its next one."""

    op: str
    ref: str
    hyp: str
    ref_at: int
    hyp_at: int


class Span(NamedTuple):
    """A stretch of an edit script, with the reference and hypothesis tokens it covers."""

    steps: slice
    ref: slice
    hyp: slice


class Forgiven(NamedTuple):
    """An output's own tokens for a stretch of the reference that is the same speech. A caption has no stretch."""

    ref: range
    written: tuple[str, ...]
    reason: Reason
    # How many errors it would have counted as.
    errors: int

    def moved(self, by: int) -> Forgiven:
        return Forgiven(range(self.ref.start + by, self.ref.stop + by), self.written, self.reason, self.errors)


def spans(script: str, pattern: re.Pattern[str] = _ERROR_RUN) -> Iterator[Span]:
    """Each match of `pattern`, which must cover every error: by default, each run of errors."""
    done = ref_end = hyp_end = 0
    for found in pattern.finditer(script):
        start, stop = found.span()
        ops = found.group()
        ref_start, hyp_start = ref_end + start - done, hyp_end + start - done
        ref_end, hyp_end, done = ref_start + len(ops) - ops.count("I"), hyp_start + len(ops) - ops.count("D"), stop
        yield Span(slice(start, stop), slice(ref_start, ref_end), slice(hyp_start, hyp_end))


@dataclass(frozen=True)
class Alignment:
    """A reference and an output, token against token: the one source of counts, highlights and positions.

    `asrscore.diff` and `Scores.alignment` return one, and a notebook shows it as a diff.

    Attributes:
        ref: The reference's tokens.
        hyp: The output's tokens.
        script: A letter for each step: `=` match, `S` substitution, `D` deletion, `I` insertion.
        forgiven: The stretches that were only written another way. `hyp` has the reference's tokens there.

    >>> alignment = Alignment.of(["take", "two", "tablets"], ["take", "tablet"])
    >>> alignment.script, alignment.counts, alignment.hyp_steps
    ('=DS', (1, 1, 0), [0, 2])
    """

    ref: Sequence[str]
    hyp: Sequence[str]
    script: str
    forgiven: Sequence[Forgiven] = ()

    @classmethod
    def of(cls, ref: Sequence[str], hyp: Sequence[str], script: str | None = None) -> Alignment:
        """Align two lists of tokens as they are, with no normalizing. `script` is theirs, if it is known already.

        Within a run of errors, each word faces the one that is spelled most like it. That changes no count.
        """
        script = script or edit_script(ref, hyp)
        if "S" not in script or len(script) == len(ref) == len(hyp):
            return cls(ref, hyp, script)
        ops = list(script)
        for run in spans(script):
            ops[run.steps] = _pair_alike(ref[run.ref], hyp[run.hyp]) or ops[run.steps]
        return cls(ref, hyp, "".join(ops))

    @property
    def counts(self) -> tuple[int, int, int]:
        """The numbers of substitutions, deletions and insertions."""
        return self.script.count("S"), self.script.count("D"), self.script.count("I")

    @property
    def errors(self) -> int:
        """The sum of `counts`, which is the edit distance."""
        return error_count(self.script)

    @property
    def ref_steps(self) -> list[int]:
        """The step of each reference token."""
        return [step for step, op in enumerate(self.script) if op != "I"]

    @property
    def hyp_steps(self) -> list[int]:
        """The step of each output token."""
        return [step for step, op in enumerate(self.script) if op != "D"]

    @property
    def steps(self) -> list[Step]:
        """A `Step` for each letter of the script.

        >>> Alignment.of(["take", "two"], ["take"]).steps[1]
        Step(op='D', ref='two', hyp='', ref_at=1, hyp_at=1)
        """
        return self.steps_in(self.span(0, len(self.script)))

    @property
    def numbered_errors(self) -> list[tuple[int, Step]]:
        """The steps that are errors, as pairs of a position in the script and the `Step`."""
        return [each for run in spans(self.script) for each in enumerate(self.steps_in(run), run.steps.start)]

    def is_error(self) -> NDArray[np.bool_]:
        """For each step, whether it is an error."""
        return ~self.has_op("=")

    def ref_positions(self) -> NDArray[np.intp]:
        """For each step, the position of its reference token or, for an insertion, of the next one."""
        has_ref = ~self.has_op("I")
        return np.cumsum(has_ref, dtype=np.intp) - has_ref

    def has_op(self, op: str) -> NDArray[np.bool_]:
        """For each step, whether its letter is `op`."""
        return np.asarray(np.frombuffer(self.script.encode(), dtype=np.uint8) == ord(op))

    def span(self, start: int, stop: int) -> Span:
        """The steps from `start` up to `stop`, with the tokens of both sides that they cover."""
        count = self.script.count
        ref, hyp = (slice(start - count(gap, 0, start), stop - count(gap, 0, stop)) for gap in "ID")
        return Span(slice(start, stop), ref, hyp)

    def steps_in(self, span: Span) -> list[Step]:
        """The `Step`s of a part of the script, without building the others.

        >>> alignment = Alignment.of(["take", "two", "tablets"], ["take", "ten", "tablets"])
        >>> [(step.ref, step.hyp) for step in alignment.steps_in(alignment.span(1, 2))]
        [('two', 'ten')]
        """
        steps, ref_at, hyp_at = [], span.ref.start, span.hyp.start
        for op in self.script[span.steps]:
            ref, hyp = "" if op == "I" else self.ref[ref_at], "" if op == "D" else self.hyp[hyp_at]
            steps.append(Step(op, ref, hyp, ref_at, hyp_at))
            ref_at += op != "I"
            hyp_at += op != "D"
        return steps


def _bigrams(word: str) -> set[tuple[str, str]]:
    return set(zip(" " + word, word + " ", strict=True))


def _pair_alike(ref: Sequence[str], hyp: Sequence[str]) -> str | None:
    """The script of one run in which the shorter side's words face the words spelled most like them.

    Likeness is the Jaccard index of two words' bigrams, plus half that of their letters. None leaves the run as it is.
    """
    short, long, gap = (hyp, ref, "D") if len(ref) > len(hyp) else (ref, hyp, "I")
    spare = len(long) - len(short)
    if not short or not spare or len(short) * (spare + 1) > _MAX_PAIRINGS:
        return None
    candidates = [(_bigrams(word), set(word)) for word in long]
    # best[k]: the likest pairing of the words so far that skips k words of the longer side
    best = [(0.0, gap * skipped) for skipped in range(spare + 1)]
    for index, word in enumerate(short):
        pairs, letters = _bigrams(word), set(word)
        for skipped, (likeness, ops) in enumerate(best):
            other_pairs, other_letters = candidates[index + skipped]
            likeness += len(pairs & other_pairs) / len(pairs | other_pairs)
            likeness += len(letters & other_letters) / len(letters | other_letters) / 2
            if skipped and best[skipped - 1][0] > likeness:
                best[skipped] = (best[skipped - 1][0], best[skipped - 1][1] + gap)
            else:
                best[skipped] = (likeness, ops + "S")
    return best[-1][1]

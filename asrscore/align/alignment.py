"""An aligned pair, as diffs and analyses read it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from asrscore.align.levenshtein import Tokens, edit_script, error_count

_ERROR_RUN = re.compile(r"[^=]+")
# Beyond this many candidate pairs a run is noise, and its words keep the aligner's pairing.
_MAX_PAIRINGS = 2_000


class Step(NamedTuple):
    op: str
    ref: str
    hyp: str


class Span(NamedTuple):
    """A stretch of an edit script, with the reference and hypothesis tokens it covers."""

    steps: slice
    ref: slice
    hyp: slice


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
    """The one source of both counts and highlights."""

    ref: Tokens
    hyp: Tokens
    script: str

    @classmethod
    def of(cls, ref: Tokens, hyp: Tokens, script: str | None = None) -> "Alignment":
        """Align two token lists, or take their known script, and pair alike words within each run of errors."""
        script = script or edit_script(ref, hyp)
        if "S" not in script or len(script) == len(ref) == len(hyp):
            return cls(ref, hyp, script)
        ops = list(script)
        for run in spans(script):
            ops[run.steps] = _pair_alike(ref[run.ref], hyp[run.hyp]) or ops[run.steps]
        return cls(ref, hyp, "".join(ops))

    @property
    def counts(self) -> tuple[int, int, int]:
        """Substitutions, deletions and insertions."""
        return self.script.count("S"), self.script.count("D"), self.script.count("I")

    @property
    def errors(self) -> int:
        return error_count(self.script)

    @cached_property
    def steps(self) -> list[Step]:
        refs, hyps = iter(self.ref), iter(self.hyp)
        return [Step(op, "" if op == "I" else next(refs), "" if op == "D" else next(hyps)) for op in self.script]

    def _repr_html_(self) -> str:
        from asrscore.present.diff import standalone

        return standalone(self)


def _letter_pairs(word: str) -> set[tuple[str, str]]:
    return set(zip(" " + word, word + " ", strict=True))


def _pair_alike(ref: Tokens, hyp: Tokens) -> str | None:
    """The script of one run in which the shorter side's words face the words spelled most like them."""
    short, long, gap = (hyp, ref, "D") if len(ref) > len(hyp) else (ref, hyp, "I")
    spare = len(long) - len(short)
    if not short or not spare or len(short) * (spare + 1) > _MAX_PAIRINGS:
        return None
    candidates = [(_letter_pairs(word), set(word)) for word in long]
    # best[k]: the likest pairing of the words so far that skips k words of the longer side
    best = [(0.0, gap * skipped) for skipped in range(spare + 1)]
    for index, word in enumerate(short):
        pairs, letters = _letter_pairs(word), set(word)
        for skipped, (likeness, ops) in enumerate(best):
            other_pairs, other_letters = candidates[index + skipped]
            likeness += len(pairs & other_pairs) / len(pairs | other_pairs)
            likeness += len(letters & other_letters) / len(letters | other_letters) / 2
            if skipped and best[skipped - 1][0] > likeness:
                best[skipped] = (best[skipped - 1][0], best[skipped - 1][1] + gap)
            else:
                best[skipped] = (likeness, ops + "S")
    return best[-1][1]

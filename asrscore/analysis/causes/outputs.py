"""The rules that need a whole output: loops, and long stretches that are lost or invented."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from asrscore.align import Alignment, Span, spans
from asrscore.analysis.english_words import is_number

_LONG_RUN_WORDS = 4
_MAX_LOOP_PERIOD = 60
# A lost or invented stretch can match a common word or two by chance.
_STRETCH = re.compile(r"[^=]+(?:(?:(?<=DD|II)={1,2}(?=[DI])|(?<=[DI])={1,2}(?=DD|II))[^=]+)*")


@dataclass(frozen=True)
class Output:
    """One arm's answer to one utterance. A word is about `tokens_per_word` tokens long."""

    alignment: Alignment
    answered: bool
    tokens_per_word: int

    @property
    def long_run(self) -> int:
        return _LONG_RUN_WORDS * self.tokens_per_word


def _all_steps(output: Output) -> Iterable[int]:
    return range(len(output.alignment.script))


def missing(output: Output) -> Iterable[int]:
    return () if output.answered else _all_steps(output)


def empty(output: Output) -> Iterable[int]:
    return () if output.alignment.hyp else _all_steps(output)


def _repeats(tokens: Sequence[str], shortest: int) -> np.ndarray:
    """Which tokens lie in a phrase said over again: a long one twice, or a short one three times and more."""
    numbers: dict[str, int] = {}
    ids = np.array([numbers.setdefault(token, len(numbers)) for token in tokens])
    looped = np.zeros(len(ids), dtype=bool)
    for period in range(1, min(_MAX_LOOP_PERIOD * shortest // _LONG_RUN_WORDS, len(ids) // 2) + 1):
        needed = period if period >= shortest else max(2 * period, shortest - 1)
        again = (ids[period:] == ids[:-period]).tobytes()
        if b"\1" * needed in again:
            for found in re.finditer(b"\1{%d,}" % needed, again):
                looped[found.start() : found.end() + period] = True
    return looped


def loop(output: Output) -> Iterable[int]:
    script, hyp = output.alignment.script, output.alignment.hyp
    if "I" * (output.long_run - 1) not in script.replace("S", ""):
        return ()
    looped = _repeats(hyp, output.long_run)
    steps = np.array(output.alignment.hyp_steps)
    claimed: list[int] = []
    for found in re.finditer(b"\1+", looped.tobytes()):
        own = steps[found.start() : found.end()].tolist()
        if script.count("I", own[0], own[-1] + 1) >= output.long_run - 1:
            claimed += own
    return claimed


def _stretches(output: Output, op: str, least: int) -> list[Span]:
    """The stretches of errors that are mostly `op`, unless they only spell a number or a word another way."""
    alignment = output.alignment
    if alignment.script.count(op) < least:
        return []
    found = []
    for span in spans(alignment.script, _STRETCH):
        ops, ref, hyp = alignment.script[span.steps], alignment.ref[span.ref], alignment.hyp[span.hyp]
        if ops.count(op) >= max(least, len(ops) * 2 / 3):
            are_numbers = ref and hyp and all(map(is_number, [*ref, *hyp]))
            if not are_numbers and "".join(ref) != "".join(hyp):
                found.append(span)
    return found


def _steps(stretches: Iterable[Span]) -> list[int]:
    return [step for span in stretches for step in range(span.steps.start, span.steps.stop)]


def hallucination(output: Output) -> Iterable[int]:
    return _steps(_stretches(output, "I", output.long_run if output.alignment.ref else 1))


def truncation(output: Output) -> Iterable[int]:
    last = len(output.alignment.script)
    return _steps(
        span
        for span in _stretches(output, "D", output.long_run - 1)
        if span.steps.start == 0 or span.steps.stop == last
    )


def dropped_span(output: Output) -> Iterable[int]:
    return _steps(_stretches(output, "D", output.long_run))

"""One cause for every error: the first rule in `CAUSES` that claims it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from asrscore.align import Alignment, Span, edit_script, error_count, spans
from asrscore.align.alike import Leniency, matches
from asrscore.analysis.english_words import FUNCTION_WORDS, NUMBER_WORDS, same_stem
from asrscore.normalize.units import is_unspaced

_LONG_RUN_WORDS = 4
_MAX_LOOP_PERIOD = 60
_MAX_COMPOUND_RUN = 40
# A lost or invented stretch can match a common word or two by chance.
_STRETCH = re.compile(r"[^=]+(?:(?:(?<=DD|II)={1,2}(?=[DI])|(?<=[DI])={1,2}(?=DD|II))[^=]+)*")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Output:
    """One arm's answer to one utterance. A word is about `tokens_per_word` tokens long."""

    alignment: Alignment
    answered: bool
    tokens_per_word: int

    @property
    def long_run(self) -> int:
        return _LONG_RUN_WORDS * self.tokens_per_word


class ErrorRun(NamedTuple):
    """Consecutive errors. `on_term` says which of them fall on a key term."""

    ops: str
    ref: tuple[str, ...]
    hyp: tuple[str, ...]
    on_term: tuple[bool, ...]
    english: bool
    words: bool
    # Its tokens that the language's own rules take for numbers.
    numbers: frozenset[str] = frozenset()

    def pairs(self) -> list[tuple[str, str]]:
        return [(step.ref, step.hyp) for step in Alignment(self.ref, self.hyp, self.ops).steps]


class Cause(NamedTuple):
    """A rule claims steps of a whole output, or else of a run; it may name steps that are no errors."""

    meaning: str
    in_output: Callable[[Output], Iterable[int]] | None = None
    in_run: Callable[[ErrorRun], Iterable[int]] | None = None


def _all_steps_if(test: Callable[[Output], object]) -> Callable[[Output], Iterable[int]]:
    return lambda output: range(len(output.alignment.script) if test(output) else 0)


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


def _loop(output: Output) -> Iterable[int]:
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
            is_number = ref and hyp and all(map(_is_number, [*ref, *hyp]))
            if not is_number and "".join(ref) != "".join(hyp):
                found.append(span)
    return found


def _steps(stretches: Iterable[Span]) -> list[int]:
    return [step for span in stretches for step in range(span.steps.start, span.steps.stop)]


def _hallucination(output: Output) -> Iterable[int]:
    return _steps(_stretches(output, "I", output.long_run if output.alignment.ref else 1))


def _truncation(output: Output) -> Iterable[int]:
    last = len(output.alignment.script)
    return _steps(
        span
        for span in _stretches(output, "D", output.long_run - 1)
        if span.steps.start == 0 or span.steps.stop == last
    )


def _dropped_span(output: Output) -> Iterable[int]:
    return _steps(_stretches(output, "D", output.long_run))


def _is_number(token: str) -> bool:
    return token in NUMBER_WORDS or _DIGIT.search(token) is not None


def _number(run: ErrorRun) -> Iterable[int]:
    def counts(token: str) -> bool:
        # On its own, "one" is seldom a number.
        is_english_number = run.english and token != "one" and token in NUMBER_WORDS
        return bool(_DIGIT.search(token)) or is_english_number or token in run.numbers

    if not any(map(counts, run.ref + run.hyp)):
        return ()
    return [
        step
        for step, pair in enumerate(run.pairs())
        if any(map(_is_number, pair)) or not run.numbers.isdisjoint(pair) or (not all(pair) and len(run.ops) <= 3)
    ]


def _compound(run: ErrorRun) -> Iterable[int]:
    if not run.words or not 1 < len(run.ops) <= _MAX_COMPOUND_RUN:
        return ()
    if "".join(run.ref) == "".join(run.hyp):
        return range(len(run.ops))
    alignment = Alignment(run.ref, run.hyp, run.ops)
    ref_steps, hyp_steps = alignment.ref_steps, alignment.hyp_steps
    found = matches(run.ref, run.hyp, range(len(run.ref)), range(len(run.hyp)), Leniency(None, merges_compounds=True))
    return [ref_steps[at] for each in found for at in each.ref] + [hyp_steps[at] for each in found for at in each.hyp]


def _key_term(run: ErrorRun) -> Iterable[int]:
    # The extra words of "met from in" belong to the term that they replace.
    return [step for step, op in enumerate(run.ops) if run.on_term[step] or op == "I"] if any(run.on_term) else ()


def _pairs_if(test: Callable[[str, str], bool], *, english_only: bool) -> Callable[[ErrorRun], Iterable[int]]:
    def claim(run: ErrorRun) -> Iterable[int]:
        fits = run.words and (run.english or not english_only)
        return [step for step, (ref, hyp) in enumerate(run.pairs()) if test(ref, hyp)] if fits else ()

    return claim


def _spelled_alike(ref: str, hyp: str) -> bool:
    longer = max(len(ref), len(hyp))
    if not (ref and hyp) or longer > 100 or is_unspaced(ref) or {ref, hyp} <= FUNCTION_WORDS:
        return False
    return error_count(edit_script(ref, hyp)) <= longer * 2 / 5


def _near_spelling(run: ErrorRun) -> Iterable[int]:
    # A word heard as two, or two as one, is compared without the space.
    if run.words and len(run.ops) <= 3 and 1 in (len(run.ref), len(run.hyp)) and len(run.ops) > 1:
        whole = error_count(edit_script("".join(run.ref), "".join(run.hyp)))
        parts = sum(error_count(edit_script(ref, hyp)) for ref, hyp in run.pairs() if ref and hyp)
        if whole <= parts and _spelled_alike("".join(run.ref), "".join(run.hyp)):
            return range(len(run.ops))
    return _pairs_if(_spelled_alike, english_only=False)(run)


def _function_word(run: ErrorRun) -> Iterable[int]:
    pairs = run.pairs() if run.words and run.english else []
    # A small word lost or added beside a misheard one is part of that mistake: "utter", "out of her".
    misheard = any(all(pair) and not FUNCTION_WORDS.issuperset(pair) for pair in pairs)
    return [
        step
        for step, pair in enumerate(pairs)
        if FUNCTION_WORDS.issuperset(filter(None, pair)) and (all(pair) or not misheard)
    ]


CAUSES = {
    "missing": Cause(
        "The request failed, or the arm has no row for the utterance.",
        _all_steps_if(lambda output: not output.answered),
    ),
    "empty": Cause("The arm answered with no words.", _all_steps_if(lambda output: not output.alignment.hyp)),
    "loop": Cause("A word or phrase is repeated over and over.", _loop),
    "hallucination": Cause("Words on silence, or four or more inserted in a row.", _hallucination),
    "truncation": Cause("Three or more words are lost at the start or the end.", _truncation),
    "dropped-span": Cause("Four or more words in a row are lost in the middle.", _dropped_span),
    "number": Cause("A number is wrong, lost or added.", in_run=_number),
    "compound": Cause("The same letters are spaced another way: note book, notebook.", in_run=_compound),
    "key-term": Cause("A key term is wrong, lost or added.", in_run=_key_term),
    "morphology": Cause(
        "Another form of the same word: walk, walked. English only.", in_run=_pairs_if(same_stem, english_only=True)
    ),
    "near-spelling": Cause("At most two letters in five differ: Catherine, Katharine.", in_run=_near_spelling),
    "function-word": Cause(
        "A small word such as the, of or is is swapped, lost or added. English only.",
        in_run=_function_word,
    ),
    "other": Cause("Any other wrong, lost or added word.", in_run=lambda run: range(len(run.ops))),
}


def output_causes(output: Output) -> dict[int, str]:
    """By step, for the errors that only the whole output explains."""
    claimed: dict[int, str] = {}
    for name, cause in CAUSES.items():
        if cause.in_output:
            claimed = dict.fromkeys(cause.in_output(output), name) | claimed
    return claimed


def run_causes(run: ErrorRun) -> list[str]:
    claimed: dict[int, str] = {}
    for name, cause in CAUSES.items():
        if cause.in_run and len(claimed) < len(run.ops):
            claimed = dict.fromkeys(cause.in_run(run), name) | claimed
    return [claimed[step] for step in range(len(run.ops))]

"""The rules that look at one run of consecutive errors."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from asrscore.align import Alignment, edit_script, error_count
from asrscore.align.alike import Leniency, matches
from asrscore.analysis.causes.sounds import sound_alike
from asrscore.analysis.english_words import FUNCTION_WORDS, NUMBER_WORDS, is_number, same_stem
from asrscore.metrics.negation import is_negation
from asrscore.normalize.units import is_unspaced

_MAX_COMPOUND_RUN = 40
# One word is seldom heard as more than this many.
_MAX_PIECES = 3
_DIGIT = re.compile(r"\d")


class ErrorRun(NamedTuple):
    """Consecutive errors, with all that the rules need from around them, so that equal runs have equal causes."""

    ops: str
    ref: tuple[str, ...]
    hyp: tuple[str, ...]
    # Each step's two tokens, with "" for the one that it lacks.
    pairs: tuple[tuple[str, str], ...]
    language: str
    # Whether the tokens are words, and not characters.
    words: bool
    # Its tokens that the language's own rules take for numbers.
    numbers: frozenset[str]
    # The steps that fall on a key term, on a name, and on a disfluency.
    on_term: tuple[int, ...]
    on_name: tuple[int, ...]
    disfluent: tuple[int, ...]

    @property
    def english(self) -> bool:
        return self.words and self.language == "en"

    @property
    def is_split(self) -> bool:
        """Whether one word faces a few."""
        return self.words and 1 < len(self.ops) <= _MAX_PIECES and min(len(self.ref), len(self.hyp)) == 1


def number(run: ErrorRun) -> Sequence[int]:
    def counts(token: str) -> bool:
        # On its own, "one" is seldom a number.
        is_english_number = run.language == "en" and token != "one" and token in NUMBER_WORDS
        return bool(_DIGIT.search(token)) or is_english_number or token in run.numbers

    def is_part(step: int, pair: tuple[str, str]) -> bool:
        """The "and" of "a hundred and five" is, and the "not" of "not five" is not."""
        is_short_gap = not all(pair) and len(run.ops) <= _MAX_PIECES
        return is_short_gap and step not in run.disfluent and not is_negation("".join(pair), run.language)

    if not any(map(counts, run.ref + run.hyp)):
        return ()
    return [
        step
        for step, pair in enumerate(run.pairs)
        if any(map(is_number, pair)) or not run.numbers.isdisjoint(pair) or is_part(step, pair)
    ]


def compound(run: ErrorRun) -> Sequence[int]:
    if not run.words or not 1 < len(run.ops) <= _MAX_COMPOUND_RUN:
        return ()
    if "".join(run.ref) == "".join(run.hyp):
        return range(len(run.ops))
    alignment = Alignment(run.ref, run.hyp, run.ops)
    ref_steps, hyp_steps = alignment.ref_steps, alignment.hyp_steps
    found = matches(run.ref, run.hyp, range(len(run.ref)), range(len(run.hyp)), Leniency(None, merges_compounds=True))
    return [ref_steps[at] for each in found for at in each.ref] + [hyp_steps[at] for each in found for at in each.hyp]


def key_term(run: ErrorRun) -> Sequence[int]:
    # The extra words of "met from in" belong to the term that they replace.
    return [step for step, op in enumerate(run.ops) if step in run.on_term or op == "I"] if run.on_term else ()


def disfluency(run: ErrorRun) -> Sequence[int]:
    return run.disfluent


def negation(run: ErrorRun) -> Sequence[int]:
    if not run.words:
        return ()
    said = [step for step, (ref, _) in enumerate(run.pairs) if is_negation(ref, run.language)]
    heard = [step for step, (_, hyp) in enumerate(run.pairs) if is_negation(hyp, run.language)]
    # "Don't" for "do not" negates as much as before.
    return said + heard if len(said) != len(heard) else ()


def _cost_of_joining(run: ErrorRun) -> int:
    """How many more letters differ with each side written as one word than in the substituted words alone."""
    whole = error_count(edit_script("".join(run.ref), "".join(run.hyp)))
    return whole - sum(error_count(edit_script(ref, hyp)) for ref, hyp in run.pairs if ref and hyp)


def name(run: ErrorRun) -> Sequence[int]:
    # The pieces of "pre a" belong to the name that they replace, unlike a word that adds nothing to the likeness.
    if run.on_name and run.is_split:
        spare = sum(len(ref + hyp) for ref, hyp in run.pairs if not (ref and hyp))
        if _cost_of_joining(run) < spare:
            return range(len(run.ops))
    return run.on_name


def _pairs_if(test: Callable[[str, str], bool], run: ErrorRun) -> list[int]:
    return [step for step, (ref, hyp) in enumerate(run.pairs) if ref and hyp and test(ref, hyp)]


def morphology(run: ErrorRun) -> Sequence[int]:
    return _pairs_if(same_stem, run) if run.english else ()


def spelled_alike(ref: str, hyp: str) -> bool:
    longer = max(len(ref), len(hyp))
    if longer > 100 or is_unspaced(ref) or {ref, hyp} <= FUNCTION_WORDS:
        return False
    allowed = longer * 2 / 5
    # Each letter that the other word lacks is an edit, which rules most pairs out without aligning them.
    if max(abs(len(ref) - len(hyp)), len(set(ref) - set(hyp)), len(set(hyp) - set(ref))) > allowed:
        return False
    return error_count(edit_script(ref, hyp)) <= allowed


def near_spelling(run: ErrorRun) -> Sequence[int]:
    # A word heard as two, or two as one, is compared without the space.
    if run.is_split and spelled_alike("".join(run.ref), "".join(run.hyp)) and _cost_of_joining(run) <= 0:
        return range(len(run.ops))
    return _pairs_if(spelled_alike, run) if run.words else ()


def same_sound(run: ErrorRun) -> Sequence[int]:
    if not run.english or FUNCTION_WORDS.issuperset(run.ref + run.hyp):
        return ()
    alike = _pairs_if(lambda ref, hyp: not {ref, hyp} <= FUNCTION_WORDS and sound_alike(ref, hyp), run)
    # Where a pair sounds alike without them, the other words are errors of their own.
    if not alike and run.is_split and sound_alike("".join(run.ref), "".join(run.hyp)):
        return range(len(run.ops))
    return alike


def function_word(run: ErrorRun) -> Sequence[int]:
    pairs = run.pairs if run.english else ()
    # A small word lost or added beside a misheard one is part of that mistake: "utter", "out of her".
    misheard = any(all(pair) and not FUNCTION_WORDS.issuperset(pair) for pair in pairs)
    return [
        step
        for step, pair in enumerate(pairs)
        if FUNCTION_WORDS.issuperset(filter(None, pair)) and (all(pair) or not misheard)
    ]

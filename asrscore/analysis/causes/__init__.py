"""One cause for every error: the first rule in `CAUSES` that claims it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from asrscore.analysis.causes.outputs import Output, dropped_span, empty, hallucination, loop, missing, truncation
from asrscore.analysis.causes.runs import (
    ErrorRun,
    compound,
    disfluency,
    function_word,
    key_term,
    morphology,
    name,
    near_spelling,
    negation,
    number,
    same_sound,
)

__all__ = ["CAUSES", "Cause", "ErrorRun", "Output", "output_causes", "run_causes"]


class Cause(NamedTuple):
    """A rule claims steps of a whole output, or else of a run; it may name steps that are no errors."""

    meaning: str
    in_output: Callable[[Output], Iterable[int]] | None = None
    in_run: Callable[[ErrorRun], Sequence[int]] | None = None


CAUSES = {
    "missing": Cause("The request failed, or the arm has no row for the utterance.", missing),
    "empty": Cause("The arm answered with no words.", empty),
    "loop": Cause("A word or phrase is repeated over and over.", loop),
    "hallucination": Cause("Words on silence, or four or more inserted in a row.", hallucination),
    "truncation": Cause("Three or more words are lost at the start or the end.", truncation),
    "dropped-span": Cause("Four or more words in a row are lost in the middle.", dropped_span),
    "number": Cause("A number is wrong, lost or added.", in_run=number),
    "compound": Cause("The same letters are spaced another way: note book, notebook.", in_run=compound),
    "key-term": Cause("A key term is wrong, lost or added.", in_run=key_term),
    "disfluency": Cause(
        "A repeat, a false start, a filler such as you know, or a backchannel such as okay.", in_run=disfluency
    ),
    "negation": Cause("A negation such as no, not or never is lost or added.", in_run=negation),
    "name": Cause("A name is wrong, lost or added: a word capitalized inside a sentence, or tagged.", in_run=name),
    "morphology": Cause("Another form of the same word: walk, walked. English only.", in_run=morphology),
    "near-spelling": Cause("At most two letters in five differ: affect, effect.", in_run=near_spelling),
    "sound-alike": Cause("Spelled differently, with a like sound: write, right. English only.", in_run=same_sound),
    "function-word": Cause(
        "A small word such as the, of or is is swapped, lost or added. English only.", in_run=function_word
    ),
    "other": Cause("Any other wrong, lost or added word.", in_run=lambda run: range(len(run.ops))),
}


def output_causes(output: Output) -> dict[int, str]:
    """By step, for the errors that only the whole output explains."""
    claimed: dict[int, str] = {}
    for label, cause in CAUSES.items():
        if cause.in_output:
            claimed = dict.fromkeys(cause.in_output(output), label) | claimed
    return claimed


def run_causes(run: ErrorRun) -> list[str]:
    claimed: dict[int, str] = {}
    for label, cause in CAUSES.items():
        if cause.in_run and (steps := cause.in_run(run)):
            claimed = dict.fromkeys(steps, label) | claimed
            if len(claimed) == len(run.ops):
                break
    return [claimed[step] for step in range(len(run.ops))]

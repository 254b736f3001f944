"""Which errors of a run fall on speech that a clean transcript leaves out."""

import re
from collections.abc import Iterator, Sequence

from asrscore.align import Step
from asrscore.analysis.english_words import BACKCHANNELS, FILLED_PAUSE, FUNCTION_WORDS, is_number
from asrscore.metrics.negation import is_negation
from asrscore.normalize.spelling import bare
from asrscore.normalize.units import is_unspaced

_LONGEST_REPEAT = 4
_GAP_OR_SWAP = re.compile("D+|I+|S")
# These say a word twice as a matter of grammar: "anak anak" is "children".
_REDUPLICATING = frozenset("bn gu hi id ja km lo mr ms my pa ta te th tl tr ur vi zh".split())
# Said for a backchannel, one of these is the same response.
_ASSENTS = BACKCHANNELS | {"yes", "k", "kay", "yea", "ya"}


def _after(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})$".replace("_", " "))


_COPULAS = r"am is are was were be been not \w+'(?:s|m|re|t) (?:feel|look|seem|sound)(?:s|ed|ing)? felt"
_PREDICATE = rf"{_COPULAS} doing very quite pretty (?:am|is|are|was|were)_(?:i|you|he|she|it|we|they|that|this)"
_DETERMINERS = "a an the my your his her its our their"
# Each phrase that is an aside, unless the two words before it make it part of the sentence: "do you know".
_LITERAL = {
    "you know": _after(r"do did does \w+n't not if as that would will let lets letting what how than"),
    "i mean": _after("what do did not if that"),
    "like": _after(
        rf"{_COPULAS} i you we they would do did \w+'d \w+thing things? stuff more much just bit lot exactly"
    ),
    "well": _after(
        rf"{_PREDICATE} {_DETERMINERS} as so too really how and do did done go goes going went \w+ed \w+ing"
    ),
    "right": _after(rf"{_PREDICATE} {_DETERMINERS} and or on to"),
    "sure": _after(rf"{_PREDICATE} make makes making made for so too"),
    "er": _after(_DETERMINERS),
    "mm": _after(r"\d+"),
    **dict.fromkeys(("ok", "okay", "alright"), _after(_PREDICATE)),
}
# Nor are "right now" and "like that".
_LITERAL_BEFORE = {
    "right": frozenset("now away here there side hand arm leg foot eye ear".split()),
    "like": frozenset("this that".split()),
}
_MARKERS = frozenset({"like", "well"})


def _is_response(word: str) -> bool:
    return word in BACKCHANNELS or FILLED_PAUSE.fullmatch(word) is not None


def _is_literal(phrase: str, words: Sequence[str], at: int) -> bool:
    if at + 1 < len(words) and words[at + 1] in _LITERAL_BEFORE.get(phrase, ()):
        return True
    return phrase in _LITERAL and _LITERAL[phrase].search(" ".join(words[max(at - 2, 0) : at])) is not None


def _asides(words: Sequence[str], gap: range) -> Iterator[int]:
    for at in gap:
        word = words[at]
        if (word in _MARKERS or _is_response(word)) and not _is_literal(word, words, at):
            yield at
        elif word in ("know", "mean") and at - 1 in gap:
            phrase = f"{words[at - 1]} {word}"
            if phrase in _LITERAL and not _is_literal(phrase, words, at - 1):
                yield from (at - 1, at)


def _repeats(words: Sequence[str], gap: range) -> Iterator[int]:
    """The copies of a phrase but one: where all of "no no no" is lost, a "no" is lost too."""
    if len(set(words)) == len(words):
        return
    rest = list(gap)
    for size in range(1, min(_LONGEST_REPEAT, len(gap)) + 1):
        for start in range(max(gap.start, size), gap.stop - size + 1):
            if words[start : start + size] == words[start - size : start]:
                yield from range(start, start + size)
                rest = [at for at in rest if not start <= at < start + size]
    for size in range(1, min(_LONGEST_REPEAT, len(rest)) + 1):
        if [words[at] for at in rest[-size:]] == words[gap.stop : gap.stop + size]:
            yield from rest[-size:]


def _false_start(words: Sequence[str], gap: range) -> Sequence[int]:
    """A word that is broken off, "th" before "three", or small words that begin again: "it is" before "it was"."""
    last, following = words[gap[-1]], "".join(words[gap.stop : gap.stop + 1])
    if last not in FUNCTION_WORDS:
        is_fragment = last and len(last) <= 3 and following.startswith(last) and not is_number(last)
        return [gap[-1]] if is_fragment and following != last else ()
    lost = words[gap.start : gap.stop]
    if not 1 < len(lost) <= 3 or not FUNCTION_WORDS.issuperset(lost) or any(is_negation(each, "en") for each in lost):
        return ()
    # The aligner may as well keep the first "it", and lose "is it".
    return gap if lost[0] == following or (gap.start > 0 and words[gap.start - 1] == last) else ()


def _in_gap(tokens: Sequence[str], start: int, length: int, language: str) -> set[int]:
    """Of `length` tokens that the other side lacks, the disfluent ones, counted from the first."""
    first = max(start - _LONGEST_REPEAT, 0)
    words = list(map(bare, tokens[first : start + length + _LONGEST_REPEAT]))
    gap = range(start - first, start - first + length)
    found: set[int] = set()
    if language not in _REDUPLICATING:
        found.update(at for at in _repeats(words, gap) if words[at] and not is_unspaced(words[at]))
    if language == "en":
        found.update(_asides(words, gap), _false_start(words, gap))
    return {at - gap.start for at in found}


def _is_misheard_response(step: Step, ref: Sequence[str]) -> bool:
    said, heard = bare(step.ref), bare(step.hyp)
    if said == heard:
        return False
    if said in _ASSENTS and heard in _ASSENTS:
        return True
    # "No" for "yeah" changes the answer, and "right" is as often an ordinary word misheard.
    if not _is_response(said) or said in ("right", "sure") or is_negation(heard, "en"):
        return False
    around = list(map(bare, ref[max(step.ref_at - 2, 0) : step.ref_at + 1]))
    return not _is_literal(said, around, len(around) - 1)


def disfluent_steps(
    ops: str, steps: Sequence[Step], ref: Sequence[str], hyp: Sequence[str], language: str
) -> tuple[int, ...]:
    """Which of a run's steps are repeats and, in English, false starts, fillers or backchannels.

    `ref` and `hyp` are the tokens of the whole utterance, since the words around a run decide.
    """
    found: list[int] = []
    for stretch in _GAP_OR_SWAP.finditer(ops):
        start, length = stretch.start(), len(stretch[0])
        step = steps[start]
        if step.op == "D":
            found += (start + at for at in _in_gap(ref, step.ref_at, length, language))
        elif step.op == "I":
            found += (start + at for at in _in_gap(hyp, step.hyp_at, length, language))
        elif language == "en" and _is_misheard_response(step, ref):
            found.append(start)
    return tuple(sorted(found))

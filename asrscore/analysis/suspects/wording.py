"""A change of tokens as a change to the reference's text, in the reference's own case and punctuation."""

from typing import NamedTuple

import numpy as np
import regex

from asrscore.align.origins import SENTENCE_END
from asrscore.align.written import WrittenAlignment
from asrscore.align.written_text import WrittenText
from asrscore.normalize.spelling import capitalized
from asrscore.normalize.units import is_unspaced
from asrscore.review.changes import in_case_of

_CONTEXT_WORDS = 8
_PRONOUN = regex.compile(r"I\b")


class Suggestion(NamedTuple):
    """The reference has `before`, `old` and `after`, from its character `start`. `corrected` is for all three."""

    start: int
    before: str
    old: str
    new: str
    after: str
    corrected: str

    @property
    def passage(self) -> str:
        return self.before + self.old + self.after

    @property
    def place(self) -> int:
        return self.start + len(self.before)


def _whole_words(written: WrittenAlignment, steps: range) -> tuple[range, range]:
    """The words of the reference and of the output that these steps touch, and those that are tied to them."""
    sides = ((written.ref, np.flatnonzero(~written.alignment.has_op("I"))), (written.hyp, written.token_steps))
    while True:
        words, wider = [], steps
        for text, token_steps in sides:
            first, stop = np.searchsorted(token_steps, [steps.start, steps.stop]).tolist()
            word = int(text.word_of(first))
            is_within_word = first > text.first_tokens[word]
            words.append(range(word, int(text.word_of(stop - 1)) + 1 if stop > first else word + is_within_word))
            if words[-1]:
                own = token_steps[text.first_tokens[word] : text.first_tokens[words[-1].stop]]
                wider = range(min(wider.start, own.item(0)), max(wider.stop, own.item(-1) + 1))
        if wider == steps:
            return words[0], words[1]
        steps = wider


def _core(text: WrittenText, words: range) -> slice:
    """The characters of these words, without the punctuation around them."""
    first, last = text.token_spans(words[0]), text.token_spans(words[-1])
    return slice(min(span.start for span in first), max(span.stop for span in last))


def in_style_of(reference: str, text: str) -> str:
    """The text in capitals or in lower case, if the whole reference is."""
    if reference.isupper():
        return text.upper()
    return text.lower() if reference.islower() else text


def unlike_in_style(reference: str, output: str, *, in_unspaced_script: bool) -> tuple[bool, int]:
    """A key by which the best output to quote sorts first: one in mixed case, and spaced as the reference is.

    Some recognizers put a space between the syllables of Thai or Chinese.
    """
    other_spaces = abs(output.count(" ") - reference.count(" ")) if in_unspaced_script else 0
    return output.islower() or output.isupper(), other_spaces


def _heard(written: WrittenAlignment, words: range, span: slice) -> str:
    """The output's text in `span`, without a capital that is only its way of writing."""
    hyp, heard = written.hyp, written.hyp.text[span]
    if hyp.text.isupper():
        return heard.lower()
    is_plain = heard[1:] == heard[1:].lower() and not _PRONOUN.match(heard)
    return heard[:1].lower() + heard[1:] if is_plain and hyp.starts_sentence(words.start) else heard


def _space_after(text: str) -> str:
    return "" if is_unspaced(text[-1:] or " ") else " "


def _removal(ref: WrittenText, said: range, before: str, old: str, after: str) -> str:
    """The passage without `old`, whose full stop and capital pass to its neighbours."""
    if ref.starts_sentence(said.start):
        return before + (capitalized(after.lstrip()) if old[:1].isupper() else after.lstrip())
    ending = SENTENCE_END.search(old)
    return (before.rstrip(" ,;:") + ending[0] if ending else before.rstrip(" ")) + after


def _addition(written: WrittenAlignment, word: int, heard: range) -> tuple[int, str]:
    """The character of the reference at which words go that stand before this one, and their text with its space."""
    ref, hyp = written.ref, written.hyp
    previous = int(ref.word_of(ref.first_tokens.item(word) - 1))
    ends_sentence = word == len(ref) or ref.starts_sentence(word)
    if previous >= 0 and ends_sentence and not hyp.starts_sentence(heard.start):
        place = _core(ref, range(previous, previous + 1)).stop
        return place, _space_after(ref.text[:place]) + _heard(written, heard, _core(hyp, heard))
    if not ends_sentence or ref.text.islower() or ref.text.isupper():
        new = _heard(written, heard, _core(hyp, heard))
    else:
        new = _heard(written, heard, hyp.span(heard))
        new = capitalized(new) if hyp.starts_sentence(heard.start) else new
    if word < len(ref):
        return ref.starts.item(word), new + _space_after(new)
    return (ref.stops.item(word - 1), _space_after(new) + new) if word else (0, new)


def suggestion(written: WrittenAlignment, steps: range) -> Suggestion:
    """The reference as it would be if this output were right in these steps."""
    ref = written.ref
    said, heard = _whole_words(written, steps)
    if not said:
        place, new = _addition(written, said.start, heard)
        span = slice(place, place)
    elif not heard:
        span, new = ref.span(said), ""
    else:
        span, new = _core(ref, said), _heard(written, heard, _core(written.hyp, heard))
        hyp = written.hyp
        tells_case = not (hyp.text.islower() or hyp.text.isupper() or hyp.starts_sentence(heard.start))
        if ref.starts_sentence(said.start) or not tells_case:
            new = in_case_of(ref.text[span][:1], new)
    new = in_style_of(ref.text, new)
    around = ref.span(range(len(ref))[max(said.start - _CONTEXT_WORDS, 0) : said.stop + _CONTEXT_WORDS])
    context = slice(min(around.start, span.start), max(around.stop, span.stop))
    before, old, after = ref.text[context.start : span.start], ref.text[span], ref.text[span.stop : context.stop]
    corrected = before + new + after if new else _removal(ref, said, before, old, after)
    return Suggestion(context.start, before, old, new, after, corrected)

"""An alignment of tokens, carried over to the words as they were written."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from asrscore.align.alignment import Alignment
from asrscore.align.origins import Tokenize
from asrscore.align.written_text import WrittenText
from asrscore.aloud import Reason
from asrscore.normalize.tokens import Indexes


@dataclass(frozen=True, eq=False)
class WrittenAlignment:
    """Each word of the output has a *slot*: `2w + 1` faces the reference's word `w`, and `2w` is the gap before it.

    The tokens of `hyp` are the output's own, also where `alignment` has the reference's because they were forgiven.

    >>> written = WrittenAlignment.of_tokens(Alignment.of(["take", "two"], ["do", "take", "ten"]))
    >>> written.word_slots.tolist(), written.step_slots.tolist()
    ([0, 1, 3], [0, 1, 3])
    """

    alignment: Alignment
    ref: WrittenText
    hyp: WrittenText
    # For each token of `hyp`, its step. A caption has the step after it.
    token_steps: Indexes
    # Why a token of `hyp` was forgiven, by its position.
    reasons: Mapping[int, Reason]
    word_slots: Indexes
    # Where each step is seen: in the slot of its output word or, for a deletion, of its reference word.
    step_slots: Indexes

    @classmethod
    def of(cls, alignment: Alignment, ref: WrittenText, output: str, tokenize: Tokenize) -> WrittenAlignment:
        tokens, steps, reasons = _own_tokens(alignment)
        return cls._placed(alignment, ref, WrittenText.of(output, tokens, tokenize), steps, reasons)

    @classmethod
    def of_tokens(cls, alignment: Alignment) -> WrittenAlignment:
        """With each token as a word."""
        tokens, steps, reasons = _own_tokens(alignment)
        ref, hyp = WrittenText.of_tokens(alignment.ref), WrittenText.of_tokens(tokens)
        return cls._placed(alignment, ref, hyp, steps, reasons)

    @classmethod
    def _placed(
        cls, alignment: Alignment, ref: WrittenText, hyp: WrittenText, steps: Indexes, reasons: Mapping[int, Reason]
    ) -> WrittenAlignment:
        # A caption at the very end has the step after the last.
        places = np.append(alignment.ref_positions(), len(alignment.ref))
        words = ref.word_of(places)
        is_within_word = places > ref.first_tokens[words]
        step_slots = 2 * words + (np.append(~alignment.has_op("I"), False) | is_within_word)
        token_slots = step_slots[steps]
        captions = [at for at, reason in reasons.items() if reason == Reason.CAPTION]
        token_slots[captions] = (2 * words + is_within_word)[steps[captions]]
        word_slots = _word_slots(ref, hyp, token_slots)
        unforgiven = np.delete(np.arange(len(steps)), list(reasons))
        step_slots[steps[unforgiven]] = word_slots[hyp.word_of(unforgiven)]
        return cls(alignment, ref, hyp, steps, reasons, word_slots, step_slots[:-1])


def _own_tokens(alignment: Alignment) -> tuple[list[str], Indexes, dict[int, Reason]]:
    """The output's tokens as they were before forgiving, each one's step, and the reasons of those forgiven."""
    hyp_steps = np.flatnonzero(~alignment.has_op("D"))
    if not alignment.forgiven:
        return list(alignment.hyp), hyp_steps, {}
    ref_steps = [*alignment.ref_steps, len(alignment.script)]
    tokens: list[str] = []
    steps: list[int] = []
    reasons: dict[int, Reason] = {}
    done = 0
    for ref, written, reason, _ in alignment.forgiven:
        first = ref_steps[ref.start]
        # Characters are aligned again after forgiving, which may pair them otherwise.
        if alignment.script.startswith("=" * len(ref), first):
            start = max(int(np.searchsorted(hyp_steps, first)), done)
            tokens += alignment.hyp[done:start]
            steps += hyp_steps[done:start].tolist()
            reasons |= dict.fromkeys(range(len(tokens), len(tokens) + len(written)), reason)
            tokens += written
            steps += (first + min(number, max(len(ref) - 1, 0)) for number in range(len(written)))
            done = start + len(ref)
    return [*tokens, *alignment.hyp[done:]], np.array([*steps, *hyp_steps[done:].tolist()], dtype=np.intp), reasons


def _word_slots(ref: WrittenText, hyp: WrittenText, token_slots: Indexes) -> Indexes:
    """A word stands under the first reference word that any of its tokens faces."""
    by_token, firsts = token_slots.tolist(), hyp.first_tokens.tolist()
    is_unscored = [*(np.diff(ref.first_tokens) == 0).tolist(), False]
    slots: list[int] = []
    for word in range(len(hyp)):
        own = by_token[firsts[word] : firsts[word + 1]]
        if len(own) == 1:
            slots.append(own[0])
        elif own:
            slots.append(next((slot for slot in own if slot % 2), own[0]))
        else:
            # A filler stands under a filler, or else with the word before it in its sentence.
            earlier, later = slots[-1] if slots else -1, by_token[firsts[word] : firsts[word] + 1]
            next_word = (earlier + 1) // 2
            if is_unscored[next_word] and 2 * next_word + 1 <= min(later, default=2 * len(ref)):
                slots.append(2 * next_word + 1)
            elif hyp.starts_sentence(word):
                slots.append(min(later, default=max(earlier, 0)))
            else:
                slots.append(earlier)
    return np.maximum.accumulate(np.array(slots, dtype=np.intp))

"""The places within one utterance that a reader steps through, and the passages that a recording is read in.

Places are slots of the reference's written words, as in `WrittenAlignment`.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from asrscore.align.origins import SENTENCE_END
from asrscore.align.written import WrittenAlignment
from asrscore.align.written_text import WrittenText
from asrscore.analysis.timeline import Timeline
from asrscore.normalize.tokens import Indexes

# A passage ends with the first sentence that brings it to the first length, and at the second in any case.
_PASSAGE_WORDS, _LONGEST_PASSAGE = 30, 70
_PART_WORDS = 400


def error_slots(written: WrittenAlignment, steps: Collection[int] | None) -> Indexes:
    """The slots of these steps or, given None, of all errors."""
    return written.step_slots[written.alignment.is_error() if steps is None else sorted(steps)]


def forgiven_slots(written: WrittenAlignment, reason: str | None) -> Indexes:
    """The slots of the words that were forgiven for this reason or, given None, for any."""
    tokens = np.array([at for at, own in written.reasons.items() if reason in (None, own)], dtype=np.intp)
    return written.word_slots[written.hyp.word_of(tokens)]


def in_words_of(ref: WrittenText, written: WrittenAlignment, slots: Indexes) -> Indexes:
    """Slots of `written` as slots of `ref`: the same text cut otherwise, as where arms chose other alternatives."""
    if written.ref is ref:
        return slots
    characters = np.append(written.ref.starts, len(written.ref.text))[slots // 2]
    return np.asarray(2 * np.searchsorted(ref.stops, characters, side="right") + slots % 2)


def stretches(ref: WrittenText, slots: Sequence[Indexes]) -> list[range]:
    """The runs of these slots that no scored word of the reference interrupts.

    >>> stretches(WrittenText.of_tokens(list("abcde")), [np.array([1, 3, 9]), np.array([4])])
    [range(1, 5), range(9, 10)]
    """
    every = np.unique(np.concatenate([*slots, np.empty(0, dtype=np.intp)]))
    starts, stops = ref.first_tokens[every // 2], ref.first_tokens[(every + 1) // 2]
    runs = np.split(every, np.flatnonzero(starts[1:] > stops[:-1]) + 1) if len(every) else []
    return [range(run.item(0), run.item(-1) + 1) for run in runs]


def where_arms_differ(lines: Sequence[WrittenAlignment], slots: Sequence[Indexes], show: str) -> list[range]:
    """The stretches in which the arms "disagree", or in which the first is "worse" or "better" than each other."""
    ordered, found = list(map(np.sort, slots)), []
    for stretch in stretches(lines[0].ref, slots):
        bounds = [stretch.start, stretch.stop]
        first, *others = (int(np.diff(np.searchsorted(own, bounds))[0]) for own in ordered)
        if show == "disagree":
            edges = (line.hyp.first_tokens[np.searchsorted(line.word_slots, bounds)] for line in lines)
            heard = {tuple(line.hyp.tokens[start:stop]) for line, (start, stop) in zip(lines, edges, strict=True)}
            is_wanted = len(heard) > 1
        elif show == "worse":
            is_wanted = first > max(others, default=first)
        else:
            is_wanted = first < min(others, default=first)
        if is_wanted:
            found.append(stretch)
    return found


def passages(ref: WrittenText, timeline: Timeline) -> list[range]:
    """The reference's words by turn, and a long turn by a few sentences."""
    speakers = timeline.speakers
    turn_starts = set(np.searchsorted(ref.stops, speakers.characters, side="right").tolist() if speakers else ())
    starts, words = [0], ref.words()
    for at in range(1, len(words)):
        length = at - starts[-1]
        is_full = length >= _LONGEST_PASSAGE or (length >= _PASSAGE_WORDS and SENTENCE_END.search(words[at - 1]))
        if at in turn_starts or is_full:
            starts.append(at)
    return [range(start, stop) for start, stop in pairwise([*starts, len(words)])]


def parts(of: Sequence[range]) -> list[list[range]]:
    """The passages of a recording, in groups that are shown at once."""
    found: list[list[range]] = []
    for passage in of:
        if not found or passage.start - found[-1][0].start >= _PART_WORDS:
            found.append([])
        found[-1].append(passage)
    return found

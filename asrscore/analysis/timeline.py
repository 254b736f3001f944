"""When each word of a reference was said, and by whom: from the reference's own file, or else from an arm's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from asrscore.align.origins import WRITTEN_WORD, parts_of_words
from asrscore.align.written import WrittenAlignment
from asrscore.corpus.audio import stretches_of
from asrscore.normalize.tokens import Indexes
from asrscore.read.transcript import Transcript, Turn, Word
from asrscore.scoring import Scores
from asrscore.stats.student import Floats

_KEPT = 40
# A recognizer's last word may end a little after its clip does.
_SLACK_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Known[Values]:
    """What is known at some characters of a text, which are in order. `arm` told it, or else the reference."""

    characters: Indexes
    values: Values
    arm: str = ""


@dataclass(frozen=True, eq=False)
class Timeline:
    """Times are in seconds from the utterance's start. A speaker goes on until the next."""

    times: Known[Floats] | None
    speakers: Known[Sequence[str]] | None

    def seconds(self, characters: Indexes) -> Floats | None:
        """Between two known times, speech is taken to be even."""
        return np.interp(characters, self.times.characters, self.times.values) if self.times else None

    def speaker(self, character: int) -> str:
        if not self.speakers:
            return ""
        return self.speakers.values[max(int(np.searchsorted(self.speakers.characters, character, "right")) - 1, 0)]


def _placed[Part: (Word, Turn)](text: str, parts: Sequence[Part]) -> Iterator[tuple[int, int, Part]]:
    """For each part that the text has: the positions of its first and last characters, and the part."""
    words = list(WRITTEN_WORD.finditer(text))
    numbers = parts_of_words([word[0] for word in words], [part.text for part in parts])
    for number, group in groupby(zip(numbers, words, strict=True), lambda pair: pair[0]):
        own = list(group)
        yield own[0][1].start(), own[-1][1].end() - 1, parts[number]


def _times[Part: (Word, Turn)](text: str, parts: Sequence[Part]) -> Known[Floats] | None:
    if all(part.start is None for part in parts):
        return None
    known: dict[int, float] = {}
    for first, last, part in _placed(text, parts):
        if part.start is not None:
            known[first] = part.start
            known.setdefault(last, max(part.end or 0, part.start))
    return Known(np.array(list(known), dtype=np.intp), np.array(list(known.values()))) if known else None


def _speakers(transcript: Transcript) -> Known[Sequence[str]] | None:
    """Where each turn starts, if it has two speakers or more."""
    turns = transcript.turns
    if len({turn.speaker for turn in turns}) < 2 or not (placed := list(_placed(transcript.text, turns))):
        return None
    return Known(np.array([first for first, _, _ in placed]), [turn.speaker or "" for _, _, turn in placed])


def _facing(written: WrittenAlignment) -> tuple[Indexes, Indexes]:
    """The first characters of the reference's words that an output word faces, and those of these output words."""
    slots, firsts = np.unique(written.word_slots, return_index=True)
    is_facing = slots % 2 == 1
    return written.ref.starts[slots[is_facing] // 2], written.hyp.starts[firsts[is_facing]]


def _transcripts(scores: Scores, at: int) -> list[tuple[str, Transcript]]:
    """The utterance's transcripts that have more than text: the reference's under "", then the arms', best first."""
    columns = {"": scores.corpus.references} | {arm: scores.corpus.run(arm).transcripts for arm in scores.ranked}
    return [(arm, column.detailed[at]) for arm, column in columns.items() if at in column.detailed]


def _best_times(scores: Scores, at: int) -> Known[Floats] | None:
    """Anyone's word times come before the times of segments."""
    for by_word in (True, False):
        for arm, transcript in _transcripts(scores, at):
            own = _times(transcript.text, transcript.words) if by_word else _times(transcript.text, transcript.segments)
            if own and not arm:
                return own
            if own and len((facing := _facing(scores.written(arm, at)))[0]):
                return Known(facing[0], np.interp(facing[1], own.characters, own.values), arm)
    return None


def _best_speakers(scores: Scores, at: int) -> Known[Sequence[str]] | None:
    for arm, transcript in _transcripts(scores, at):
        own = _speakers(transcript)
        if own and not arm:
            return own
        if own and len((facing := _facing(scores.written(arm, at)))[0]):
            turns = np.maximum(np.searchsorted(own.characters, facing[1], "right") - 1, 0)
            changes = np.flatnonzero(np.diff(turns, prepend=-1))
            return Known(facing[0][changes], [own.values[turn] for turn in turns[changes].tolist()], arm)
    return None


def speaker_heard(scores: Scores, arm: str, at: int, step: int) -> str:
    """The reference's name for the speaker to whom the arm gives the word of this step, or "" if either has none."""
    output, known = scores.corpus.run(arm).transcripts.detailed.get(at), at in scores.corpus.references.detailed
    if not (output and known and (said := timeline(scores, at)).speakers and not said.speakers.arm):
        return ""
    written, heard = scores.written(arm, at), Timeline(None, _speakers(output))
    word = written.hyp.word_of(int(np.searchsorted(written.token_steps, step)))
    if not (own := heard.speaker(written.hyp.starts.item(word))):
        return ""
    pairs = zip(*(side.tolist() for side in _facing(written)), strict=True)
    names = Counter(said.speaker(in_ref) for in_ref, in_output in pairs if heard.speaker(in_output) == own)
    return max(names, key=names.__getitem__, default="")


def _within_clip(scores: Scores, at: int, times: Known[Floats]) -> Known[Floats]:
    """The times of a clip that was cut from a recording may count from the start of either."""
    ((start, end),) = stretches_of(scores.corpus, [at])
    is_in_recording = times.values.min() >= start - _SLACK_SECONDS
    if end is not None:
        is_in_recording &= times.values.max() > end - start + _SLACK_SECONDS
    return Known(times.characters, np.maximum(times.values - start, 0), times.arm) if is_in_recording else times


def _within_segments(words: Known[Floats], segments: Known[Floats]) -> Known[Floats]:
    """An arm's word may be aligned across the edge of a turn. There, the time within the reference's segment counts."""
    following = np.searchsorted(segments.characters, words.characters, "right")
    starts, ends = segments.values[np.maximum(following - 1, 0)], np.append(segments.values, np.inf)[following]
    is_astray = (words.values < starts - _SLACK_SECONDS) | (words.values > ends)
    if is_astray.mean() > 0.5:
        return words
    estimates = np.interp(words.characters, segments.characters, segments.values)
    return replace(words, values=np.where(is_astray, estimates, words.values))


def _timeline(scores: Scores, at: int) -> Timeline:
    times, reference = _best_times(scores, at), scores.corpus.references.detailed.get(at)
    times = times and _within_clip(scores, at, times)
    if times and times.arm and reference and (segments := _times(reference.text, reference.segments)):
        times = _within_segments(times, _within_clip(scores, at, segments))
    return Timeline(times, _best_speakers(scores, at))


def timeline(scores: Scores, at: int) -> Timeline:
    """The times and speakers of the reference at this position."""
    key = (at, scores.corpus.references[at], *((arm, scores.lasting_cache(arm)) for arm in scores.arms))
    return scores.lasting_cache().get(Timeline, key, partial(_timeline, scores.by("wer"), at), keep=_KEPT)

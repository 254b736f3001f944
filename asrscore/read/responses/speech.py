"""From a response's words, phrases and channels to one transcript."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from asrscore.read.transcript import Transcript, Turn

# An item of `Transcript.word_list`.
Entry = dict[str, Any]
Join = Callable[[Iterable[str]], str]

MILLISECONDS = 1000
# Thai, Lao, Myanmar, Khmer, kana, Han and their punctuation.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
_UNSPACED_LETTER = re.compile(rf"(?=\w){_UNSPACED}")
_SPACE_IN_UNSPACED = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")


class Phrase(NamedTuple):
    """A stretch of one channel's speech. Times are in seconds; speaker and channel are as the vendor labels them."""

    text: str
    words: Sequence[Entry] = ()
    start: float | None = None
    end: float | None = None
    speaker: Any = None
    channel: Any = None


def seconds(time: Any, per_second: int = 1) -> float | None:
    if time is None:
        return None
    number = float(time) / per_second
    return number if math.isfinite(number) else None


def span(offset: Any, duration: Any, per_second: int = 1) -> tuple[float | None, float | None]:
    if offset is None or duration is None:
        return seconds(offset, per_second), None
    return seconds(offset, per_second), seconds(float(offset) + float(duration), per_second)


def entry(
    word: str, start: float | None = None, end: float | None = None, confidence: Any = None, speaker: Any = None
) -> Entry:
    return {"word": word, "start": start, "end": end, "confidence": confidence, "speaker": speaker}


def join_words(words: Iterable[str]) -> str:
    """With spaces, except inside scripts that are written without them."""
    text = " ".join(words)
    return text if text.isascii() else _SPACE_IN_UNSPACED.sub("", text)


def join_pieces(pieces: Iterable[Entry]) -> list[Entry]:
    """Sub-word tokens as words, each as sure as its least sure piece. A space or a new speaker starts a word.

    >>> pieces = [entry(" ta", 0, 1, 0.9), entry("ble", 1, 2, 0.6), entry(".", 2, 3, 0.1)]
    >>> join_pieces(pieces)
    [{'word': 'table.', 'start': 0, 'end': 2, 'confidence': 0.6, 'speaker': None}]
    """
    words: list[Entry] = []
    after_space = True
    for piece in pieces:
        text = piece["word"]
        if not text.strip():
            after_space = after_space or bool(text)
            continue
        if after_space or text[0].isspace() or _UNSPACED_LETTER.match(text) or piece["speaker"] != words[-1]["speaker"]:
            words.append(piece | {"word": text.strip()})
        else:
            extend(words[-1], piece)
        after_space = text[-1].isspace()
    return words


def extend(word: Entry, piece: Entry) -> None:
    """Adds a piece to the end of a word."""
    word["word"] += piece["word"].rstrip()
    # Punctuation takes no time, and doubt about it is no doubt about the word.
    if any(map(str.isalnum, piece["word"])):
        word["end"] = piece["end"]
        known = [each["confidence"] for each in (word, piece) if each["confidence"] is not None]
        word["confidence"] = min(known, default=None)


def phrase_of(words: Sequence[Entry], channel: Any = None, join: Join = join_words) -> Phrase:
    """One speaker's words, of which there is at least one."""
    text = join(word["word"] for word in words)
    start, end = seconds(words[0].get("start")), seconds(words[-1].get("end"))
    return Phrase(text, words, start, end, words[0].get("speaker"), channel)


def by_speaker(words: Iterable[Entry], channel: Any = None, join: Join = join_words) -> list[Phrase]:
    runs = groupby(words, lambda word: word.get("speaker"))
    return [phrase_of(list(run), channel, join) for _, run in runs]


def share_words(phrases: Sequence[Phrase], words: Sequence[Entry]) -> list[Phrase]:
    """Gives each of a channel's words to the last of its phrases that starts before the word's middle."""
    starts = _times(phrase.start for phrase in phrases)
    shares: list[list[Entry]] = [[] for _ in phrases]
    for word, start in zip(words, _times(word.get("start") for word in words), strict=True):
        middle = (start + (word.get("end") or start)) / 2
        shares[max(bisect_right(starts, middle) - 1, 0)].append(word)
    return [phrase._replace(words=share) for phrase, share in zip(phrases, shares, strict=True)]


def _times(times: Iterable[float | None]) -> list[float]:
    """With each missing time filled in by the one before it."""
    filled = [0.0]
    for time in times:
        filled.append(filled[-1] if time is None else time)
    return filled[1:]


def in_time_order(phrases: Sequence[Phrase]) -> list[Phrase]:
    times = _times(phrase.end if phrase.start is None else phrase.start for phrase in phrases)
    return [phrases[at] for at in sorted(range(len(phrases)), key=times.__getitem__)]


def of_words(
    channels: Mapping[Any, Sequence[Entry]], text: str | None = None, join: Join = join_words
) -> str | Transcript:
    """For a response that has only each channel's words. Its own `text` is used if there is just one."""
    if text and len(channels) < 2:
        return of_phrases([], text, next(iter(channels.values()), ()))
    whole = [Phrase(join(word["word"] for word in words), words, channel=label) for label, words in channels.items()]
    return of_channels(whole, join)


def of_channels(channels: Sequence[Phrase], join: Join = join_words) -> str | Transcript:
    """For a response with no phrases: each item is a whole channel, and several are merged word by word."""
    speaking = [channel for channel in channels if channel.words or channel.text.strip()]
    if len(speaking) < 2 or not all(channel.words for channel in speaking):
        return of_phrases(channels)
    timed = [
        (time, channel.channel, word)
        for channel in speaking
        for time, word in zip(_times(word.get("start") for word in channel.words), channel.words, strict=True)
    ]
    timed.sort(key=lambda each: each[0])
    phrases = []
    for label, run in groupby(timed, lambda each: each[1]):
        phrases += by_speaker((word for _, _, word in run), label, join)
    return of_phrases(phrases)


def of_phrases(phrases: Sequence[Phrase], text: str | None = None, words: Sequence[Entry] = ()) -> str | Transcript:
    """Several channels are merged phrase by phrase, so that overlapping speakers' words stay apart.

    `text` is the response's own, which knows best where spaces go. It is used unless channels had to be merged.
    `words` are used where the phrases have none.
    """
    if len({phrase.channel for phrase in phrases}) > 1:
        phrases = _name_speakers(in_time_order([part for phrase in phrases for part in _split_speakers(phrase)]))
        text = None
    words = [word for phrase in phrases for word in _words_with_speaker(phrase)] or words
    spoken = Transcript.of_segments(map(_turn, phrases))
    text = " ".join(text.split()) if text else spoken.text
    segments = spoken.segments
    if all(each.speaker is None and each.start is None and each.end is None for each in segments):
        segments = ()
    if text and (words or segments):
        return Transcript(text, words, segments=segments)
    return text


def _turn(phrase: Phrase) -> Turn:
    return Turn(None if phrase.speaker is None else str(phrase.speaker), phrase.text, phrase.start, phrase.end)


def _split_speakers(phrase: Phrase) -> list[Phrase]:
    if phrase.speaker is None and any(word.get("speaker") is not None for word in phrase.words):
        return by_speaker(phrase.words, phrase.channel)
    return [phrase]


def _name_speakers(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A channel stands in for a missing speaker. Channels are diarized apart, so a label on two is two people."""
    channel_counts = Counter(speaker for speaker, _ in {(phrase.speaker, phrase.channel) for phrase in phrases})
    named = []
    for phrase in phrases:
        if phrase.speaker is None:
            named.append(phrase._replace(speaker=phrase.channel))
        elif channel_counts[phrase.speaker] > 1:
            speaker = f"{phrase.channel}:{phrase.speaker}"
            named.append(phrase._replace(speaker=speaker, words=[word | {"speaker": speaker} for word in phrase.words]))
        else:
            named.append(phrase)
    return named


def _words_with_speaker(phrase: Phrase) -> Sequence[Entry]:
    if phrase.speaker is None:
        return phrase.words
    own = {"speaker": phrase.speaker}
    return [word | own if word.get("speaker") is None else word for word in phrase.words]

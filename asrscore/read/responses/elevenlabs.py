"""ElevenLabs Scribe: one channel or several, as returned or as sent to a webhook."""

from collections import defaultdict
from typing import Any

from asrscore.read.responses.fields import ROW_NAMES, get, has_any, has_column, has_text
from asrscore.read.responses.speech import Entry, Phrase, join_words, of_channels, of_words, seconds
from asrscore.read.transcript import Cell

_NOT_WORDS = ("spacing", "audio_event")


def _body(doc: Any) -> Any:
    return get(doc, "data", "transcription") or doc


def matches(doc: Any) -> bool:
    body = _body(doc)
    if get(body, "transcripts") == []:
        return set(body) <= {"transcripts", "transcription_id", "audio_duration_secs"}
    first = get(body, "transcripts", 0) or body
    if not has_text(first, "text") or has_column(first, ROW_NAMES):
        return False
    if get(first, "words", 0, "type") in ("word", *_NOT_WORDS):
        return True
    return has_any(first, "channel_index", "language_code") and "words" in first and not first["words"]


def parse(doc: Any) -> Cell:
    body = _body(doc)
    if "transcripts" in body:
        return of_channels([_channel(part, at) for at, part in enumerate(body["transcripts"])])
    channels = defaultdict(list)
    for item in _spoken(body):
        channels[item.get("channel_index")].append(_word(item))
    return of_words(channels, _text(body))


def _channel(part: Any, position: int) -> Phrase:
    index = part.get("channel_index")
    return Phrase(_text(part), list(map(_word, _spoken(part))), channel=position if index is None else index)


def _spoken(part: Any) -> list[Any]:
    return [item for item in part.get("words") or [] if item.get("type") not in _NOT_WORDS]


def _text(part: Any) -> Any:
    """The response's own text names sounds such as (laughter)."""
    if any(item.get("type") == "audio_event" for item in part.get("words") or []):
        return join_words(item["text"] for item in _spoken(part))
    return part["text"]


def _word(item: Any) -> Entry:
    return {
        "word": item["text"],
        "start": seconds(item.get("start")),
        "end": seconds(item.get("end")),
        "logprob": item.get("logprob"),
        "speaker": item.get("speaker_id"),
    }

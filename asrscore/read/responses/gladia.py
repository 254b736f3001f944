"""Gladia v2: a job's result, its callback, and a live session's final transcript."""

from typing import Any

from asrscore.read.responses.fields import get, has_any
from asrscore.read.responses.speech import Phrase, of_phrases, seconds
from asrscore.read.transcript import Cell

_WRAPPERS = (("result",), ("payload",), ("data",), ("payload", "data"), ())


def _transcription(doc: Any) -> Any:
    found = (get(doc, *wrapper, "transcription") for wrapper in _WRAPPERS)
    return next((each for each in found if has_any(each, "full_transcript", "utterances")), None)


def matches(doc: Any) -> bool:
    return _transcription(doc) is not None


def parse(doc: Any) -> Cell:
    if doc.get("status") in ("error", "queued", "processing"):
        return None
    transcription = _transcription(doc)
    phrases = list(map(_utterance, transcription.get("utterances") or []))
    return of_phrases(phrases, transcription.get("full_transcript"))


def _utterance(part: Any) -> Phrase:
    start, end = seconds(part.get("start")), seconds(part.get("end"))
    return Phrase(part["text"], part.get("words") or [], start, end, part.get("speaker"), part.get("channel"))

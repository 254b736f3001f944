"""AssemblyAI's transcript."""

from collections import defaultdict
from typing import Any

from asrscore.read.responses.fields import get, has_any
from asrscore.read.responses.speech import MILLISECONDS, Entry, Phrase, entry, of_phrases, of_words, seconds
from asrscore.read.transcript import Cell


def matches(doc: Any) -> bool:
    if get(doc, "status") not in ("completed", "queued", "processing", "error"):
        return False
    return has_any(doc, "audio_url", "acoustic_model", "audio_duration") and has_any(doc, "text")


def parse(doc: Any) -> Cell:
    if doc["status"] != "completed":
        return None
    phrases = list(map(_utterance, doc.get("utterances") or []))
    if any(phrase.words for phrase in phrases):
        return of_phrases(phrases, doc["text"])
    words = doc.get("words") or []
    if phrases:
        return of_phrases(phrases, doc["text"], list(map(_word, words)))
    channels = defaultdict(list)
    for word in words:
        channels[word.get("channel")].append(_word(word))
    return of_words(channels, doc["text"])


def _span(part: Any) -> tuple[float | None, float | None]:
    return seconds(part.get("start"), MILLISECONDS), seconds(part.get("end"), MILLISECONDS)


def _word(word: Any) -> Entry:
    return entry(word["text"], *_span(word), word.get("confidence"), word.get("speaker"))


def _utterance(part: Any) -> Phrase:
    words = list(map(_word, part.get("words") or []))
    return Phrase(part["text"], words, *_span(part), part.get("speaker"), part.get("channel"))

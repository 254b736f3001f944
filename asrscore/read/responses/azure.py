"""Azure Speech: short audio and the SDK's results, batch transcription and fast transcription."""

from typing import Any

from asrscore.read.responses.fields import as_list, has_any, has_list
from asrscore.read.responses.speech import MILLISECONDS, Phrase, entry, in_time_order, of_phrases, span
from asrscore.read.transcript import Cell

_TICKS = 10_000_000
_FAILED = ("Error", "Failure", "BadRequest", "Forbidden", "TooManyRequests")


def matches_short(doc: Any) -> bool:
    return any(has_any(result, "RecognitionStatus") for result in as_list(doc)[:1])


def parse_short(doc: Any) -> Cell:
    results = as_list(doc)
    if any(result["RecognitionStatus"] in _FAILED for result in results):
        return None
    return of_phrases(list(map(_short_phrase, results)))


def _short_phrase(result: Any) -> Phrase:
    best = (result.get("NBest") or [{}])[0]
    words = [entry(word["Word"], *_short_span(word), word.get("Confidence")) for word in best.get("Words") or []]
    text = result.get("DisplayText") or best.get("Display", "")
    return Phrase(text, words, *_short_span(result), result.get("SpeakerId"), result.get("Channel"))


def _short_span(part: Any) -> tuple[float | None, float | None]:
    return span(part.get("Offset"), part.get("Duration"), _TICKS)


def matches_batch(doc: Any) -> bool:
    return has_list(doc, "combinedRecognizedPhrases") or has_list(doc, "recognizedPhrases")


def parse_batch(doc: Any) -> Cell:
    parts = doc.get("recognizedPhrases") or []
    if parts and all(part.get("recognitionStatus") in _FAILED for part in parts):
        return None
    phrases = [_batch_phrase(part) for part in parts if part.get("nBest")]
    return of_phrases(in_time_order(phrases) or _combined(doc.get("combinedRecognizedPhrases"), "display"))


def _batch_phrase(part: Any) -> Phrase:
    best = part["nBest"][0]
    # Only the lexical words have confidences.
    items, key = (best["words"], "word") if best.get("words") else (best.get("displayWords") or [], "displayText")
    words = [entry(word[key], *_span(word), word.get("confidence")) for word in items]
    return Phrase(best["display"], words, *_span(part), part.get("speaker"), part.get("channel"))


def matches_fast(doc: Any) -> bool:
    return has_list(doc, "combinedPhrases")


def parse_fast(doc: Any) -> Cell:
    phrases = list(map(_fast_phrase, doc.get("phrases") or []))
    return of_phrases(in_time_order(phrases) or _combined(doc["combinedPhrases"], "text"))


def _fast_phrase(part: Any) -> Phrase:
    words = [entry(word["text"], *_span(word), word.get("confidence")) for word in part.get("words") or []]
    return Phrase(part["text"], words, *_span(part), part.get("speaker"), part.get("channel"))


def _combined(channels: Any, key: str) -> list[Phrase]:
    return [Phrase(part[key], channel=part.get("channel")) for part in channels or []]


def _span(part: Any) -> tuple[float | None, float | None]:
    if "offsetInTicks" in part:
        return span(part["offsetInTicks"], part.get("durationInTicks"), _TICKS)
    # The preview of fast transcription did not name its unit. Batch writes text under the same keys.
    if isinstance(part.get("offset"), int):
        return span(part["offset"], part.get("duration"), MILLISECONDS)
    return span(part.get("offsetMilliseconds"), part.get("durationMilliseconds"), MILLISECONDS)

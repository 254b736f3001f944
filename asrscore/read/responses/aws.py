"""Amazon Transcribe's batch output."""

from typing import Any

from asrscore.read.responses.fields import get, has_list
from asrscore.read.responses.speech import Entry, Phrase, entry, of_phrases, of_words, seconds, share_words
from asrscore.read.transcript import Cell


def matches(doc: Any) -> bool:
    return has_list(doc, "results", "transcripts")


def parse(doc: Any) -> Cell:
    if doc.get("status") in ("FAILED", "QUEUED", "IN_PROGRESS"):
        return None
    results = doc["results"]
    text = " ".join(part["transcript"] for part in results["transcripts"])
    speakers = _speakers_by_start(results)
    segments = list(map(_segment, results.get("audio_segments") or []))
    channels = get(results, "channel_labels", "channels") or []
    if len(channels) > 1:
        words = {channel["channel_label"]: _words(channel["items"], speakers) for channel in channels}
        return _merge(words, segments)
    spoken = _words(results.get("items") or get(channels, 0, "items") or [], speakers)
    if segments:
        return of_phrases(share_words(segments, spoken), text)
    return of_phrases([], text, spoken)


def _merge(words: dict[str, list[Entry]], segments: list[Phrase]) -> Cell:
    if {segment.channel for segment in segments} != {label for label, own in words.items() if own}:
        return of_words(words)
    phrases = []
    for label, own in words.items():
        phrases += share_words([segment for segment in segments if segment.channel == label], own)
    return of_phrases(phrases)


def _speakers_by_start(results: Any) -> dict[str, str]:
    """Older outputs name a word's speaker only here."""
    segments = get(results, "speaker_labels", "segments") or []
    return {item["start_time"]: segment["speaker_label"] for segment in segments for item in segment.get("items", [])}


def _segment(part: Any) -> Phrase:
    start, end = seconds(part.get("start_time")), seconds(part.get("end_time"))
    return Phrase(part["transcript"], (), start, end, part.get("speaker_label"), part.get("channel_label"))


def _words(items: Any, speakers: dict[str, str]) -> list[Entry]:
    words: list[Entry] = []
    for item in items:
        best, start = item["alternatives"][0], item.get("start_time")
        if item["type"] == "pronunciation":
            speaker = item.get("speaker_label") or speakers.get(start)
            end = seconds(item.get("end_time"))
            words.append(entry(best["content"], seconds(start), end, best.get("confidence"), speaker))
        elif words:
            words[-1]["word"] += best["content"]
    return words

"""Google Cloud Speech-to-Text v1 and v2: a response or a batch of them, bare or inside a long-running operation."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from asrscore.read import names
from asrscore.read.responses.fields import ROW_NAMES, get, has_column, has_text
from asrscore.read.responses.speech import Entry, Phrase, by_speaker, entry, of_phrases, seconds
from asrscore.read.transcript import Cell

_OPERATION_NAME = re.compile(r"\d{10,}|projects/.+/operations/.+")
_RESULT_FIELDS = ("alternatives", "resultEndTime", "resultEndOffset", "languageCode")
_BILLING_FIELDS = ("totalBilledTime", "totalBilledDuration")


class StoredElsewhere(Exception):
    """The response only says where in Cloud Storage its transcript is."""


@cache
def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", r"_\g<0>", name).lower()


def _field(message: Any, *spellings: str) -> Any:
    """The first of these fields that is set. The REST API writes camelCase, and the Python client snake_case."""
    if isinstance(message, dict):
        for name in spellings:
            value = message.get(name, message.get(_snake_case(name)))
            if value is not None:
                return value
    return None


def matches(doc: Any) -> bool:
    return _is_operation(doc) or _is_response(doc)


def _is_operation(doc: Any) -> bool:
    if any("google.cloud.speech" in str(get(doc, part, "@type")) for part in ("metadata", "response")):
        return True
    response = get(doc, "response")
    if (response or get(doc, "done") is True) and _is_response(response):
        return True
    if not has_text(doc, "name") or not doc.keys() <= {"name", "metadata", "done", "error"}:
        return False
    return "done" in doc or _OPERATION_NAME.fullmatch(doc["name"]) is not None


def _is_response(doc: Any) -> bool:
    results = get(doc, "results")
    if isinstance(results, dict) and results:
        return all(uri.startswith("gs://") and _is_file_result(file) for uri, file in results.items())
    if results:
        first = get(results, 0)
        return _field(first, *_RESULT_FIELDS) is not None and not has_column(first, ROW_NAMES + names.TEXT)
    # Empty fields are left out, so that silence may be no more than its bill.
    if _field(doc, *_BILLING_FIELDS) or _field(get(doc, "metadata"), *_BILLING_FIELDS):
        return True
    if results == []:
        return set(doc) <= {"results", "requestId", "request_id"}
    return isinstance(doc, dict) and not doc


def _is_file_result(file: Any) -> bool:
    parts = (_field(file, name) for name in ("inlineResult", "cloudStorageResult", "transcript", "error", "metadata"))
    return any(isinstance(part, dict) for part in parts) or has_text(file, "uri")


def parse(doc: Any) -> Cell | dict[str, Cell]:
    if _is_operation(doc):
        if doc.get("response") is None:
            return None
        doc = doc["response"]
    results = doc.get("results") or []
    if not isinstance(results, dict):
        return _transcript(results)
    if len(results) == 1:
        return _file(*results.values())
    return {uri: _file(file) for uri, file in results.items()}


def _file(file: Any) -> Cell:
    if get(file, "error", "code") or get(file, "error", "message"):
        return None
    transcript = get(_field(file, "inlineResult"), "transcript") or file.get("transcript") or {}
    uri = get(_field(file, "cloudStorageResult"), "uri") or file.get("uri")
    if uri and not transcript:
        raise StoredElsewhere(uri)
    return _transcript(transcript.get("results") or [])


def _transcript(results: Any) -> Cell:
    channels = defaultdict(list)
    channel = None
    for phrase in map(_phrase, results):
        # The result that repeats every word has no text, and may lack its channel.
        if phrase.text or phrase.channel:
            channel = phrase.channel
        if phrase.text or phrase.words:
            channels[channel].append(phrase._replace(channel=channel))
    text = " ".join(phrase.text for phrases in channels.values() for phrase in phrases)
    return of_phrases([phrase for phrases in channels.values() for phrase in _without_repeats(phrases)], text.strip())


def _without_repeats(phrases: list[Phrase]) -> list[Phrase]:
    """With diarization, v1's last result repeats every word from the start, now with its speaker."""
    first, last = phrases[0], phrases[-1]
    if not last.words:
        return phrases
    starts_again = len(phrases) > 1 and last.start is not None and last.start == first.start
    if not last.text.strip() or (starts_again and last.words[0]["speaker"] is not None):
        return by_speaker(last.words, last.channel)
    return phrases


def _phrase(result: Any) -> Phrase:
    best = (result.get("alternatives") or [{}])[0]
    words = list(map(_word, best.get("words") or []))
    end = get(words, -1, "end") or _duration(_field(result, "resultEndTime", "resultEndOffset"))
    channel = _field(result, "channelTag") or None
    return Phrase(best.get("transcript") or "", words, get(words, 0, "start"), end, channel=channel)


def _word(word: Any) -> Entry:
    start = _duration(_field(word, "startTime", "startOffset"))
    end = _duration(_field(word, "endTime", "endOffset"))
    if start is None and end is not None:
        start = 0.0
    # A confidence or a speaker of 0 means that none was asked for.
    speaker = _field(word, "speakerLabel") or _field(word, "speakerTag") or None
    return entry(word.get("word", ""), start, end, word.get("confidence") or None, speaker)


def _duration(value: Any) -> float | None:
    if isinstance(value, dict):
        return seconds(int(value.get("seconds", 0)) * 10**9 + int(value.get("nanos", 0)), 10**9)
    return seconds(value.removesuffix("s") if isinstance(value, str) else value)

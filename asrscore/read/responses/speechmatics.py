"""Speechmatics' json-v2 transcript, and its older format."""

from collections import defaultdict
from typing import Any

from asrscore.read.responses.fields import get, has_any, has_list, has_text
from asrscore.read.responses.speech import (
    Entry,
    Join,
    Phrase,
    by_speaker,
    entry,
    extend,
    of_phrases,
    of_words,
    phrase_of,
    seconds,
    share_words,
    span,
)
from asrscore.read.transcript import Cell

_UNKNOWN_SPEAKER = "UU"


def matches(doc: Any) -> bool:
    if has_text(doc, "results", 0, "alternatives", 0, "content"):
        return True
    if has_any(get(doc, "results", 0), "written_form"):
        return True
    described = isinstance(get(doc, "job"), dict) or has_any(get(doc, "metadata"), "transcription_config")
    return described and (get(doc, "results") == [] or has_any(get(doc, "results", 0), "type"))


def parse(doc: Any) -> Cell:
    items = defaultdict(list)
    for item in doc["results"]:
        items[item.get("channel")].append(item)
    join = _delimiter(doc).join
    words = {channel: _words(own, join) for channel, own in items.items()}
    if len(words) > 1 and any(item.get("is_eos") for item in doc["results"]):
        return of_phrases([phrase for channel, own in words.items() for phrase in _sentences(own, channel, join)])
    return of_words(words, join=join)


def _delimiter(doc: Any) -> str:
    delimiter = get(doc, "metadata", "language_pack_info", "word_delimiter")
    if isinstance(delimiter, str):
        return delimiter
    return "" if get(doc, "metadata", "transcription_config", "language") in ("cmn", "ja", "yue") else " "


def _words(items: list[Any], join: Join) -> list[Entry]:
    """Each mark is part of the word that it attaches to."""
    words: list[Entry] = []
    prefix, joins_previous = "", False
    for item in items:
        if not (item.get("alternatives") or item.get("written_form")):
            continue
        word = _word(item, join)
        side = item.get("attaches_to", "previous") if item.get("type") == "punctuation" else "none"
        if side == "next" or (side == "both" and not words):
            prefix += word["word"]
            continue
        word["word"] = prefix + word["word"]
        if words and (joins_previous or side in ("previous", "both")):
            extend(words[-1], word)
        else:
            words.append(word)
        if item.get("is_eos"):
            words[-1]["is_eos"] = True
        prefix, joins_previous = "", side == "both"
    if prefix and words:
        words[-1]["word"] += prefix
    return words


def _word(item: Any, join: Join) -> Entry:
    """An entity also lists its words as written and as spoken, which would repeat its content."""
    parts = [item] if item.get("alternatives") else item["written_form"]
    best = parts[0]["alternatives"][0]
    text = join(part["alternatives"][0]["content"] for part in parts)
    speaker = None if best.get("speaker") == _UNKNOWN_SPEAKER else best.get("speaker")
    return entry(text, seconds(item.get("start_time")), seconds(item.get("end_time")), best.get("confidence"), speaker)


def _sentences(words: list[Entry], channel: Any, join: Join) -> list[Phrase]:
    phrases, first = [], 0
    for count, word in enumerate(words, start=1):
        if word.get("is_eos") or count == len(words):
            phrases += by_speaker(words[first:count], channel, join)
            first = count
    return phrases


def matches_v1(doc: Any) -> bool:
    return isinstance(get(doc, "job"), dict) and has_list(doc, "words")


def parse_v1(doc: Any) -> Cell:
    words: list[Entry] = []
    for item in doc["words"]:
        if words and item["name"] in (".", ",", "?", "!"):
            words[-1]["word"] += item["name"]
        else:
            words.append(entry(item["name"], *span(item.get("time"), item.get("duration")), item.get("confidence")))
    turns = [Phrase("", start=seconds(turn["time"]), speaker=turn["name"]) for turn in doc.get("speakers") or []]
    turns = share_words(turns or [Phrase("")], words)
    return of_phrases([phrase_of(turn.words)._replace(speaker=turn.speaker) for turn in turns if turn.words])

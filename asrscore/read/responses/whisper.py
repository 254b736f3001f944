"""A text with its segments: Whisper, OpenAI's API, WhisperX, whisper.cpp, Hugging Face pipelines and Voxtral."""

import math
import re
from collections.abc import Sequence
from typing import Any

from asrscore.read import names
from asrscore.read.responses.fields import ROW_NAMES, get, has_any, has_column, has_list, has_text
from asrscore.read.responses.speech import MILLISECONDS, Entry, Phrase, entry, join_pieces, of_phrases, seconds
from asrscore.read.transcript import Cell

_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|\w+\|>")
_BLANK_AUDIO = "[BLANK_AUDIO]"
# Segments have ids too, so only other names show that they are a table's rows.
_NOT_IN_SEGMENTS = names.AUDIO + names.REF + names.HYP + names.ARM + names.RECORDING


def matches(doc: Any) -> bool:
    if not (has_text(doc, "text") or _has_segments(doc)) or has_column(doc, ROW_NAMES):
        return False
    # Some servers add the model's name, which in a row would be its arm.
    return _has_segments(doc) or isinstance(doc.get("usage"), dict) or not has_column(doc, names.ARM)


def _has_segments(doc: Any) -> bool:
    first = get(doc, "segments", 0)
    if first is None:
        return has_list(doc, "segments")
    if not has_any(first, "text") or has_column(first, _NOT_IN_SEGMENTS):
        return False
    return "start" in first or not has_column(first, names.ID)


def matches_whisperx(doc: Any) -> bool:
    return has_list(doc, "word_segments") and matches(doc)


def matches_openai(doc: Any) -> bool:
    return has_any(doc, "usage", "task", "logprobs") and matches(doc)


def parse(doc: Any) -> Cell:
    phrases = list(map(_segment, doc.get("segments") or []))
    return of_phrases(phrases, doc.get("text"), _own_words(doc))


def _segment(part: Any) -> Phrase:
    start, end = seconds(part.get("start")), seconds(part.get("end"))
    return Phrase(part["text"], part.get("words") or [], start, end, part.get("speaker", part.get("speaker_id")))


def _own_words(doc: Any) -> Sequence[Entry]:
    """The words that are listed beside the segments, and not in them."""
    for key in ("words", "word_segments"):
        if has_list(doc, key) and doc[key]:
            return list(doc[key])
    if has_any(get(doc, "logprobs", 0), "token"):
        return join_pieces(map(_rated_token, doc["logprobs"]))
    return ()


def _rated_token(token: Any) -> Entry:
    logprob = token.get("logprob")
    return entry(token["token"] or "", confidence=None if logprob is None else math.exp(logprob))


def matches_voxtral(doc: Any) -> bool:
    is_named = "voxtral" in str(get(doc, "model")) or has_any(get(doc, "usage"), "prompt_audio_seconds")
    return is_named and matches(doc)


def parse_voxtral(doc: Any) -> Cell:
    segments = doc.get("segments") or []
    return _of_chunks(list(map(_segment, segments)), doc.get("text"), [part.get("score") for part in segments])


def matches_pipeline(doc: Any) -> bool:
    return has_any(get(doc, "chunks", 0), "timestamp") and not has_column(doc, ROW_NAMES)


def parse_pipeline(doc: Any) -> Cell:
    phrases = list(map(_chunk, doc["chunks"]))
    return _of_chunks(phrases, doc.get("text"), [None] * len(phrases))


def _chunk(chunk: Any) -> Phrase:
    start, end = chunk["timestamp"] or (None, None)
    return Phrase(chunk["text"], (), seconds(start), seconds(end), chunk.get("speaker"))


def _of_chunks(chunks: list[Phrase], text: str | None, confidences: list[Any]) -> Cell:
    """Word times are given in the same shape as phrase times."""
    if not text or any(" " in chunk.text.strip() for chunk in chunks):
        return of_phrases(chunks, text)
    words = [
        entry(chunk.text, chunk.start, chunk.end, confidence, chunk.speaker)
        for chunk, confidence in zip(chunks, confidences, strict=True)
    ]
    return of_phrases([], text, words)


def matches_cpp(doc: Any) -> bool:
    if get(doc, "transcription") == []:
        return has_any(doc, "systeminfo", "params", "result") or len(doc) == 1
    return has_any(get(doc, "transcription", 0), "offsets", "timestamps")


def parse_cpp(doc: Any) -> Cell:
    phrases = [_cpp_segment(part) for part in doc["transcription"] if part["text"].strip() != _BLANK_AUDIO]
    texts = [phrase.text for phrase in phrases]
    # A segment that does not start with a space continues a word, unless all were trimmed.
    keeps_spaces = any(text.startswith(" ") for text in texts)
    return of_phrases(phrases, "".join(texts) if keeps_spaces else None)


def _cpp_segment(part: Any) -> Phrase:
    tokens = (token for token in part.get("tokens") or [] if not _SPECIAL_TOKEN.fullmatch(token["text"]))
    words = join_pieces(entry(token["text"], *_cpp_span(token), token.get("p")) for token in tokens)
    return Phrase(part["text"], words, *_cpp_span(part), part.get("speaker"))


def _cpp_span(part: Any) -> tuple[float | None, float | None]:
    return seconds(get(part, "offsets", "from"), MILLISECONDS), seconds(get(part, "offsets", "to"), MILLISECONDS)

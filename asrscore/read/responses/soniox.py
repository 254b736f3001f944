"""Soniox's transcript, made of sub-word tokens."""

from itertools import groupby
from typing import Any

from asrscore.read.responses.fields import get, has_any
from asrscore.read.responses.speech import (
    MILLISECONDS,
    Entry,
    Phrase,
    entry,
    join_pieces,
    of_phrases,
    phrase_of,
    seconds,
)
from asrscore.read.transcript import Cell

_MARKERS = ("<end>", "<fin>")


def matches(doc: Any) -> bool:
    if get(doc, "tokens") == []:
        return not doc.get("text") and has_any(doc, "text", "finished", "error_code")
    return has_any(get(doc, "tokens", 0), "start_ms", "translation_status", "is_final")


def parse(doc: Any) -> Cell:
    tokens = doc["tokens"]
    runs = groupby(_pieces(tokens), lambda piece: piece["speaker"])
    phrases = [phrase for _, run in runs if (phrase := _phrase(list(run)))]
    # The response's own text has the translations in it.
    return of_phrases(phrases, doc.get("text") if all(map(_is_speech, tokens)) else None)


def _is_speech(token: Any) -> bool:
    if token.get("translation_status") == "translation" or token.get("is_audio_event"):
        return False
    return token.get("is_final") is not False and token["text"] not in _MARKERS


def _pieces(tokens: Any) -> list[Entry]:
    pieces: list[Entry] = []
    for token in tokens:
        if _is_speech(token):
            start, end = seconds(token.get("start_ms"), MILLISECONDS), seconds(token.get("end_ms"), MILLISECONDS)
            pieces.append(entry(token["text"], start, end, token.get("confidence"), token.get("speaker")))
        elif pieces and pieces[-1]["word"].endswith((".", "?", "!")):
            # The space after a sentence may have gone to what is left out.
            pieces[-1]["word"] += " "
    return pieces


def _phrase(pieces: list[Entry]) -> Phrase | None:
    words = join_pieces(pieces)
    if not words:
        return None
    return phrase_of(words)._replace(text="".join(piece["word"] for piece in pieces))

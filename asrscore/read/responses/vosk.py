"""Vosk: one result, or a recording's results in order."""

from typing import Any

from asrscore.read.responses.fields import as_list, get, has_any, has_list, has_text
from asrscore.read.responses.speech import Phrase, of_phrases, seconds
from asrscore.read.transcript import Cell

_KEYS = frozenset({"text", "result", "alternatives", "partial", "partial_result", "spk", "spk_frames"})


def matches(doc: Any) -> bool:
    results = as_list(doc)
    if not all(isinstance(result, dict) and result.keys() <= _KEYS for result in results):
        return False
    # Nothing tells results that have only a text from a table's rows, unless all are silent.
    if isinstance(doc, list) and doc and all(result == {"text": ""} for result in doc):
        return True
    return any(map(_is_distinctive, results))


def _is_distinctive(result: Any) -> bool:
    if "text" not in result:
        return has_text(result, "alternatives", 0, "text") or has_text(result, "partial")
    return has_any(get(result, "result", 0), "word") or has_list(result, "spk")


def parse(doc: Any) -> Cell:
    finals = [result for result in as_list(doc) if "partial" not in result]
    return of_phrases([_phrase(get(result, "alternatives", 0) or result) for result in finals])


def _phrase(best: Any) -> Phrase:
    words = best.get("result") or []
    return Phrase(best["text"], words, seconds(get(words, 0, "start")), seconds(get(words, -1, "end")))

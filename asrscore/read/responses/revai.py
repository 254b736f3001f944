"""Rev AI's transcript."""

from typing import Any

from asrscore.read.responses.fields import get, has_list
from asrscore.read.responses.speech import Phrase, entry, in_time_order, join_words, of_phrases, seconds
from asrscore.read.transcript import Cell


def matches(doc: Any) -> bool:
    return get(doc, "monologues") == [] or has_list(doc, "monologues", 0, "elements")


def parse(doc: Any) -> Cell:
    # Each channel is a speaker with monologues of their own.
    return of_phrases(in_time_order(list(map(_monologue, doc["monologues"]))))


def _monologue(part: Any) -> Phrase:
    # An element of type `unknown` is a marker, such as <inaudible>.
    elements = [element for element in part["elements"] if element["type"] != "unknown"]
    words = [
        entry(element["value"], seconds(element.get("ts")), seconds(element.get("end_ts")), element.get("confidence"))
        for element in elements
        if element["type"] == "text"
    ]
    speaker = get(part, "speaker_info", "display_name") or part.get("speaker")
    return Phrase(_text(elements), words, get(words, 0, "start"), get(words, -1, "end"), speaker)


def _text(elements: list[Any]) -> str:
    """Spaces are elements of type `punct`, and a job that skips punctuation may have none."""
    if any(element["value"] == " " for element in elements):
        return "".join(element["value"] for element in elements)
    words: list[str] = []
    for element in elements:
        if words and element["type"] == "punct":
            words[-1] += element["value"]
        else:
            words.append(element["value"])
    return join_words(words)

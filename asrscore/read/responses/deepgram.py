"""Deepgram's pre-recorded response."""

from typing import Any

from asrscore.read.responses.fields import get, has_list
from asrscore.read.responses.speech import Entry, Phrase, of_channels, of_phrases, seconds, share_words
from asrscore.read.transcript import Cell


def matches(doc: Any) -> bool:
    return has_list(doc, "results", "channels")


def parse(doc: Any) -> Cell:
    results = doc["results"]
    best = [(channel["alternatives"] or [{"transcript": ""}])[0] for channel in results["channels"]]
    text = " ".join(each["transcript"] for each in best)
    if phrases := list(map(_utterance, results.get("utterances") or [])):
        if any(phrase.words for phrase in phrases):
            return of_phrases(phrases, text)
        return of_phrases(phrases, text, [word for each in best for word in _words(each)])
    if any(map(_paragraphs, best)):
        return of_phrases([phrase for at, each in enumerate(best) for phrase in _sentences(each, at)], text)
    return of_channels([_channel(each, at) for at, each in enumerate(best)])


def _words(part: Any) -> list[Entry]:
    return [word | {"word": word.get("punctuated_word") or word["word"]} for word in part.get("words") or []]


def _channel(best: Any, channel: int) -> Phrase:
    return Phrase(best["transcript"], _words(best), channel=channel)


def _utterance(part: Any) -> Phrase:
    start, end = seconds(part.get("start")), seconds(part.get("end"))
    return Phrase(part["transcript"], _words(part), start, end, part.get("speaker"), part.get("channel"))


def _paragraphs(best: Any) -> Any:
    return get(best, "paragraphs", "paragraphs") or []


def _sentences(best: Any, channel: int) -> list[Phrase]:
    phrases = [
        Phrase(each["text"], (), seconds(each["start"]), seconds(each["end"]), paragraph.get("speaker"), channel)
        for paragraph in _paragraphs(best)
        for each in paragraph["sentences"]
    ]
    return share_words(phrases, _words(best)) if phrases else [_channel(best, channel)]

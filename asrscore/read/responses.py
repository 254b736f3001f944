"""The JSON that recognizers return for one recording. Each parser gives None for a document that is not its own."""

from collections.abc import Callable, Iterable
from typing import Any

from asrscore.read import names
from asrscore.read.source import Source
from asrscore.read.table import Table
from asrscore.read.transcript import Transcript

# The transcript, or None for a failed request, and its words with their confidences.
Response = tuple[str | None, list[dict[str, Any]]]


def _holds(value: Any, *path: str | int) -> bool:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return False
    return True


def _words(items: Iterable[dict[str, Any]], word: str, confidence: str = "confidence") -> list[dict[str, Any]]:
    return [{"word": item[word], "prob": item[confidence]} for item in items if item.get(confidence) is not None]


def _timed_words(items: Iterable[dict[str, Any]], word: str) -> list[dict[str, Any]]:
    """For responses whose times, speakers and confidences have the native format's names and units."""
    return [item | {"word": item[word]} for item in items]


def _deepgram(doc: Any) -> Response | None:
    if _holds(doc, "err_code"):
        return None, []
    if not _holds(doc, "results", "channels"):
        return None
    best = [channel["alternatives"][0] for channel in doc["results"]["channels"]]
    words = [{"punctuated_word": word["word"], **word} for channel in best for word in channel.get("words", [])]
    if len(best) > 1 and words:
        words.sort(key=lambda word: word["start"])
        return " ".join(word["punctuated_word"] for word in words), _timed_words(words, "punctuated_word")
    return " ".join(channel["transcript"] for channel in best), _timed_words(words, "punctuated_word")


def _aws(doc: Any) -> Response | None:
    if not _holds(doc, "results", "transcripts"):
        return None
    spoken = (item["alternatives"][0] for item in doc["results"].get("items", []) if item["type"] == "pronunciation")
    return " ".join(part["transcript"] for part in doc["results"]["transcripts"]), _words(spoken, "content")


def _speechmatics(doc: Any) -> Response | None:
    if _holds(doc, "job") and _holds(doc, "words"):
        return " ".join(word["name"] for word in doc["words"]), _words(doc["words"], "name")
    if not (_holds(doc, "results", 0, "alternatives", 0, "content") or (_holds(doc, "job") and _holds(doc, "results"))):
        return None
    items = [
        (item["type"] == "punctuation", item["alternatives"][0]) for item in doc["results"] if item.get("alternatives")
    ]
    text = "".join(("" if attached else " ") + best["content"] for attached, best in items)
    return text, _words((best for attached, best in items if not attached), "content")


def _google(doc: Any) -> Response | None:
    doc = doc["response"] if _holds(doc, "response", "results") else doc
    if not (
        _holds(doc, "results", 0, "alternatives") or _holds(doc, "totalBilledTime") or doc in ({}, {"results": []})
    ):
        return None
    # With diarization a last result repeats every word and has no transcript.
    best = [
        result["alternatives"][0]
        for result in doc.get("results", [])
        if _holds(result, "alternatives", 0, "transcript")
    ]
    words = (word for part in best if part["transcript"] for word in part.get("words", []))
    return " ".join(part["transcript"] for part in best), _words(words, "word")


def _azure_batch(doc: Any) -> Response | None:
    if not _holds(doc, "combinedRecognizedPhrases"):
        return None
    phrases = sorted(doc.get("recognizedPhrases", []), key=lambda phrase: phrase.get("offsetInTicks", 0))
    best = [phrase["nBest"][0] for phrase in phrases if phrase.get("nBest")] or doc["combinedRecognizedPhrases"]
    return " ".join(part["display"] for part in best), _words(
        (word for part in best for word in part.get("words") or []), "word"
    )


def _azure(doc: Any) -> Response | None:
    if _holds(doc, "combinedPhrases"):
        return " ".join(phrase["text"] for phrase in doc.get("phrases") or doc["combinedPhrases"]), []
    phrases = doc if isinstance(doc, list) else [doc]
    if not _holds(phrases, 0, "RecognitionStatus"):
        return None
    if any(phrase["RecognitionStatus"] == "Error" for phrase in phrases):
        return None, []
    best = [(phrase.get("NBest") or [{}])[0] for phrase in phrases]
    texts = (phrase.get("DisplayText") or part.get("Display", "") for phrase, part in zip(phrases, best, strict=True))
    return " ".join(texts), _words((word for part in best for word in part.get("Words") or []), "Word", "Confidence")


def _assemblyai(doc: Any) -> Response | None:
    if not (
        _holds(doc, "status")
        and (_holds(doc, "audio_url") or _holds(doc, "acoustic_model") or _holds(doc, "audio_duration"))
    ):
        return None
    return (doc["text"] or "") if doc["status"] == "completed" else None, _words(doc.get("words") or [], "text")


def _whisper(doc: Any) -> Response | None:
    if _holds(doc, "transcription", 0, "offsets"):  # whisper.cpp
        return "".join(segment["text"] for segment in doc["transcription"]), []
    if not isinstance(doc, dict) or names.find(doc, names.ID + names.AUDIO + names.REF + names.HYP + names.ARM):
        return None
    if not isinstance(doc.get("text"), str) and not isinstance(doc.get("segments"), list):
        return None
    segments = doc.get("segments") or []
    words = _timed_words((word for segment in segments for word in segment.get("words") or []), "word")
    return doc["text"] if "text" in doc else " ".join(segment["text"] for segment in segments), words


PARSERS: dict[str, Callable[[Any], Response | None]] = {
    "Deepgram": _deepgram,
    "AWS Transcribe": _aws,
    "Speechmatics": _speechmatics,
    "Google": _google,
    "Azure batch": _azure_batch,
    "Azure": _azure,
    "AssemblyAI": _assemblyai,
    "Whisper JSON": _whisper,
}


def read(source: Source, document: Any) -> Table | None:
    for format, parse in PARSERS.items():
        try:
            if response := parse(document):
                text, words = response
                text = text and " ".join(text.split())
                return Table.of_transcript(source, format, Transcript(text, words) if text and words else text)
        except (LookupError, TypeError, AttributeError) as error:
            cause = f"the field {error} is missing" if isinstance(error, KeyError) else "a field has an unexpected type"
            raise source.error(None, f"this looks like a response of {format}, but {cause}") from error
    return None

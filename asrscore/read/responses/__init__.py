"""The JSON that recognizers return for one recording."""

from collections.abc import Callable
from typing import Any, NamedTuple

from asrscore.read import names
from asrscore.read.responses import (
    assemblyai,
    aws,
    azure,
    chat,
    deepgram,
    elevenlabs,
    failures,
    gladia,
    google,
    revai,
    soniox,
    speechmatics,
    vosk,
    whisper,
)
from asrscore.read.responses.fields import has_column
from asrscore.read.source import Source
from asrscore.read.table import Table
from asrscore.read.transcript import Cell


class Parser(NamedTuple):
    """`parse` gives one recording's cell, or a cell per file. It may assume that the document is well formed."""

    matches: Callable[[Any], bool]
    parse: Callable[[Any], Cell | dict[str, Cell]]


# The first that matches reads the document, so the loosest shapes come last.
PARSERS = {
    "Deepgram": Parser(deepgram.matches, deepgram.parse),
    "AWS Transcribe": Parser(aws.matches, aws.parse),
    "Speechmatics": Parser(speechmatics.matches, speechmatics.parse),
    "Speechmatics v1": Parser(speechmatics.matches_v1, speechmatics.parse_v1),
    "Google": Parser(google.matches, google.parse),
    "Azure batch": Parser(azure.matches_batch, azure.parse_batch),
    "Azure fast": Parser(azure.matches_fast, azure.parse_fast),
    "Azure": Parser(azure.matches_short, azure.parse_short),
    "AssemblyAI": Parser(assemblyai.matches, assemblyai.parse),
    "Rev AI": Parser(revai.matches, revai.parse),
    "Gladia": Parser(gladia.matches, gladia.parse),
    "Soniox": Parser(soniox.matches, soniox.parse),
    "ElevenLabs": Parser(elevenlabs.matches, elevenlabs.parse),
    "Vosk": Parser(vosk.matches, vosk.parse),
    "whisper.cpp": Parser(whisper.matches_cpp, whisper.parse_cpp),
    "Hugging Face pipeline": Parser(whisper.matches_pipeline, whisper.parse_pipeline),
    "Mistral Voxtral": Parser(whisper.matches_voxtral, whisper.parse_voxtral),
    "chat completion": Parser(chat.matches_completion, chat.parse_completion),
    "Gemini": Parser(chat.matches_gemini, chat.parse_gemini),
    "failed request": Parser(failures.matches, lambda _: None),
    "WhisperX": Parser(whisper.matches_whisperx, whisper.parse),
    "OpenAI": Parser(whisper.matches_openai, whisper.parse),
    "Whisper JSON": Parser(whisper.matches, whisper.parse),
}


def read(source: Source, document: Any) -> Table | None:
    """None for a document that is no recognizer's response. For JSON lines, `document` is the list of their values."""
    format = next((format for format, parser in PARSERS.items() if parser.matches(document)), None)
    if format is None or has_column(document, names.REF + names.HYP):
        return None
    cell = _parse(source, format, document)
    if isinstance(cell, dict):
        return Table.of(
            source, format, {"id": list(cell), "text": list(cell.values())}, [0] * len(cell), is_response=True
        )
    if cell == "" and failures.names_error(document):
        cell = None
    return Table.of_transcript(source, format, cell, is_response=True)


def _parse(source: Source, format: str, document: Any) -> Cell | dict[str, Cell]:
    try:
        return PARSERS[format].parse(document)
    except google.StoredElsewhere as error:
        raise source.error(None, f"this response of {format} holds no transcript: it was written to {error}") from error
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else "a field has an unexpected type"
        raise source.error(None, f"this looks like a response of {format}, but {cause}") from error

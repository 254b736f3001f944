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
from asrscore.read.table import Columns, Format, Table
from asrscore.read.transcript import Cell


class Parser(NamedTuple):
    """`parse` gives one recording's cell, or a cell per file. It may assume that the document is well formed."""

    name: str
    matches: Callable[[Any], bool]
    parse: Callable[[Any], Cell | dict[str, Cell]]


# The first that matches reads the document, so the loosest shapes come last.
PARSERS = (
    Parser("Deepgram", deepgram.matches, deepgram.parse),
    Parser("AWS Transcribe", aws.matches, aws.parse),
    Parser("Speechmatics", speechmatics.matches, speechmatics.parse),
    Parser("Speechmatics v1", speechmatics.matches_v1, speechmatics.parse_v1),
    Parser("Google", google.matches, google.parse),
    Parser("Azure batch", azure.matches_batch, azure.parse_batch),
    Parser("Azure fast", azure.matches_fast, azure.parse_fast),
    Parser("Azure", azure.matches_short, azure.parse_short),
    Parser("AssemblyAI", assemblyai.matches, assemblyai.parse),
    Parser("Rev AI", revai.matches, revai.parse),
    Parser("Gladia", gladia.matches, gladia.parse),
    Parser("Soniox", soniox.matches, soniox.parse),
    Parser("ElevenLabs", elevenlabs.matches, elevenlabs.parse),
    Parser("Vosk", vosk.matches, vosk.parse),
    Parser("whisper.cpp", whisper.matches_cpp, whisper.parse_cpp),
    Parser("Hugging Face pipeline", whisper.matches_pipeline, whisper.parse_pipeline),
    Parser("Mistral Voxtral", whisper.matches_voxtral, whisper.parse_voxtral),
    Parser("chat completion", chat.matches_completion, chat.parse_completion),
    Parser("Gemini", chat.matches_gemini, chat.parse_gemini),
    Parser("failed request", failures.matches, lambda _: None),
    Parser("WhisperX", whisper.matches_whisperx, whisper.parse),
    Parser("OpenAI", whisper.matches_openai, whisper.parse),
    Parser("Whisper JSON", whisper.matches, whisper.parse),
)


def read(source: Source, document: Any) -> Table | None:
    """None for a document that is no recognizer's response. For JSON lines, `document` is the list of their values."""
    parser = next((parser for parser in PARSERS if parser.matches(document)), None)
    if parser is None or has_column(document, names.REF + names.HYP):
        return None
    cell = _parse(source, parser, document)
    details = {"format_detail": parser.name, "is_response": True}
    if isinstance(cell, dict):
        columns: Columns = {"id": list(cell), "text": list(cell.values())}
        return Table.of(source, Format.RESPONSE, columns, [0] * len(cell), **details)
    if cell == "" and failures.names_error(document):
        cell = None
    return Table.of_transcript(source, Format.RESPONSE, cell, **details)


def _parse(source: Source, parser: Parser, document: Any) -> Cell | dict[str, Cell]:
    try:
        return parser.parse(document)
    except google.StoredElsewhere as error:
        cause = f"this response of {parser.name} holds no transcript: it was written to {error}"
        raise source.error(None, cause) from error
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else "a field has an unexpected type"
        raise source.error(None, f"this looks like a response of {parser.name}, but {cause}") from error

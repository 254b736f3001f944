"""Which reader takes which file."""

from collections.abc import Callable

from asrscore.read import excel, json_rows, parquet, plain, rev, sclite, subtitles
from asrscore.read.source import Source
from asrscore.read.table import Table

Reader = Callable[[Source], Table]

# The formats that a suffix or a whole name settles.
READERS: dict[str, Reader] = {
    ".json": json_rows.read,
    ".jsonl": json_rows.read,
    ".ndjson": json_rows.read,
    ".nlp": rev.read,
    ".srt": subtitles.read_srt,
    ".vtt": subtitles.read_vtt,
    ".parquet": parquet.read,
    ".trn": sclite.read_trn,
    ".stm": sclite.read_stm,
    ".ctm": sclite.read_ctm,
    "utt2spk": plain.read_utt2spk,
}
# The kinds of plain text, which its contents must tell apart.
TEXT_READERS: dict[str, Reader] = {
    "kaldi": plain.read_kaldi,
    "trn": sclite.read_trn,
    "lines": plain.read_lines,
    "transcript": plain.read_transcript,
    "numbered": plain.read_numbered,
    "icefall": plain.read_icefall,
    "json": json_rows.read,
    "srt": subtitles.read_srt,
    "vtt": subtitles.read_vtt,
}
DELIMITED_SUFFIXES = (".tsv", ".csv")
TEXT_SUFFIXES = (".txt", ".ref", ".hyp", ".lab", ".list")
DOCUMENT_SUFFIXES = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf", ".html", ".htm")


def reader_for(source: Source) -> Reader | None:
    return READERS.get(source.suffix) or READERS.get(source.path.name.lower())


def is_plain_text(source: Source) -> bool:
    """Whether only its contents can tell how to read it, as for `.txt` and any unknown suffix."""
    return not reader_for(source) and source.suffix not in (*DELIMITED_SUFFIXES, *excel.SUFFIXES, *DOCUMENT_SUFFIXES)


def is_known(source: Source) -> bool:
    """Whether its name marks it as worth reading, when it is found in a folder."""
    suffixes = (*TEXT_SUFFIXES, *DELIMITED_SUFFIXES, *excel.SUFFIXES)
    return bool(reader_for(source)) or source.suffix in suffixes or source.path.name.lower() == "text"

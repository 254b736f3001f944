"""Which reader takes which file."""

from collections.abc import Callable

from asrscore.read import delimited, excel, json_rows, parquet, plain, rev, sclite, subtitles
from asrscore.read.source import PROJECT_SUFFIX, Source
from asrscore.read.table import Table

# By suffix or whole name. Of several files with one recording's transcript, the earliest here is read.
READERS: dict[str, Callable[[Source], Table]] = {
    ".json": json_rows.read,
    ".jsonl": json_rows.read,
    ".ndjson": json_rows.read,
    ".nlp": rev.read,
    ".txt": plain.read,
    ".srt": subtitles.read_srt,
    ".vtt": subtitles.read_vtt,
    ".tsv": delimited.read,
    ".csv": delimited.read,
    ".xlsx": excel.read,
    ".xlsm": excel.read,
    ".xls": excel.read,
    ".parquet": parquet.read,
    ".trn": sclite.read_trn,
    ".stm": sclite.read_stm,
    ".ctm": sclite.read_ctm,
    ".ref": plain.read,
    ".hyp": plain.read,
    ".lab": plain.read,
    "text": plain.read,
    "utt2spk": plain.read_utt2spk,
}


def reader_for(source: Source) -> Callable[[Source], Table] | None:
    return READERS.get(source.suffix) or READERS.get(source.path.name.lower())


def is_plain_text(source: Source) -> bool:
    return (reader_for(source) or plain.read) is plain.read


def read_file(source: Source, read_as: str | None = None) -> Table:
    """A file of unknown suffix is plain text, and `read_as` settles which kind."""
    if source.suffix == PROJECT_SUFFIX:
        raise source.error(None, "a project is opened alone, and not among other files")
    read_as = read_as or source.read_as
    if read_as and is_plain_text(source):
        return plain.READ_AS[read_as](source)
    return (reader_for(source) or plain.read)(source)

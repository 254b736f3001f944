"""Readings of a file that depend on the files beside it."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.read import plain, sclite
from asrscore.read.table import Table


def _last_written_line(table: Table) -> int:
    return max((line for line, text in zip(table.lines, table.columns["text"], strict=True) if text.strip()), default=0)


def _as_transcript(table: Table) -> Table:
    return replace(plain.read_transcript(table.sources[0]), name=table.name, folders=table.folders)


def _settle_lines(tables: Sequence[Table], settled: Sequence[bool]) -> list[Table]:
    """Plain files are matched line by line, unless they stand beside whole transcripts."""
    written = {table: _last_written_line(table) for table in tables if table.shape == "lines"}
    if not written:
        return list(tables)
    longest = max(written, key=written.__getitem__)
    short = [table for table in written if len(table) < written[longest]]
    beside_transcripts = any(table.shape == "files" for table in tables)
    stay_lines = any(
        is_settled and written.get(table, 0) > 1 for table, is_settled in zip(tables, settled, strict=True)
    )
    if not stay_lines and (beside_transcripts or (short and all(written[table] <= 1 for table in short))):
        whole = {table: _as_transcript(table) for table in written}
        return [
            whole[table].noting("read as one transcript") if written.get(table, 0) > 1 else whole.get(table, table)
            for table in tables
        ]
    if short:
        cause = (
            f"it has {len(short[0]):,} lines and {longest.name} has {written[longest]:,}, "
            "so they cannot be matched line by line"
        )
        raise InputError.at(
            short[0].name,
            None,
            cause,
            "--read-as transcript scores each file as one transcript, "
            "and --read-as kaldi takes each line's first word as its id",
        )
    rows = max(written[longest], 1)
    cut = {
        table: replace(table, columns={"text": table.columns["text"][:rows]}, lines=table.lines[:rows])
        for table in written
    }
    return [cut.get(table, table) for table in tables]


def fitted(tables: Sequence[Table], settled: Sequence[bool]) -> list[Table]:
    """The tables, cut to fit each other. One that is `settled` as lines stays lines."""
    for table in tables:
        if not len(table):
            raise InputError.at(table.name, None, "the file has no rows")
    stm = next((table for table in tables if table.format == "sclite stm"), None)
    return [
        sclite.cut_to_segments(table, stm) if stm and table.format == "sclite ctm" else table
        for table in _settle_lines(tables, settled)
    ]

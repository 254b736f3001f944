"""A folder's files as tables: one for files that continue one another, and one each for those that repeat ids."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError, counted, quoted
from asrscore.read import names, plain
from asrscore.read.cells import labels
from asrscore.read.disk import is_hidden
from asrscore.read.formats import READERS, is_plain_text, read_file, reader_for
from asrscore.read.source import Source
from asrscore.read.table import Table, merge

_PAPERWORK = re.compile(r"(readme|licen[cs]e|notice|changelog)\b", re.IGNORECASE)
_FIRST_WORD, _LAST_WORD = re.compile(r"^([^_.-]+)[_.-]"), re.compile(r"[_.-]([^_.-]+)$")


def read_folder(folder: PurePosixPath, sources: Sequence[Source], read_as: str | None) -> list[Table]:
    visible = [source for source in sources if not is_hidden(source.path.parts[len(folder.parts) :])]
    readable = [source for source in visible if reader_for(source) and not _PAPERWORK.match(source.path.name)]
    if not readable:
        raise InputError.at(str(folder), None, "the folder holds no transcripts in a format that asrscore reads")
    tables = _read_tree(folder, readable, read_as)
    if skipped := sorted({source.name for source in visible} - {source.name for source in readable}):
        notice = f"{folder}: skipped {counted(len(skipped), 'file')} of other kinds: {quoted(skipped)}"
        tables[0] = replace(tables[0], notices=(*tables[0].notices, notice))
    return tables


def references_first(tables: Iterable[Table]) -> list[Table]:
    """For files that come in no order of the user's."""

    def rank(table: Table) -> tuple[bool, bool]:
        has_outputs = names.find(table.columns, names.ARM) and not names.find(table.columns, names.REF)
        return not names.find(table.columns, names.REF), bool(has_outputs) or not names.suggests_references(table.name)

    return sorted(tables, key=rank)


def _read_tree(folder: PurePosixPath, sources: Sequence[Source], read_as: str | None) -> list[Table]:
    own, below = [], defaultdict(list)
    prefix = len(folder.parts)
    for source in sorted(sources, key=lambda source: source.name):
        parts = source.path.parts
        if len(parts) == prefix + 1:
            own.append(source)
        else:
            below[parts[prefix]].append(source)
    tables = [_read_member(source, read_as, len(own)) for source in own]
    transcripts = [table for table in tables if table.shape == "files"]
    tables = [table for table in tables if table.shape != "files"]
    if transcripts:
        tables += by_name_pattern(folder, transcripts) or [one_arm(str(folder), folder.name, transcripts)]
    for name, files in below.items():
        tables += _read_tree(folder / name, files, read_as)
    texts = [table for table in tables if names.find(table.columns, names.TEXT + names.REF + names.HYP)]
    if not texts or not _continue_one_another(texts):
        return references_first(tables)
    # A folder that only wraps another keeps the inner one's name.
    merged = texts[0] if len(texts) == 1 and below else merge(str(folder), folder.name, texts)
    return [merged, *(table for table in tables if table not in texts)]


def _read_member(source: Source, read_as: str | None, files: int) -> Table:
    """In a folder a text file is one transcript, unless it plainly lists utterances."""
    table = read_file(source, read_as)
    if read_as or not is_plain_text(source):
        return table
    one_word_id = len(table) == 1 and table.format == "Kaldi text" and not plain.has_kaldi_name(source)
    by_line = table.shape == "lines" and not (files > 1 and table.stem.lower() in names.REF + names.HYP)
    return plain.read_transcript(source) if by_line or one_word_id else table


def _continue_one_another(tables: Sequence[Table]) -> bool:
    if len({(table.shape, names.find(table.columns, names.REF) is None) for table in tables}) > 1:
        return False
    if len({names.suggests_references(table.name) for table in tables}) > 1:
        return False
    ids: list[str] = []
    for table in tables:
        if not (column := names.find(table.columns, names.ID + names.AUDIO)):
            return len(tables) == 1
        ids += set(labels(table.columns[column]))
    return len(set(ids)) == len(ids)


def one_arm(name: str, stem: str, transcripts: Sequence[Table]) -> Table:
    """Whisper writes each transcript in five formats; one of them is read."""
    preference = {suffix: rank for rank, suffix in enumerate(READERS)}
    chosen: dict[str, Table] = {}
    for table in sorted(transcripts, key=lambda table: preference.get(table.sources[0].suffix, len(preference))):
        chosen.setdefault(table.stem, table)
    merged = merge(name, stem, [chosen[key] for key in sorted(chosen)])
    twins = [table.name for table in transcripts if chosen[table.stem] is not table]
    return (
        merged.noting(f"skipped {counted(len(twins), 'file')} with the stem of another: {quoted(twins)}")
        if twins
        else merged
    )


def by_name_pattern(folder: PurePosixPath, transcripts: Sequence[Table]) -> list[Table]:
    """A table for each tag in names like call1_truth.txt and call1_asr.json, if one of the tags means references."""
    for tag in (_LAST_WORD, _FIRST_WORD):
        families = grouped(transcripts, lambda table: (found := tag.search(table.stem)) and found[1])  # noqa: B023
        if len(families) > 1 and None not in families and any(names.suggests_references(str(key)) for key in families):
            return [one_arm(str(folder / f"*{key}*"), str(key), members) for key, members in families.items()]
    return []


def grouped(tables: Iterable[Table], key: Callable[[Table], str | None]) -> dict[str | None, list[Table]]:
    groups = defaultdict(list)
    for table in tables:
        groups[key(table)].append(table)
    return groups

"""The two ways in: paths on this machine, and uploads."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NoReturn

from asrscore import limits
from asrscore.errors import InputError
from asrscore.read import folders, plain
from asrscore.read.archives import Unpacker
from asrscore.read.formats import is_plain_text, read_file, reader_for
from asrscore.read.source import AUDIO_SUFFIXES, Source
from asrscore.read.table import Table

StrPath = str | os.PathLike[str]


def _unreadable(error: OSError) -> NoReturn:
    raise InputError.at(str(error.filename), None, str(error.strerror).lower()) from error


def source_at(path: StrPath, folder: Path | None = None) -> Source:
    name = os.fspath(path).replace(os.sep, "/")
    try:
        with open(path, "rb", buffering=0) as file:
            return Source(name, file.read(), folder or Path(path).parent.resolve())
    except OSError as error:
        _unreadable(error)


def _sources_under(root: str) -> Iterator[Source]:
    for parent, subfolders, files in os.walk(root, onerror=_unreadable, followlinks=True):
        resolved = Path(parent).resolve()
        if any(resolved == above.resolve() for above in Path(parent).parents if above.is_relative_to(root)):
            raise InputError.at(parent, None, "the link leads back to a folder that holds it")
        subfolders[:] = [name for name in subfolders if not folders.is_hidden([name])]
        for name in files:
            file = os.path.join(parent, name)
            if not folders.is_hidden([name]) and not name.lower().endswith(AUDIO_SUFFIXES) and os.path.isfile(file):
                yield source_at(file, resolved)


def read_paths(paths: Sequence[StrPath], read_as: str | None = None) -> list[Table]:
    unpack = Unpacker()
    tables: list[Table] = []
    for path in map(Path, paths):
        if path.is_dir():
            root = os.path.abspath(path) if path.name in ("", "..") else str(path)
            sources = [source for found in _sources_under(root) for source in unpack(found)]
            tables += folders.read_folder(PurePosixPath(Path(root).as_posix()), sources, read_as)
        elif path.suffix.lower() == ".zip":
            archive = source_at(path)
            sources = [source for source in unpack(archive) if source.suffix not in AUDIO_SUFFIXES]
            tables += folders.read_folder(archive.path.with_suffix(""), sources, read_as)
        else:
            tables += [read_file(source, read_as) for source in unpack(source_at(path))]
    speakers = (
        Path(paths[0]).with_name("utt2spk")
        if tables and tables[0].format == "Kaldi text" and Path(paths[0]).is_file()
        else None
    )
    if speakers and speakers.is_file() and speakers not in map(Path, paths):
        tables.append(replace(read_file(source_at(speakers)), optional=True))
    return tables


def read_uploads(files: Iterable[tuple[str, bytes]]) -> tuple[list[Table], dict[str, bytes]]:
    """Tables, and audio by file name. Nothing here touches the disk."""
    unpack = Unpacker()
    audio: dict[str, bytes] = {}
    loose: list[Table] = []
    in_folder = defaultdict(list)
    for name, data in files:
        upload = Source(name.replace("\\", "/").lstrip("/"), data)
        if len(data) > limits.UPLOAD_MEGABYTES * 2**20:
            raise upload.error(None, f"the file is larger than the limit of {limits.UPLOAD_MEGABYTES} MB")
        for source in unpack(upload):
            if source.suffix in AUDIO_SUFFIXES:
                audio[source.name] = source.data
            elif len(source.path.parts) > 1:
                in_folder[source.path.parts[0]].append(source)
            else:
                loose.append(read_file(source))
    tables = _group_loose(loose)
    for folder, sources in in_folder.items():
        if not audio or any(map(reader_for, sources)):
            tables += folders.read_folder(PurePosixPath(folder), sources, None)
    return folders.references_first(tables), audio


def _group_loose(tables: list[Table]) -> list[Table]:
    """Transcripts dropped without their folders are sorted into arms by a tag in their names, or else by suffix."""
    singles = {
        table: plain.read_transcript(table.sources[0]) if table.shape == "lines" else table
        for table in tables
        if table.shape != "rows"
    }
    rest = [table for table in tables if table not in singles]
    families = folders.by_name_pattern(PurePosixPath(), list(singles.values()))
    if any(len(family) > 1 for family in families):
        return rest + families
    by_suffix = folders.grouped(singles.values(), lambda table: table.sources[0].suffix)
    stems = {table.stem for table in singles}
    if len(by_suffix) > 1 and 1 < len(stems) <= len(singles) / 1.5:
        return rest + [
            folders.one_arm(f"*{suffix}", str(suffix).lstrip("."), members) for suffix, members in by_suffix.items()
        ]
    return tables


def reread(table: Table, read_as: str) -> Table:
    return read_file(table.sources[0], read_as) if can_reread(table) else table


def can_reread(table: Table) -> bool:
    return len(table.sources) == 1 and is_plain_text(table.sources[0])


def digest(table: Table) -> str:
    """SHA-256 of the file, or of a folder's files one after another."""
    sha = hashlib.sha256()
    for source in table.sources:
        sha.update(source.data)
    return sha.hexdigest()

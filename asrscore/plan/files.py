"""Files to tables, by the two ways in: paths on this machine, and uploads."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from asrscore import limits
from asrscore.errors import InputError, quoted
from asrscore.plan import folders
from asrscore.plan.columns import chosen_columns
from asrscore.plan.model import CHOSEN, Decision, Plan
from asrscore.read import plain
from asrscore.read.archives import Unpacker
from asrscore.read.disk import StrPath, name_of, source_at, sources_under
from asrscore.read.formats import read_file, reader_for
from asrscore.read.source import AUDIO_SUFFIXES, Source
from asrscore.read.table import Table


@dataclass(frozen=True)
class Given:
    """Files that the user gave together: their tables, what the user chose for each, and any uploaded audio."""

    tables: Sequence[Table] = ()
    chosen: Sequence[Plan] = ()
    audio: Sequence[Source] = ()

    def with_audio_in(self, folder: Path | None) -> "Given":
        if folder is None:
            return self
        return replace(self, tables=[replace(table, folders=(folder, *table.folders)) for table in self.tables])


def read_paths(
    paths: Sequence[StrPath],
    chosen: Plan | None = None,
    *,
    meta: StrPath | None = None,
    read_as: str | None = None,
    short_names: bool = False,
) -> Given:
    """The tables at `paths`, each with the same choices, then that of `meta`.

    With `short_names`, a table's name does not show where on this machine it lies.
    """
    if read_as and read_as not in plain.READ_AS:
        raise InputError(f"read_as must be one of {quoted(plain.READ_AS, 9)}")
    chosen, unpack = chosen or Plan(), Unpacker()
    every_path = [Path(path) for path in (*paths, meta) if path]

    def read(path: Path, read_as: str | None = None) -> list[Table]:
        return _read_path(path, name_of(path, every_path if short_names else ()), unpack, read_as)

    tables = [table for path in paths for table in read(Path(path), read_as)]
    if tables and tables[0].format == "Kaldi text" and every_path[0].is_file():
        speakers = every_path[0].with_name("utt2spk")
        if speakers.is_file() and speakers not in every_path:
            tables += (replace(table, optional=True) for table in read(speakers))
    extra = read(Path(meta)) if meta else []
    every = tables + extra
    for column, role in chosen.columns.items():
        if every and not any(chosen_columns(table, Plan(columns={column: role})) for table in every):
            raise InputError(f"no file has a column {column!r}; {every[-1].name} has {quoted(every[-1].columns, 12)}")
    as_metadata = replace(chosen, role=Decision("metadata", CHOSEN), arm=None)
    return Given(every, [chosen] * len(tables) + [as_metadata] * len(extra))


def _read_path(path: Path, name: str, unpack: Unpacker, read_as: str | None) -> list[Table]:
    if path.is_dir():
        sources = [source for found in sources_under(path, name) for source in unpack(found)]
        return folders.read_folder(PurePosixPath(name), sources, read_as)
    file = source_at(path, name)
    if file.suffix == ".zip":
        sources = [source for source in unpack(file) if source.suffix not in AUDIO_SUFFIXES]
        return folders.read_folder(file.path.with_suffix(""), sources, read_as)
    return [read_file(source, read_as) for source in unpack(file)]


def read_uploads(files: Iterable[tuple[str, bytes]]) -> Given:
    """Nothing here touches the disk."""
    unpack = Unpacker()
    audio: list[Source] = []
    loose: list[Table] = []
    in_folder = defaultdict(list)
    for name, data in files:
        upload = Source(name.replace("\\", "/").lstrip("/"), data)
        if len(data) > limits.UPLOAD_MEGABYTES * 2**20:
            raise upload.error(None, f"the file is larger than the limit of {limits.UPLOAD_MEGABYTES} MB")
        for source in unpack(upload):
            if source.suffix in AUDIO_SUFFIXES:
                audio.append(source)
            elif len(source.path.parts) > 1:
                in_folder[source.path.parts[0]].append(source)
            else:
                loose.append(read_file(source))
    tables = _group_loose(loose)
    for folder, sources in in_folder.items():
        if not audio or any(map(reader_for, sources)):
            tables += folders.read_folder(PurePosixPath(folder), sources, None)
    return Given(folders.references_first(tables), [Plan()] * len(tables), audio)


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

"""Files to tables, by the two ways in: paths on this machine, and uploads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from asrscore import limits
from asrscore.errors import InputError, quoted
from asrscore.plan import column_names, families, layout, shards
from asrscore.plan.folders import FolderReader
from asrscore.plan.hints import Hint, hint_of, suggests_references
from asrscore.plan.model import Decision, Plan, PlannedTable
from asrscore.read import formats, names
from asrscore.read.archives import Unpacker
from asrscore.read.disk import StrPath, is_hidden, name_of, source_at, sources_under
from asrscore.read.source import AUDIO_SUFFIXES, PROJECT_SUFFIX, Source
from asrscore.read.table import Format, Table


@dataclass(frozen=True)
class Given:
    """Files that the user gave together: their tables, whose plans hold the user's choices, and any uploaded audio."""

    tables: Sequence[PlannedTable] = ()
    audio: Sequence[Source] = ()
    # The ids of the project's inputs whose places the tables take, one each.
    replaces: Sequence[str] = ()

    @property
    def name(self) -> str:
        """A name for a project of these files: their common folder if they are a tree, or else the first's stem."""
        tables = [each.table for each in self.tables]
        first, *others = (PurePosixPath(table.name) for table in tables)
        shared = next((own.name for own in first.parents if all(own in other.parents for other in others)), "")
        is_tree = any(other.parent != first.parent for other in others) or any(table.files for table in tables)
        return shared if others and is_tree and shared else tables[0].stem

    def with_audio_in(self, *folders: Path) -> Given:
        def looking_there(table: Table) -> Table:
            return replace(table, folders=(*folders, *table.folders))

        return replace(self, tables=[replace(each, table=looking_there(each.table)) for each in self.tables])


def read_paths(
    paths: Sequence[StrPath],
    chosen: Plan | None = None,
    *,
    meta: StrPath | None = None,
    ref_files: Sequence[StrPath] = (),
    short_names: bool = False,
) -> Given:
    """The tables at `paths`, each with the same choices, then that of `meta`. `ref_files` hold the references.

    With `short_names`, a table's name does not show where on this machine it lies.
    """
    chosen, references = chosen or Plan(), list(map(Path, ref_files))
    named = list(dict.fromkeys([*references, *map(Path, paths)]))
    every = [*named, *([Path(meta)] if meta else [])]
    shown = {path: name_of(path, every if short_names else ()) for path in every}
    found = _files_at(shown)
    leading = references or _likely_references(named)
    sources = [source for own in found.values() for source in own]
    folders = FolderReader(chosen, sources, [shown[path].removesuffix(".zip") for path in leading])

    def read(path: Path) -> list[PlannedTable]:
        if path.is_dir():
            return folders.read(PurePosixPath(shown[path]), found[path])
        if path.suffix.lower() == ".zip":
            return folders.read(PurePosixPath(shown[path]).with_suffix(""), found[path])
        return [each for source in found[path] for each in layout.read_sheets(source, chosen)]

    tables = [each for path in references for each in _as_references(read(path))]
    # The references may lie in a folder that is named too.
    taken = {_place(source) for each in tables for source in each.table.sources}
    for path in named[len(set(references)) :]:
        own = [each for each in read(path) if not each.table.sources or {*map(_place, each.table.sources)} - taken]
        tables += own if tables else _as_first(own)
    if named:
        tables += _speakers_beside(named[0], tables[0], every, shown[named[0]])
    tables = shards.with_shards_merged(tables)
    if not references and not any(path.is_dir() for path in named):
        tables = families.of_named_files(tables)
    if meta:
        tables += [_in_role(each, "metadata") for each in read(Path(meta))]
    _check_choices(chosen, tables)
    return Given(tables)


def _likely_references(paths: Sequence[Path]) -> list[Path]:
    """The first of several paths, unless it is named as outputs or another is named as references."""
    if len(paths) < 2 or hint_of(paths[0].name) < Hint.NONE:
        return []
    return [] if any(suggests_references(path.name) for path in paths[1:]) else [paths[0]]


def _files_at(shown: dict[Path, str]) -> dict[Path, list[Source]]:
    unpack, found, errors = Unpacker(), {}, []
    for path, name in shown.items():
        try:
            packed = sources_under(path, name) if path.is_dir() else [source_at(path, name)]
            unpacked = [source for each in packed for source in unpack(each)]
            found[path] = [source for source in unpacked if source.suffix not in AUDIO_SUFFIXES or source.name == name]
        except InputError as error:
            errors.append(error)
    if errors:
        raise InputError.of_all(errors)
    return found


def _place(source: Source) -> tuple[Path | None, str]:
    return source.folder, source.path.name


def _in_role(planned: PlannedTable, role: str) -> PlannedTable:
    return replace(planned, plan=replace(planned.plan, role=Decision.chosen(role), arm=None), is_optional=False)


def _main_tables(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Of those at one path, the ones with text that are made of the most files."""
    with_text = [each for each in tables if column_names.text_column(each) or names.find(each.table.columns, names.REF)]
    most_files = max(len(each.table.sources) for each in with_text or tables)
    return [each for each in with_text or tables if len(each.table.sources) == most_files]


def _as_first(tables: list[PlannedTable]) -> list[PlannedTable]:
    """A folder's files are in no order of the user's, so only one that stands out among them is first."""
    main = _main_tables(tables)
    return [replace(each, is_first=True) if main == [each] else each for each in tables]


def _as_references(tables: list[PlannedTable]) -> list[PlannedTable]:
    main, *others = _main_tables(tables)
    if others:
        listed = quoted(each.table.name for each in (main, *others))
        raise InputError(f"--ref-file names several tables ({listed}); name one, and a workbook's with --sheet")
    return [_in_role(each, "references") if each is main else each for each in tables]


def _speakers_beside(path: Path, first: PlannedTable, every: Sequence[Path], name: str) -> list[PlannedTable]:
    speakers = path.parent / "utt2spk"
    if first.table.format != Format.KALDI or not path.is_file() or not speakers.is_file() or speakers in every:
        return []
    source = source_at(speakers, str(PurePosixPath(name).with_name(speakers.name)))
    return [replace(each, is_optional=True) for each in layout.read_sheets(source, Plan())]


def _check_choices(chosen: Plan, tables: Sequence[PlannedTable]) -> None:
    """A choice that fits no file is a mistake."""
    if not tables or any(each.table.faults for each in tables):
        return
    for column in chosen.columns:
        if not any(names.find(each.table.columns, [names.canonical(column)]) for each in tables):
            last = tables[-1].table
            raise InputError(f"no file has a column {column!r}; {last.name} has {quoted(last.columns, 12)}")
    if chosen.sheet and not any(each.plan.is_chosen("sheet") and each.table.format == Format.EXCEL for each in tables):
        sheets = [each.plan.value("sheet") for each in tables if each.table.format == Format.EXCEL]
        raise InputError(f"no file has a sheet {chosen.sheet.value!r}; the sheets are {quoted(sheets, 12) or 'none'}")


def unpacked_uploads(files: Iterable[tuple[str, bytes]]) -> Iterator[Source]:
    """By name, so that the order of an upload does not matter. Nothing here touches the disk."""
    unpack = Unpacker()
    for name, data in sorted(files):
        upload = Source(name.replace("\\", "/").lstrip("/"), data)
        if len(data) > limits.UPLOAD_MEGABYTES * 2**20:
            raise upload.error(None, f"the file is larger than the limit of {limits.UPLOAD_MEGABYTES} MB")
        if upload.suffix == PROJECT_SUFFIX and "/" not in upload.name:
            raise upload.error(None, "a project is opened alone, and not among other files")
        yield from unpack(upload)


def read_uploads(files: Iterable[tuple[str, bytes]]) -> Given:
    audio: list[Source] = []
    in_folder = defaultdict(list)
    for source in unpacked_uploads(files):
        if source.suffix not in AUDIO_SUFFIXES:
            in_folder[source.name.partition("/")[0] if "/" in source.name else ""].append(source)
        elif not is_hidden(source.path.parts):
            audio.append(source)
    loose = [each for source in in_folder.pop("", []) for each in layout.read_sheets(source, Plan())]
    tables = families.of_loose_files(shards.with_shards_merged(loose))
    folders = FolderReader(Plan(), [source for own in in_folder.values() for source in own])
    for folder, sources in in_folder.items():
        if not audio or any(map(formats.is_known, sources)):
            tables += folders.read(PurePosixPath(folder), sources)
    return Given(tables, audio)

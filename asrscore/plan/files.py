"""Files to tables, by the two ways in: paths on this machine, and uploads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from asrscore import limits
from asrscore.errors import InputError, quoted
from asrscore.plan import families, layout
from asrscore.plan.folders import FolderReader
from asrscore.plan.hints import Hint, hint_of
from asrscore.plan.model import Decision, Plan, PlannedTable
from asrscore.read import formats, names, plain
from asrscore.read.archives import Unpacker
from asrscore.read.disk import StrPath, is_hidden, name_of, source_at, sources_under
from asrscore.read.source import AUDIO_SUFFIXES, PROJECT_SUFFIX, Source


@dataclass(frozen=True)
class Given:
    """Files that the user gave together: their tables, whose plans hold the user's choices, and any uploaded audio."""

    tables: Sequence[PlannedTable] = ()
    audio: Sequence[Source] = ()
    # The id of the project's input whose place the one table takes.
    replaces: str = ""

    def with_audio_in(self, folder: Path | None) -> "Given":
        if folder is None:
            return self
        tables = [
            replace(each, table=replace(each.table, folders=(folder, *each.table.folders))) for each in self.tables
        ]
        return replace(self, tables=tables)


def read_paths(
    paths: Sequence[StrPath],
    chosen: Plan | None = None,
    *,
    meta: StrPath | None = None,
    ref_file: StrPath | None = None,
    short_names: bool = False,
) -> Given:
    """The tables at `paths`, each with the same choices, then that of `meta`. `ref_file` holds the references.

    With `short_names`, a table's name does not show where on this machine it lies.
    """
    chosen = chosen or Plan()
    named = list(dict.fromkeys(Path(path) for path in (ref_file, *paths) if path))
    every = [*named, *([Path(meta)] if meta else [])]
    shown = {path: name_of(path, every if short_names else ()) for path in every}
    found = _files_at(shown)
    first_folder = (
        [shown[named[0]].removesuffix(".zip")] if len(named) > 1 and hint_of(named[0].name) >= Hint.NONE else []
    )
    folders = FolderReader(chosen, [source for own in found.values() for source in own], first_folder)

    def read(path: Path) -> list[PlannedTable]:
        if path.is_dir() or path.suffix.lower() == ".zip":
            name = shown[path] if path.is_dir() else shown[path][: -len(".zip")]
            return folders.read(PurePosixPath(name), found[path])
        return [each for source in found[path] for each in layout.read_sheets(source, chosen)]

    by_path = {path: read(path) for path in named}
    if named:
        by_path[named[0]] = _as_first(by_path[named[0]], are_references=bool(ref_file))
        by_path[named[0]] += _speakers_beside(named[0], by_path[named[0]], every, shown[named[0]])
    if ref_file:
        by_path = _without_repeats_of(by_path, named[0])
    tables = families.with_shards_merged([each for own in by_path.values() for each in own])
    for each in read(Path(meta)) if meta else ():
        tables.append(replace(each, plan=replace(each.plan, role=Decision.chosen("metadata"), arm=None)))
    _check_choices(chosen, tables)
    return Given(tables)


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


def _as_first(tables: list[PlannedTable], *, are_references: bool) -> list[PlannedTable]:
    """A folder's files come in no order of the user's, so only one that stands out among them is first."""
    most_files = max(len(each.table.sources) for each in tables)
    main = [each for each in tables if len(each.table.sources) == most_files]
    if len(main) > 1 and are_references:
        listed = quoted(each.table.name for each in main)
        raise InputError(f"--ref-file names several tables ({listed}); name one, and a workbook's with --sheet")
    if len(main) > 1:
        return tables
    first = replace(main[0], is_first=True)
    if are_references:
        first = replace(
            first, is_optional=False, plan=replace(first.plan, role=Decision.chosen("references"), arm=None)
        )
    return [first if each is main[0] else each for each in tables]


def _without_repeats_of(by_path: dict[Path, list[PlannedTable]], references: Path) -> dict[Path, list[PlannedTable]]:
    """The references may lie in a folder that is named too."""
    own = {(source.folder, source.path.name) for each in by_path[references] for source in each.table.sources}

    def is_repeat(planned: PlannedTable) -> bool:
        return all((source.folder, source.path.name) in own for source in planned.table.sources)

    return {
        path: [each for each in tables if path == references or not is_repeat(each)] for path, tables in by_path.items()
    }


def _speakers_beside(path: Path, tables: list[PlannedTable], every: Sequence[Path], name: str) -> list[PlannedTable]:
    speakers = path.parent / "utt2spk"
    if tables[0].table.format != plain.KALDI or not path.is_file() or not speakers.is_file() or speakers in every:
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
    if chosen.sheet and not any(each.plan.is_chosen("sheet") and each.table.format == "Excel" for each in tables):
        sheets = [each.plan.value("sheet") for each in tables if each.table.format == "Excel"]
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
    tables = families.of_loose_files(families.with_shards_merged(loose))
    folders = FolderReader(Plan(), [source for own in in_folder.values() for source in own])
    for folder, sources in in_folder.items():
        if not audio or any(map(formats.is_known, sources)):
            tables += folders.read(PurePosixPath(folder), sources)
    return Given(tables, audio)

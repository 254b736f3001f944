"""A folder's files as tables: one for files that continue one another, and one each for those that repeat ids."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError
from asrscore.plan import families, layout, shards
from asrscore.plan.hints import Hint, hint_of, is_only_paperwork, is_paperwork, suggests_references
from asrscore.plan.ids import without_tags
from asrscore.plan.model import Plan, PlannedTable
from asrscore.plan.resemblance import Likeness, spread
from asrscore.read import formats, names
from asrscore.read.disk import is_hidden
from asrscore.read.source import Source
from asrscore.read.table import FILE, FOLDER, Format, Table

_NEVER_DATA = frozenset(("readme", "license", "licence", "changelog"))
_COMPARED_FOLDERS = 6
_MANY_FILES = 20


class FolderReader:
    """Reads the folders that are given together, which may show each other's layout.

    `references` are folders that hold references whatever their names. In those, and in any with the same subfolders,
    a subfolder holds some of the utterances. Elsewhere it may hold an arm.
    """

    def __init__(self, wanted: Plan, sources: Sequence[Source], references: Collection[str] = ()) -> None:
        self._wanted, self._references = wanted, references
        self._parts_of_sets: set[str] = set()
        for folder in {source.path.parent for source in sources}:
            for above in (folder, *folder.parents):
                if self._holds_references(above):
                    self._parts_of_sets.update(folder.parts[len(above.parts) :])
                    break

    def read(self, folder: PurePosixPath, sources: Sequence[Source]) -> list[PlannedTable]:
        visible = [source for source in sources if not is_hidden(source.path.parts[len(folder.parts) :])]
        readable = [source for source in visible if _is_worth_reading(source)]
        if not readable:
            error = InputError.at(str(folder), None, "the folder holds no transcripts in a format that asrscore reads")
            return [PlannedTable(Table(str(folder), folder.name, Format.UNREADABLE, {}, [], (), faults=(error,)))]
        tables = self._tree(folder, readable)
        if len(tables) > 1:
            tables = [replace(each, is_optional=True) for each in tables]
        others = sorted({source.name for source in visible} - {source.name for source in readable})
        skipped = dict.fromkeys(others, "it is of another kind")
        return [replace(tables[0], skipped={**tables[0].skipped, **skipped}), *tables[1:]]

    def _holds_references(self, folder: PurePosixPath) -> bool:
        return str(folder) in self._references or suggests_references(folder.name)

    def _tree(self, folder: PurePosixPath, sources: Sequence[Source]) -> list[PlannedTable]:
        own, below = [], defaultdict(list)
        for source in sorted(sources, key=lambda source: source.name):
            inner = source.path.parts[len(folder.parts) :]
            if len(inner) == 1:
                own.append(source)
            else:
                below[inner[0]].append(source)
        files = self._files(own)
        tables = families.of_folder(folder, shards.with_shards_merged(files))
        for name, inner_sources in below.items():
            tables += self._tree(folder / name, inner_sources)
        tables = families.of_clip_folders(folder, tables)
        kinds = defaultdict(list)
        for each in tables:
            kinds[_kind(each)].append(each)
        apart = kinds.pop(None, [])
        if len(kinds) > 1 or not kinds or not self._continue_one_another(folder, *kinds.values()):
            return tables
        (parts,) = kinds.values()
        # A folder that only wraps another keeps the inner one's name.
        if len(parts) == 1 and below:
            return tables
        return [_as_one(folder, parts), *apart]

    def _files(self, sources: Sequence[Source]) -> list[PlannedTable]:
        """Among many files, one of a single line is a transcript, and guessing its kind would only cost time."""
        as_transcript = replace(self._wanted, read_as=self._wanted.read_as or families.ONE_OF_MANY)
        files = []
        for source in sources:
            is_one_line = source.suffix == ".txt" and b"\n" not in source.data.strip() and "." not in source.path.stem
            is_clip = len(sources) > _MANY_FILES and (is_one_line or source.suffix in (".srt", ".vtt"))
            files += layout.read_sheets(source, as_transcript if is_clip else self._wanted)
        return files

    def _continue_one_another(self, folder: PurePosixPath, parts: Sequence[PlannedTable]) -> bool:
        tables = [each.table for each in parts]
        if len(tables) == 1:
            return True
        inner_names = {table.name.removeprefix(f"{folder}/").partition("/")[0] for table in tables}
        if len(set(map(suggests_references, inner_names))) > 1 or len(inner_names) < len(tables):
            return False
        if tables[0].shape == "files":
            is_one_set = self._holds_references(folder) or inner_names & self._parts_of_sets
            return bool(is_one_set) or not _are_arms(tables, inner_names)
        return shards.continue_one_another(tables) and not shards.are_named_as_sets(tables, inner_names)


def _is_worth_reading(source: Source) -> bool:
    return formats.is_known(source) and source.path.name.lower().partition(".")[0] not in _NEVER_DATA


def _kind(planned: PlannedTable) -> tuple[object, ...] | None:
    """Tables of one kind can be merged. None for one that holds no transcripts, or is unlikely to."""
    table = planned.table
    texts = names.find_all(table.columns, names.TEXT + names.REF + names.HYP)
    if table.shape == "lines" and is_only_paperwork(table.stem):
        return None
    if table.shape == "files":
        return None if all(map(is_paperwork, table.columns[FILE])) else (table.shape,)
    if table.faults or not texts or (is_paperwork(table.stem) and not names.find(texts, names.REF + names.HYP)):
        return None
    return table.shape, *layout.layout_of(planned.plan), *texts, names.find(table.columns, names.ID + names.AUDIO)


def _as_one(folder: PurePosixPath, parts: Sequence[PlannedTable]) -> PlannedTable:
    skipped = {name: why for each in parts for name, why in each.skipped.items()}
    return replace(layout.merged(str(folder), folder.name, parts), skipped=skipped, is_optional=False)


def _are_arms(tables: Sequence[Table], folder_names: Collection[str]) -> bool:
    """Whether sibling folders hold transcripts of the same recordings, and not different ones under the same names."""
    first, *others = sorted(tables, key=len, reverse=True)[:_COMPARED_FOLDERS]
    has_arms_name = any(hint_of(name) < Hint.NONE for name in folder_names)
    for other in others:
        keys = without_tags(_paths(first), _paths(other), prefixes=False)
        texts = dict(zip(keys.known, _texts(first), strict=True))
        pairs = [(texts[key], text) for key, text in zip(keys.wanted, _texts(other), strict=True) if key in texts]
        if pairs and (has_arms_name or Likeness.of(*zip(*spread(pairs), strict=True)).own > 0.4):
            return True
    return False


def _paths(table: Table) -> list[str]:
    """Each file's stem, with the subfolders that it lies in."""
    return PlannedTable(table).keys(names.find_all(table.columns, (FOLDER, FILE)))


def _texts(table: Table) -> Sequence[object]:
    column = names.find(table.columns, names.HYP + names.TEXT + names.REF)
    return table.columns[column] if column else [None] * len(table)

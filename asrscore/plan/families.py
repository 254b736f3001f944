"""Files that each hold one recording's transcript, sorted into the references and the arms that they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.plan import contents, layout, text_kinds
from asrscore.plan.hints import is_paperwork, names_only_references, suggests_references
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import formats, names
from asrscore.read.source import SHARD
from asrscore.read.table import Table

ONE_OF_MANY = Decision("transcript", "it is one of a folder's transcripts")

_SEPARATOR = re.compile(r"[_.\- ]")
# Of several files with one recording's transcript, the one with the most detail is read.
_PREFERRED_SUFFIXES = (".json", ".jsonl", ".nlp", ".txt", ".srt", ".vtt", ".tsv")


def _could_be_transcript(planned: PlannedTable) -> bool:
    table, source = planned.table, planned.table.sources[0]
    if planned.plan.is_chosen("read_as"):
        return table.shape == "files"
    if table.shape != "rows" or contents.is_one_recording(table):
        return True
    if formats.is_plain_text(source) and planned.plan.value("read_as") != "json":
        # One line that starts with "B12" or holds a tab is speech.
        return len(table) <= 1 and not text_kinds.has_kaldi_name(source) and len(table.columns) <= 2
    has_text = bool(names.find(table.columns, names.TEXT + names.REF + names.HYP))
    return source.suffix == ".json" and (not len(table) or (len(table) == 1 and has_text))


def _singles_and_tables(files: Sequence[PlannedTable]) -> tuple[list[PlannedTable], list[PlannedTable]]:
    singles = dict.fromkeys(filter(_could_be_transcript, files))
    return list(singles), [each for each in files if each not in singles]


def as_transcript(planned: PlannedTable, why: Decision = ONE_OF_MANY) -> PlannedTable:
    if planned.table.shape == "files":
        return planned if planned.plan.value("read_as") == why.value else planned.deciding(read_as=why)
    return layout.read_again(planned, why)


def one_table(name: str, stem: str, files: Iterable[PlannedTable]) -> PlannedTable:
    """Whisper writes each transcript in five formats; one of them is read."""

    def preference(planned: PlannedTable) -> tuple[bool, int]:
        suffix = planned.table.sources[0].suffix
        rank = _PREFERRED_SUFFIXES.index(suffix) if suffix in _PREFERRED_SUFFIXES else len(_PREFERRED_SUFFIXES)
        return bool(planned.table.faults), rank

    chosen: dict[str, PlannedTable] = {}
    skipped = {}
    for each in sorted(map(as_transcript, files), key=preference):
        source = each.table.sources[0]
        if chosen.setdefault(f"{source.name.rpartition('/')[0]}/{source.stem}", each) is not each:
            skipped[each.table.name] = "it has the stem of another file"
    return replace(layout.merged(name, stem, [chosen[key] for key in sorted(chosen)]), skipped=skipped)


def of_folder(folder: PurePosixPath, files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """One folder's own files. A text file is one transcript, unless the folder also holds the references to match."""
    singles, tables = _singles_and_tables(files)
    if not singles or (tables and all(is_paperwork(each.table.stem) for each in singles)):
        return list(files)
    if tagged := by_tag(folder, singles):
        return tables + tagged
    named = [each.table for each in files if suggests_references(each.table.sources[0].path.name)]
    if len(files) > 1 and len(named) == 1 and _stands_beside_runs(named[0], singles):
        return list(files)
    return [*tables, one_table(str(folder), folder.name, singles)]


def _stands_beside_runs(references: Table, singles: Sequence[PlannedTable]) -> bool:
    """As `ref.txt` does beside `tiny.txt`, and as neither `manifest.csv` nor `gold_price.txt` does among clips."""
    if any(each.table is references for each in singles) and names_only_references(references.stem):
        return True
    return len(references) > 1 and all(len(each.table) == len(references) for each in singles)


def with_shards_merged(files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Hugging Face saves one table as `test-00000-of-00002.parquet` and so on."""
    by_name = defaultdict(list)
    for each in files:
        by_name[SHARD.sub("-*", each.table.name) if SHARD.search(each.table.name) else each].append(each)
    return [
        layout.merged(str(name), own[0].table.stem, own) if len(own) > 1 else own[0] for name, own in by_name.items()
    ]


def of_loose_files(files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Transcripts dropped without their folders are sorted by a tag in their names, or else by suffix."""
    singles, tables = _singles_and_tables(files)
    if tagged := by_tag(PurePosixPath(), singles):
        return tables + tagged
    by_suffix = defaultdict(list)
    for each in singles:
        by_suffix[each.table.sources[0].suffix].append(each)
    if len(by_suffix) > 1 and 1 < len({each.table.stem for each in singles}) <= len(singles) / 1.5:
        return tables + [one_table(f"*{suffix}", suffix.lstrip("."), own) for suffix, own in by_suffix.items()]
    if len(singles) > 1 and _are_named_by(tables, singles):
        return [*tables, one_table("transcripts", "transcripts", singles)]
    return list(files)


def _are_named_by(tables: Sequence[PlannedTable], singles: Sequence[PlannedTable]) -> bool:
    """Whether the files' stems are the ids of one of the tables."""
    stems = {each.table.stem for each in singles}
    for each in tables:
        for column in names.find_all(each.table.columns, names.ID + names.AUDIO):
            ids = {PurePosixPath(str(cell)).stem for cell in each.table.columns[column]}
            if len(stems & ids) > len(stems) / 2:
                return True
    return False


def of_clip_folders(folder: PurePosixPath, tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """A folder a clip, as in `call1/ref.txt` and `call1/tiny.txt`, gives a table for each file name."""
    by_stem = defaultdict(list)
    for each in tables:
        is_in_subfolder = each.table.name.count("/") == len(folder.parts) + 1
        if is_in_subfolder and len(each.table.sources) == 1 and each.table.name == each.table.sources[0].name:
            by_stem[each.table.stem].append(each)
    clips = {each for own in by_stem.values() for each in own}
    has_references = any(suggests_references(stem) and len(own) > 1 for stem, own in by_stem.items())
    if not has_references or not all(map(_could_be_transcript, clips)) or _are_line_aligned(clips):
        return list(tables)
    rest = [each for each in tables if each not in clips]
    return rest + [one_table(str(folder / "*" / stem), stem, own) for stem, own in by_stem.items()]


def _are_line_aligned(files: Iterable[PlannedTable]) -> bool:
    """Whether each folder's files have the same several lines, which makes it a test set."""
    lengths = {(each.table.sources[0].path.parent, len(each.table)) for each in files}
    return len(lengths) == len(dict(lengths)) and all(length > 1 for _, length in lengths)


def by_tag(folder: PurePosixPath, files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """A table for each tag in names like call1_truth.txt and call1_tiny_v2.json, if one tag means references."""
    for is_reversed in (False, True):
        stems = {each: each.table.stem[::-1] if is_reversed else each.table.stem for each in files}
        families = defaultdict(list)
        for each, tag in _tags(stems, is_reversed=is_reversed).items():
            families[tag or each.table.sources[0].suffix.lstrip(".")].append(each)
        if len(families) > 1:
            tagged = {each for own in families.values() for each in own}
            strays = [replace(as_transcript(each), is_optional=True) for each in files if each not in tagged]
            return [*(one_table(str(folder / f"*{tag}*"), tag, own) for tag, own in families.items()), *strays]
    return []


def _tags(stems: dict[PlannedTable, str], *, is_reversed: bool) -> dict[PlannedTable, str]:
    """What follows a recording's name in each stem. The stems are reversed to look for what comes before it."""

    def forwards(text: str) -> str:
        return text[::-1] if is_reversed else text

    def cuts(stem: str) -> list[tuple[str, str]]:
        """Each way to part it, the longest name first."""
        inner = [(stem[: found.start()], forwards(stem[found.end() :])) for found in _SEPARATOR.finditer(stem)]
        return [(stem, ""), *reversed(inner)]

    recordings: set[str] = set()
    for stem in stems.values():
        named = [name for name, tag in cuts(stem) if names.words(tag) and suggests_references(tag)]
        # Of "call1_ground_truth", both words are the tag.
        recordings.update(name.removesuffix("_ground").removesuffix("-ground") for name in named[:1])
    if len(recordings) < 2:
        return {}
    tags = {
        each: found[0]
        for each, stem in stems.items()
        if (found := [tag for name, tag in cuts(stem) if name in recordings])
    }
    usual = set(tags.values()) - {""}
    for each, stem in stems.items():
        if each not in tags and (found := [tag for _, tag in cuts(stem) if tag in usual]):
            tags[each] = found[-1]
    return tags

"""Files that each hold one recording's transcript, sorted into the references and the arms that they belong to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.plan import contents, layout, set_names, text_kinds
from asrscore.plan.hints import is_only_paperwork, is_paperwork, names_only_references, suggests_references
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.tags import tags_of
from asrscore.read import formats, names, segments
from asrscore.read.table import Table

ONE_OF_MANY = Decision("transcript", "it is one of a folder's transcripts")

# Of several files with one recording's transcript, the one with the most detail is read.
_PREFERRED_SUFFIXES = (".json", ".jsonl", ".nlp", ".txt", ".srt", ".vtt", ".tsv")
_MOST_HYPOTHESES = 10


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
    is_list_of_hypotheses = (
        segments.text_column(table) and not contents.named_ids(table) and len(table) <= _MOST_HYPOTHESES
    )
    is_one_record = not len(table) or (len(table) == 1 and has_text)
    return source.suffix == ".json" and (is_one_record or bool(is_list_of_hypotheses))


def _singles_and_tables(files: Sequence[PlannedTable]) -> tuple[list[PlannedTable], list[PlannedTable]]:
    singles = dict.fromkeys(filter(_could_be_transcript, files))
    return list(singles), [each for each in files if each not in singles]


def as_transcript(planned: PlannedTable, why: Decision = ONE_OF_MANY) -> PlannedTable:
    if planned.table.shape == "files":
        return planned if planned.plan.value("read_as") == why.value else planned.deciding(read_as=why)
    (source,) = planned.table.sources
    return layout.read_sheets(source, replace(planned.plan, read_as=why))[0]


def one_table(name: str, stem: str, files: Iterable[PlannedTable]) -> PlannedTable:
    """The files as a table with a row per recording.

    Of files with one stem, only one is read: Whisper writes each transcript in five formats, and LibriTTS in two forms.
    """

    def preference(planned: PlannedTable) -> tuple[bool, bool, int]:
        suffix = planned.table.sources[0].suffix
        rank = _PREFERRED_SUFFIXES.index(suffix) if suffix in _PREFERRED_SUFFIXES else len(_PREFERRED_SUFFIXES)
        return bool(planned.table.faults), ".normalized." in planned.table.name, rank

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
    is_beside_data = is_paperwork if tables else is_only_paperwork
    if all(is_beside_data(each.table.stem) for each in singles) or set_names.are_lines_of_sets(singles):
        return list(files)
    if tagged := by_tag(folder, singles):
        return tables + tagged
    named = [each.table for each in files if suggests_references(each.table.sources[0].path.name)]
    if len(files) > 1 and len(named) == 1 and _stands_beside_runs(named[0], singles):
        return list(files)
    return [*tables, one_table(str(folder), folder.name, singles)]


def _stands_beside_runs(references: Table, singles: Sequence[PlannedTable]) -> bool:
    """Whether the other files are runs on these references, as `tiny.txt` is on `ref.txt`, and not a clip each."""
    if any(each.table is references for each in singles) and names_only_references(references.stem):
        return True
    return len(references) > 1 and all(len(each.table) == len(references) for each in singles)


def of_loose_files(files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Transcripts dropped without their folders are sorted by a tag in their names, or else by suffix."""
    singles, tables = _singles_and_tables(files)
    if set_names.are_lines_of_sets(singles):
        return list(files)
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
    by_stem: dict[str, list[PlannedTable]] = defaultdict(list)
    for each in tables:
        is_in_subfolder = each.table.name.count("/") == len(folder.parts) + 1
        if is_in_subfolder and len(each.table.sources) == 1 and each.table.name == each.table.sources[0].name:
            by_stem[each.table.stem].append(each)
    by_stem = {stem: own for stem, own in by_stem.items() if not is_only_paperwork(stem)}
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
    """A table for each tag in the files' names. Empty if the names have no tags that tell arms from references."""
    families, strays = defaultdict(list), []
    for each, tag in zip(files, tags_of([each.table.stem for each in files]), strict=True):
        if tag is None:
            strays.append(replace(each, is_optional=True))
        else:
            families[tag or each.table.sources[0].suffix.lstrip(".")].append(each)
    if len(families) < 2:
        return []
    tables = (one_table(str(folder / f"*{tag}*"), tag, own) for tag, own in families.items())
    return [*tables, *map(as_transcript, strays)]


def of_named_files(files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Sort the files that a shell makes of `*.txt` by their tags. Those whose lines match are sets, and stay apart."""
    singles, tables = _singles_and_tables(files)
    lengths = Counter(len(each.table) for each in singles if each.table.shape == "lines" and len(each.table) > 1)
    if sum(count for count in lengths.values() if count > 1) == len(singles):
        return list(files)
    folders = {each.table.sources[0].path.parent for each in singles}
    tagged = by_tag(folders.pop(), singles) if len(folders) == 1 else []
    return tables + tagged if tagged else list(files)

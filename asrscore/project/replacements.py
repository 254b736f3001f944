"""Uploads that take the place of a project's file, of all a workbook's sheets, or of some of a folder's files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError
from asrscore.plan import Plan
from asrscore.plan.files import Given
from asrscore.plan.layout import read_files, read_sheets
from asrscore.project.file import ProjectFile
from asrscore.project.state import Input, State
from asrscore.read.source import Source


def read(state: State, old: Input, file: ProjectFile, uploads: Sequence[Source]) -> Given:
    """The tables that the uploads make in place of `old`, each with the id of the input that it replaces."""
    sources = file.sources(old)
    if len(sources) > 1 or sources[0].name.startswith(f"{old.name}/"):
        members = _with_members_replaced(sources, old.name, uploads)
        return Given([read_files(old.name, old.stem, members, old.found)], replaces=[old.id])
    if len(uploads) != 1:
        raise InputError(f"one file takes the place of {old.name}, not {len(uploads):,}")
    siblings = (each for each in state.having("used", "waiting") if each.checksum == old.checksum and each.found.sheet)
    sheets = {each.found.value("sheet"): each.id for each in siblings if each.addition == old.addition}
    if len(sheets) < 2:
        return Given(read_sheets(uploads[0], old.found)[:1], replaces=[old.id])
    tables = read_sheets(uploads[0], Plan())
    titles = [each.plan.value("sheet") for each in tables]
    if missing := [title for title in sheets if title not in titles]:
        raise uploads[0].error(None, f"it has no sheet {missing[0]!r}; remove that one first")
    return Given(tables, replaces=[sheets.get(title, "") for title in titles])


def _with_members_replaced(old: Sequence[Source], folder: str, new: Sequence[Source]) -> list[Source]:
    """A folder's files, with each of `new` in place of the one that has its stem, or else added."""
    members = {source.name: source for source in old}
    for source in new:
        same = [each.name for each in old if each.path.stem == source.path.stem]
        if len(same) > 1:
            raise source.error(None, f"{folder} has {len(same):,} files of that name; add the whole folder again")
        place = PurePosixPath(same[0] if same else old[0].name)
        if same:
            members.pop(same[0], None)
        name = str(place.with_name(source.path.name))
        members[name] = replace(source, name=name)
    return [members[name] for name in sorted(members)]

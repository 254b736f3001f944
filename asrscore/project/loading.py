"""The library's way in: a project, or files and folders."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrscore.corpus import Corpus, join
from asrscore.errors import InputError
from asrscore.plan import Plan, plan_tables
from asrscore.plan.files import read_paths
from asrscore.project.project import Project
from asrscore.read.disk import StrPath
from asrscore.read.source import PROJECT_SUFFIX


def is_project(path: StrPath) -> bool:
    return Path(path).suffix.lower() == PROJECT_SUFFIX


def open_alone(paths: Sequence[StrPath], *, with_reading_options: bool) -> Project:
    """The project that is the first of `paths`."""
    if len(paths) > 1:
        raise InputError.at(str(paths[0]), None, "a project is opened alone", "`asrscore add` puts files into it")
    if with_reading_options:
        cause = "a project knows how its files are read"
        raise InputError.at(str(paths[0]), None, cause, "reading options and --meta go with `asrscore add`")
    return Project.open(Path(paths[0]))


def load(
    *paths: StrPath,
    meta: StrPath | None = None,
    audio_root: StrPath | None = None,
    read_as: str | None = None,
    id_column: str | None = None,
    ref_column: str | None = None,
    hyp_columns: Sequence[str] = (),
    arm_column: str | None = None,
) -> Corpus:
    """Read one project, or files and folders, of which the first holds the references unless each carries its own.

    Args:
        paths: A file named `*.asrscore`, whose saved settings `score` then uses; or else the files and folders.
        meta: A table of metadata, joined by id or by speaker.
        audio_root: Where the references' audio lies, if not beside them.
        read_as: `kaldi`, `trn`, `lines` or `transcript`, for plain text whose contents do not tell.
        id_column, ref_column, hyp_columns, arm_column: The columns, where their names do not tell.

    Raises:
        InputError: Naming the file, the line and the cause.
    """
    if not paths:
        raise InputError("name at least one file")
    chosen = Plan.chosen(id_column=id_column, ref_column=ref_column, hyp_columns=hyp_columns, arm_column=arm_column)
    if is_project(paths[0]):
        project = open_alone(paths, with_reading_options=bool(meta or read_as or chosen.columns))
        state = project.state_when_settled()
        corpus = replace(project.corpus(state), saved_settings=state.settings)
    else:
        given = read_paths(paths, chosen, meta=meta, read_as=read_as)
        corpus = join(plan_tables(given.tables, given.chosen))
    if audio_root:
        return replace(corpus, audio_roots=(Path(audio_root).resolve(), *corpus.audio_roots))
    return corpus

"""The library's way in: a project, or files and folders."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from asrscore.corpus import Corpus
from asrscore.corpus.audio import with_audio_root
from asrscore.corpus.build import chosen_set, join_all
from asrscore.corpus.splitting import split
from asrscore.errors import InputError
from asrscore.plan import Planning, plan_tables
from asrscore.plan.options import Reading
from asrscore.project.project import Project
from asrscore.read.disk import StrPath, source_at
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.review.table import with_corrections


def is_project(path: StrPath) -> bool:
    return Path(path).suffix.lower() == PROJECT_SUFFIX


def open_alone(paths: Sequence[StrPath], reading: Reading | None = None) -> Project:
    """The project that is the first of `paths`."""
    if len(paths) > 1:
        raise InputError.at(str(paths[0]), None, "a project is opened alone", "`asrscore add` puts files into it")
    if reading and reading != Reading():
        cause = "a project knows how its files are read"
        raise InputError.at(str(paths[0]), None, cause, "reading options and --meta go with `asrscore add`")
    return Project.open(Path(paths[0]))


def planning_of(paths: Sequence[StrPath], reading: Reading) -> Planning:
    if not is_project(paths[0]):
        return plan_tables(reading.read(paths).tables)
    project = open_alone(paths, reading)
    return project.reader.planning(project.state_when_settled().having("used", "waiting"))


def load_sets(
    *paths: StrPath,
    set_by: str | None = None,
    audio_root: StrPath | None = None,
    corrections: StrPath | None = None,
    **reading: Any,
) -> list[Corpus]:
    r"""Read every test set of one project, or of files and folders.

    Each table of references is a set, and `set_by` splits those further. The arguments and the errors are those of
    `load`, but for `set`.

    Returns:
        A corpus for each set, which `asrscore.score_sets` takes.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "tiny.csv")
    ...     _ = file.write_text("id,language,ref,hyp\nu1,en,red fox,red box\nu2,de,roter Fuchs,roter Luchs\n")
    ...     sets = load_sets(file, set_by="language")
    >>> sets
    [<Corpus 'en': 1 utterance, arms 'tiny'>, <Corpus 'de': 1 utterance, arms 'tiny'>]
    """
    if not paths:
        raise InputError("name at least one file")
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError("give paths of files or folders; `Corpus.of` takes texts that are in memory")
    if is_project(paths[0]):
        project = open_alone(paths, Reading(**reading))
        state = project.state_when_settled()
        # A project with nothing to score says why when it is asked for a corpus.
        corpora, settings = project.corpora(state) or [project.corpus(state)], state.settings
    else:
        corpora, settings = join_all(planning_of(paths, Reading(**reading))), {}
    settings = settings | ({"set_by": set_by} if set_by else {})
    field = settings.get("set_by", "auto")
    if corrections:
        corpora = with_corrections(corpora, source_at(corrections), split(corpora, field))
    return split([with_audio_root(replace(corpus, saved_settings=settings), audio_root) for corpus in corpora], field)


def load(
    *paths: StrPath,
    set: str = "",
    set_by: str | None = None,
    audio_root: StrPath | None = None,
    corrections: StrPath | None = None,
    **reading: Any,
) -> Corpus:
    r"""Read one test set from a project, or from files and folders.

    The names of the files and their columns say which holds the references, or else the first file does.

    Args:
        paths: A file named `*.asrscore`, whose saved settings `score` then uses; or else the files and folders.
        set: The test set to take, where the files hold several. `load_sets` takes all.
        set_by: A field whose values are the sets.
        audio_root: Where the references' audio lies, if not beside them.
        corrections: A table of `id,ref`, and `set` where needed, whose references replace the loaded ones.
        reading: The command line's reading options, for what the names and contents do not tell: `ref_files` (a list),
            `meta`, `read_as`, `sheet`, `header_row`, `id_column`, `match`, `ref_column`, `hyp_columns` (a list),
            `arm_column` and `keep_labels`.

    Returns:
        The references and each arm's outputs, joined by id, which `asrscore.score` takes. Its `audit` says what was
        guessed and what did not fit.

    Raises:
        InputError: With a line for each problem, naming the file, the line and the cause.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     references, outputs = Path(folder, "calls.csv"), Path(folder, "tiny.csv")
    ...     _ = references.write_text("id,ref\nu1,red fox\nu2,blue jay\n")
    ...     _ = outputs.write_text("id,text\nu2,blue jay\nu1,red box\n")
    ...     corpus = load(references, outputs)
    >>> corpus
    <Corpus 'calls': 2 utterances, arms 'tiny'>
    >>> corpus.refs, corpus.outputs
    (('red fox', 'blue jay'), {'tiny': ('red box', 'blue jay')})
    """
    corpora = load_sets(*paths, set_by=set_by, audio_root=audio_root, corrections=corrections, **reading)
    sets = {corpus.name: corpus for corpus in corpora}
    return sets[chosen_set(list(sets), set)]

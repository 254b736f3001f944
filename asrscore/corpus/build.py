"""Tables to a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrscore.corpus.layout import Hints, Layout, lay_out
from asrscore.corpus.model import Audit, Corpus
from asrscore.corpus.outputs import ArmRows, gather
from asrscore.corpus.prepare import prepared
from asrscore.corpus.references import References
from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.inputs import StrPath, digest, read_paths
from asrscore.read.lists import parse_terms
from asrscore.read.plain import READ_AS
from asrscore.read.table import Table


def _terms(cell: Any) -> tuple[str, ...]:
    if isinstance(cell, list):
        return tuple(filter(None, labels(cell)))
    return parse_terms(labels([cell])[0].strip("[]").replace('"', "").replace("', '", ",").strip("'"))


def _audio(references: References) -> list[str]:
    for name in (*names.AUDIO, *names.RECORDING):
        if column := names.find(references.fields, (name,)):
            return labels([cell.get("path") if isinstance(cell, dict) else cell for cell in references.column(column)])
    return []


def join(layouts: Sequence[Layout], audio_root: Path | None = None) -> Corpus:
    carrying = [layout for layout in layouts if layout.ref_column]
    references = References(carrying[0])
    positions = {layout: references.add(layout) for layout in carrying}
    audio = _audio(references)
    arms: dict[str, ArmRows] = {}
    notices = [notice for layout in layouts for notice in layout.table.notices]
    for layout in layouts:
        if layout.hyp_columns:
            notices += gather(layout, positions.get(layout) or references.positions(layout), arms, len(references.ids))
        elif not layout.ref_column:
            references.join_metadata(layout)
    first = carrying[0].table
    if not arms:
        others = f", or name one of {quoted(carrying[0].other_columns, 12)} with --hyp-column" * bool(
            carrying[0].other_columns
        )
        raise InputError.at(
            first.name, None, "it holds references, but there are no outputs to score", f"add a file of outputs{others}"
        )
    columns = {name: references.column(name) for name in references.fields}
    terms = columns.pop(names.find(columns, ("terms",)) or "", None)
    # Only files named on this machine may point at audio on it.
    on_disk = all(source.folder for layout in carrying for source in layout.table.sources)
    roots = [audio_root, *(source.folder for source in first.sources)] if on_disk else []
    return Corpus(
        name=layouts[0].table.stem,
        ids=tuple(references.ids),
        refs=tuple(references.texts),
        outputs={arm: tuple(rows.texts) for arm, rows in arms.items()},
        meta={
            name: labels(cells) for name, cells in columns.items() if not {list, dict, bytes} & set(map(type, cells))
        },
        terms=tuple(map(_terms, terms or ())),
        words={
            arm: tuple(map(rows.words.get, range(len(references.ids))))
            for arm, rows in arms.items()
            if any(rows.words.values())
        },
        audio=audio,
        audio_roots=tuple(root.resolve() for root in dict.fromkeys(roots) if root),
        audit=Audit({arm: rows.audit(references.ids) for arm, rows in arms.items()}, (*notices, *references.notices)),
        inputs={layout.table.name: digest(layout.table) for layout in layouts},
    )


def build(tables: Sequence[Table], hints: Sequence[Hints], audio_root: Path | None = None) -> Corpus:
    return join(lay_out(prepared(tables), hints), audio_root)


def read_with_hints(
    paths: Sequence[StrPath], hints: Hints, meta: StrPath | None = None, read_as: str | None = None
) -> tuple[list[Table], list[Hints]]:
    """The tables at `paths`, each with the same hints, then that of `meta`."""
    if not paths:
        raise InputError("name at least one file")
    if read_as and read_as not in READ_AS:
        raise InputError(f"read_as must be one of {quoted(READ_AS, 9)}")
    tables = read_paths(paths, read_as)
    extra = read_paths([meta]) if meta else []
    for column in filter(None, (hints.id_column, hints.ref_column, hints.arm_column, *hints.hyp_columns)):
        if not any(names.find(table.columns, [names.canonical(column)]) for table in tables + extra):
            raise InputError(f"no file has a column {column!r}; {tables[-1].name} has {quoted(tables[-1].columns, 12)}")
    return tables + extra, [hints] * len(tables) + [replace(hints, role="metadata")] * len(extra)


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
    """Read files and folders. The first holds the references, unless every file carries its own."""
    hints = Hints(id_column=id_column, ref_column=ref_column, hyp_columns=tuple(hyp_columns), arm_column=arm_column)
    return build(*read_with_hints(paths, hints, meta, read_as), Path(audio_root) if audio_root else None)

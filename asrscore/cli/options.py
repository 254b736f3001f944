"""The options, and their meaning as a corpus and settings."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from asrscore.corpus.build import read_with_hints
from asrscore.corpus.layout import Hints
from asrscore.errors import InputError
from asrscore.read.inputs import source_at
from asrscore.read.lists import parse_equivalents, parse_terms
from asrscore.read.plain import READ_AS
from asrscore.read.table import Table
from asrscore.settings import Settings


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    for setting in fields(Settings):
        details: dict[str, Any] = {
            "type": type(setting.default),
            "default": setting.default,
            "choices": setting.metadata.get("choices"),
        }
        help = f"{setting.metadata['help']} Default: {setting.default}."
        if isinstance(setting.default, bool | tuple):
            details = {"action": "store_true"} if isinstance(setting.default, bool) else {"metavar": "FILE"}
            help = setting.metadata["help"]
        group.add_argument("--" + setting.name.replace("_", "-"), help=help, **details)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--meta", metavar="FILE", help="A table of metadata, joined by id or by speaker.")
    group.add_argument(
        "--read-as", choices=READ_AS, help="How to read plain text files, when their contents do not tell."
    )
    group.add_argument("--id-column", metavar="NAME", help="The column of utterance ids.")
    group.add_argument("--ref-column", metavar="NAME", help="The column of references.")
    group.add_argument(
        "--hyp-column",
        metavar="NAME",
        action="append",
        default=[],
        help="A column of outputs; repeat it for several arms.",
    )
    group.add_argument("--arm-column", metavar="NAME", help="The column that names each row's arm.")


def settings_of(options: Namespace) -> Settings:
    values = {setting.name: getattr(options, setting.name) for setting in fields(Settings)}
    values["terms"] = parse_terms(source_at(options.terms).text()) if options.terms else ()
    values["equivalents"] = (
        parse_equivalents(source_at(options.equivalents).text(), options.equivalents) if options.equivalents else ()
    )
    return Settings(**values)


def tables_of(options: Namespace, paths: list[str]) -> tuple[list[Table], list[Hints]]:
    hints = Hints(
        id_column=options.id_column,
        ref_column=options.ref_column,
        hyp_columns=tuple(options.hyp_column),
        arm_column=options.arm_column,
    )
    return read_with_hints(paths, hints, options.meta, options.read_as)


def paths_and_arms(arguments: list[str], *, pair: bool) -> tuple[list[str], list[str]]:
    """An argument that is no path is an arm. A pair is the last two, since a folder's name is also its arm's."""
    if pair and len(arguments) < 3:
        raise InputError("name the files, then the two arms X and Y")
    given = arguments[:-2] if pair else arguments
    paths = list(dict.fromkeys(given if pair else [given[0], *filter(os.path.exists, given)]))
    if pair:
        return paths, arguments[-2:]
    arms = [argument for at, argument in enumerate(given) if argument not in paths or argument in given[1:at]]
    return paths, arms


def audio_root_of(options: Namespace) -> Path | None:
    if options.audio_root and not Path(options.audio_root).is_dir():
        raise InputError.at(options.audio_root, None, "--audio-root is not a folder")
    return Path(options.audio_root) if options.audio_root else None

"""The options, and their meaning as files to read and settings."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from asrscore.corpus import Corpus
from asrscore.corpus.build import chosen_set
from asrscore.errors import InputError
from asrscore.plan import Plan
from asrscore.plan.files import Given, read_paths
from asrscore.plan.options import Reading
from asrscore.plan.side_tables import recognized, terms_in
from asrscore.project.loading import is_project, load_sets
from asrscore.read import excel
from asrscore.read.disk import source_at
from asrscore.read.lists import TermEntry, parse_equivalents, parse_terms
from asrscore.settings import Settings


def add_settings(parser: ArgumentParser) -> None:
    """An option for each field of `Settings`. A list is given as a file."""
    group = parser.add_argument_group("scoring")
    for setting in fields(Settings):
        flag, default, help = "--" + setting.name.replace("_", "-"), setting.default, setting.metadata["help"]
        if default is None:
            group.add_argument(flag, action=BooleanOptionalAction, help=help)
        elif isinstance(default, tuple):
            group.add_argument(flag, metavar="FILE", help=help)
        else:
            choices = setting.metadata.get("choices")
            group.add_argument(flag, type=type(default), choices=choices, help=f"{help} Default: {default}.")


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    for option in fields(Reading):
        details = dict(option.metadata)
        group.add_argument(details.pop("flag", "--" + option.name.replace("_", "-")), dest=option.name, **details)


def add_naming(parser: ArgumentParser) -> None:
    parser.add_argument("--arm", metavar="NAME", help="The name of the arm whose outputs the files hold.")
    parser.add_argument("--set", metavar="NAME", help="The name of the test set that the files belong to.")
    merge = parser.add_mutually_exclusive_group()
    for choice, help in (
        ("replace", "A run takes the place of the arm with its name, and other data that of the file with its name."),
        ("fill", "A run with the name of an arm gives the outputs that the arm lacks."),
    ):
        merge.add_argument(f"--{choice}", dest="merge", action="store_const", const=choice, help=help)
    parser.set_defaults(merge="undecided")


def _terms(path: str) -> tuple[TermEntry, ...]:
    if Path(path).suffix.lower() not in excel.SUFFIXES:
        return parse_terms(source_at(path).text(), path)
    return terms_in([recognized(sheet) for sheet in read_paths([path], Plan.chosen(role="terms")).tables])


def settings_given(options: Namespace) -> dict[str, Any]:
    """The settings that the command line names. The others are the project's, or have their defaults."""
    values = {setting.name: getattr(options, setting.name) for setting in fields(Settings)}
    if options.terms:
        values["terms"] = _terms(options.terms)
    if options.equivalents:
        values["equivalents"] = parse_equivalents(source_at(options.equivalents).text(), options.equivalents)
    given = {name: value for name, value in values.items() if value is not None}
    Settings(**given)  # A bad value fails before any file is scored.
    return given


def reading_options(options: Namespace) -> dict[str, Any]:
    """The reading options that the command line names, as `Reading` and `load` take them."""
    values = {option.name: getattr(options, option.name) for option in fields(Reading)}
    return {name: value for name, value in values.items() if value is not None}


def sets_named(options: Namespace, paths: list[str], set_by: str | None = None) -> list[Corpus]:
    """The sets in these paths: the one that `--set` names, or else all."""
    corpora = load_sets(*paths, set_by=set_by, corrections=options.corrections, **reading_options(options))
    sets = {corpus.name: corpus for corpus in corpora}
    return [sets[chosen_set(list(sets), options.set)]] if options.set else corpora


def files_to_keep(options: Namespace, paths: list[str], arm: str | None = None, set_name: str | None = None) -> Given:
    """The files, read to go into a project."""
    given = Reading(**reading_options(options)).read(paths, arm=arm, set_name=set_name, short_names=True)
    return given.with_audio_in(*filter(None, [audio_root_of(options)]))


def paths_and_arms(arguments: list[str], *, pair: bool) -> tuple[list[str], list[str]]:
    """An argument that is no path is an arm. A pair is the last two, since a folder's name is also its arm's."""
    if pair:
        if len(arguments) < 3:
            raise InputError("name the files, then the two arms X and Y")
        return list(dict.fromkeys(arguments[:-2])), arguments[-2:]
    first, *rest = arguments
    if is_project(first):
        return [first], rest
    paths = list(dict.fromkeys([first, *filter(os.path.exists, rest)]))
    # A folder that is named a second time stands for its arm.
    arms = [argument for at, argument in enumerate(rest) if argument not in paths or argument in rest[:at]]
    return paths, arms


def audio_root_of(options: Namespace) -> Path | None:
    if options.audio_root and not Path(options.audio_root).is_dir():
        raise InputError.at(options.audio_root, None, "--audio-root is not a folder")
    return Path(options.audio_root) if options.audio_root else None

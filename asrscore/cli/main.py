"""Parsing the command line, and the exit status."""

import gc
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from asrscore.cli import commands, project_commands, review_commands
from asrscore.cli.options import add_naming, add_reading, add_settings
from asrscore.cli.output import FORMATS, notice
from asrscore.errors import InputError
from asrscore.version import __version__


class _Command(NamedTuple):
    """`run` returns the exit status, and its docstring is the command's help."""

    run: Callable[[Namespace], int]
    usage: str


_COMMANDS = {
    "app": _Command(project_commands.app, "[FILE ...]"),
    "add": _Command(project_commands.add, "PROJECT [FILE ...]"),
    "inspect": _Command(project_commands.inspect, "FILE ..."),
    "wer": _Command(commands.wer, "FILE ... [ARM ...]"),
    "delta": _Command(commands.delta, "FILE ... X Y"),
    "utterances": _Command(commands.utterances, "FILE ... [ARM ...]"),
    "forgiven": _Command(commands.forgiven, "FILE ... [ARM ...]"),
    "detail": _Command(commands.detail, "FILE ... [ARM ...] --metric NAME"),
    "explain": _Command(commands.explain, "FILE ... X Y"),
    "slices": _Command(commands.slices, "FILE ... X Y"),
    "suspects": _Command(commands.suspects, "FILE ... [ARM ...]"),
    "corrections": _Command(review_commands.corrections, "PROJECT"),
    "references": _Command(review_commands.references, "FILE ..."),
    "notes": _Command(review_commands.notes, "PROJECT"),
    "report": _Command(commands.report, "FILE ... [ARM ...] -o OUT.html"),
    "selftest": _Command(project_commands.selftest, ""),
}
_FILES = "A project, or else files or folders. Name the references first, unless their name says what they are."
_ARGUMENT_HELP = {"app": _FILES, "inspect": _FILES, "add": "The project, named *.asrscore, then files or folders."}
_BAD_INPUT = 2


def _command_parser(name: str) -> ArgumentParser:
    command = _COMMANDS[name]
    parser = ArgumentParser(f"asrscore {name}", f"asrscore {name} {command.usage} [options]", command.run.__doc__)
    if name != "selftest":
        help = _ARGUMENT_HELP.get(name, f"{_FILES} An argument that is no path is an arm.")
        parser.add_argument("arguments", nargs="*" if name == "app" else "+", metavar="FILE", help=help)
        add_reading(parser)
    if name not in ("app", "add", "inspect", "selftest"):
        parser.add_argument(
            "--set", metavar="NAME", default="", help="The one test set to score. Default: all, and their average."
        )
    if name not in ("app", "inspect", "selftest"):
        parser.add_argument(
            "--corrections",
            metavar="FILE",
            help="A table of id,ref, and set where needed: references that replace the loaded ones.",
        )
    if name in ("app", "add", "inspect"):
        parser.add_argument(
            "--audio-root", metavar="FOLDER", help="Where the references' audio lies, if not beside them."
        )
    if name == "app":
        parser.add_argument("--port", type=int, help="Default: 8501, or the next free one.")
    elif name == "add":
        add_naming(parser)
    elif name == "report":
        parser.add_argument("-o", "--output", metavar="OUT.html", required=True, help="The file to write.")
    else:
        parser.add_argument("--format", choices=FORMATS, help="Default: table on a terminal, json when piped.")
    if name == "delta":
        parser.add_argument("--fail-if", choices=commands.GATES, help="Exit with status 1 on this verdict.")
    if name not in ("inspect", "corrections", "references", "notes"):
        add_settings(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, by default the process's own arguments, and return the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if not argv or argv[0] not in _COMMANDS:
        parser = ArgumentParser("asrscore", description="Speech-recognition error analysis.")
        parser.add_argument("--version", action="version", version=__version__)
        subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
        for name, command in _COMMANDS.items():
            subparsers.add_parser(name, help=command.run.__doc__)
        parser.parse_args(argv)
    # Subparsers cannot take options between the files, so each command has a parser of its own.
    options = _command_parser(argv[0]).parse_intermixed_args(argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        # Scoring makes millions of objects and no cycles, so looking for cycles only costs time.
        if argv[0] != "app":
            gc.disable()
        status = _COMMANDS[argv[0]].run(options)
        sys.stdout.flush()
    except InputError as error:
        for part in error.parts:
            notice(f"asrscore: {part}")
        return _BAD_INPUT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        gc.enable()
    return status


def run() -> NoReturn:
    """`main` as a whole process."""
    status = main()
    # Python would look through every object for cycles on its way out.
    gc.freeze()
    raise SystemExit(status)

"""Parsing the command line, and the exit status."""

import gc
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import NoReturn, cast

from asrscore.cli import commands, project_commands, review_commands
from asrscore.cli.options import add_naming, add_reading, add_settings
from asrscore.cli.output import FORMATS, notice
from asrscore.errors import InputError
from asrscore.version import __version__

_ARGUMENTS = {
    "app": "[FILE ...]",
    "add": "PROJECT [FILE ...]",
    "inspect": "FILE ...",
    "wer": "FILE ... [ARM ...]",
    "delta": "FILE ... X Y",
    "utterances": "FILE ... [ARM ...]",
    "forgiven": "FILE ... [ARM ...]",
    "detail": "FILE ... [ARM ...] --metric NAME",
    "explain": "FILE ... X Y",
    "slices": "FILE ... X Y",
    "suspects": "FILE ... [ARM ...]",
    "corrections": "PROJECT",
    "references": "FILE ...",
    "notes": "PROJECT",
    "report": "FILE ... [ARM ...] -o OUT.html",
    "selftest": "",
}
_FILES = "A project, or else files or folders. Name the references first, unless their name says what they are."
_ARGUMENT_HELP = {"app": _FILES, "inspect": _FILES, "add": "The project, named *.asrscore, then files or folders."}
_BAD_INPUT = 2


def _command(name: str) -> Callable[[Namespace], int]:
    module = next(each for each in (commands, project_commands, review_commands) if hasattr(each, name))
    return cast("Callable[[Namespace], int]", getattr(module, name))


def _command_parser(name: str) -> ArgumentParser:
    parser = ArgumentParser(f"asrscore {name}", f"asrscore {name} {_ARGUMENTS[name]} [options]", _command(name).__doc__)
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
    argv = sys.argv[1:] if argv is None else argv
    if not argv or argv[0] not in _ARGUMENTS:
        parser = ArgumentParser("asrscore", description="Speech-recognition error analysis.")
        parser.add_argument("--version", action="version", version=__version__)
        subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
        for name in _ARGUMENTS:
            subparsers.add_parser(name, help=_command(name).__doc__)
        parser.parse_args(argv)
    # Subparsers cannot take options between the files, so each command has a parser of its own.
    options = _command_parser(argv[0]).parse_intermixed_args(argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        # Scoring makes millions of objects and no cycles, so looking for cycles only costs time.
        if argv[0] != "app":
            gc.disable()
        status = _command(argv[0])(options)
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

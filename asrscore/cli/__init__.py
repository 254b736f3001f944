"""The command line."""

from asrscore.cli.main import main

__all__ = ["main"]

"""The command line."""

from asrscore.cli.main import main, run

__all__ = ["main", "run"]

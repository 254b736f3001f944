"""The one exception that bad input raises."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """Input that cannot be scored. The message names the place and the cause."""

    def __init__(self, problem: str, option: str = "") -> None:
        """`option` says which command-line option settles the problem; the app has controls instead."""
        super().__init__(f"{problem}; {option}" if option else problem)
        self.problem = problem

    @classmethod
    def at(cls, file: str, line: int | None, cause: str, option: str = "") -> "InputError":
        return cls(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}", option)


def quoted(values: Iterable[object], limit: int = 3) -> str:
    """The first few values, for a message."""
    first = [repr(str(value)[:80]) for value in islice(values, limit + 1)]
    return ", ".join(first[:limit]) + (", …" if len(first) > limit else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

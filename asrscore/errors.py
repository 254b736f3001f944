"""The exception that bad input raises, and the words of its messages."""

from collections.abc import Container, Iterable
from itertools import count, islice


class InputError(ValueError):
    """Input that cannot be scored. The message names the place and the cause."""

    def __init__(self, problem: str, option: str = "") -> None:
        """`option` says which command-line option settles the problem; the app has controls instead."""
        super().__init__(f"{problem}; {option}" if option else problem)
        self.problem, self.file = problem, ""

    @classmethod
    def at(cls, file: str, line: int | None, cause: str, option: str = "") -> "InputError":
        error = cls(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}", option)
        error.file = file
        return error


class NoOutputsError(InputError):
    """The references are in order, and wait for something to score."""


def quoted(values: Iterable[object], limit: int = 3) -> str:
    """The first few values, for a message."""
    first = [repr(str(value)[:80]) for value in islice(values, limit + 1)]
    return ", ".join(first[:limit]) + (", …" if len(first) > limit else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of "name (2)", "name (3)" and so on that is free."""
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name

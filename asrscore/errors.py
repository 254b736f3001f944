"""The exception that bad input raises, and the words of its messages."""

from collections.abc import Container, Iterable, Sequence
from itertools import count, islice

_LISTED_PROBLEMS = 20


class InputError(ValueError):
    """Input that cannot be scored. The message names the place and the cause, with a line for each of `parts`.

    >>> error = InputError.at("refs.csv", 3, "the id is empty")
    >>> str(error), error.file, error.cause
    ('refs.csv, line 3: the id is empty', 'refs.csv', 'line 3: the id is empty')
    """

    def __init__(self, problem: str, option: str = "") -> None:
        """`option` says which command-line option settles the problem; the app has controls instead."""
        super().__init__(f"{problem}; {option}" if option else problem)
        self.problem, self.file = problem, ""
        self._parts: Sequence[InputError] = ()

    @classmethod
    def at(cls, file: str, line: int | None, cause: str, option: str = "") -> InputError:
        """A problem in a file, on this line if one is given."""
        error = cls(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}", option)
        error.file = file
        return error

    @staticmethod
    def of_all(errors: Iterable[InputError]) -> InputError:
        """Several problems as one error, so that they can be mended at once."""
        parts = list({str(part): part for error in errors for part in error.parts}.values())
        if len(parts) == 1:
            return parts[0]
        if len(parts) > _LISTED_PROBLEMS + 1:
            parts[_LISTED_PROBLEMS:] = [InputError(f"and {len(parts) - _LISTED_PROBLEMS:,} more problems")]
        error = InputError("\n".join(map(str, parts)))
        error.problem, error._parts = "\n".join(part.problem for part in parts), parts
        return error

    @property
    def cause(self) -> str:
        """The problem without the file's name."""
        return self.problem.removeprefix(self.file).lstrip(":, ")

    @property
    def parts(self) -> Sequence[InputError]:
        """The single problems. An error that has one is its own only part."""
        return self._parts or (self,)


class NoRoomError(InputError):
    """The server's memory cap would be passed. It is no fault of the file being read."""


class NoOutputsError(InputError):
    """The references are in order, and wait for something to score."""


class NoReferencesError(InputError):
    """The file waits for references, whose own problem is reported."""


class WhichReferencesError(InputError):
    """More than one file could hold the references, and nothing says which."""


def only_waits(error: InputError | None) -> bool:
    """Whether nothing is wrong with the file itself."""
    return isinstance(error, NoOutputsError | NoReferencesError)


def root_causes(errors: Iterable[InputError]) -> list[InputError]:
    """The errors worth reporting. That a file waits for another is none, unless nothing else is wrong."""
    errors = list(errors)
    causes = [error for error in errors if not only_waits(error)]
    return causes or [error for error in errors if isinstance(error, NoOutputsError)] or errors


def no_such_utterance(utterance: str) -> InputError:
    return InputError(f"there is no utterance {utterance[:80]!r}")


def quoted(values: Iterable[object], limit: int = 3) -> str:
    """The first few values, for a message."""
    first = [repr(str(value)[:80]) for value in islice(values, limit + 1)]
    return ", ".join(first[:limit]) + (", …" if len(first) > limit else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of "name (2)", "name (3)" and so on that is free."""
    if name not in taken:
        return name
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in numbered if each not in taken)

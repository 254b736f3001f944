"""Slow results are kept in build/, so that a build resumes where it stopped and redoes only what changed."""

import hashlib
import pickle
from collections.abc import Callable
from functools import wraps
from pathlib import Path

WORK = Path(__file__).parents[2] / "build" / "demo-work"


def remembered[*Arguments, Result](function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """By the function's name and arguments. After changing its code, delete its folder."""

    @wraps(function)
    def recalling(*arguments: *Arguments) -> Result:
        path = WORK / function.__name__ / hashlib.sha256(repr(arguments).encode()).hexdigest()
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(function(*arguments)))
        return pickle.loads(path.read_bytes())

    return recalling

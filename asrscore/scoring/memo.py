"""Results remembered on the object they were computed from, so that they go when it goes and reach nobody else."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

_Owner, _Result, _Arguments = TypeVar("_Owner"), TypeVar("_Result"), ParamSpec("_Arguments")


def remembered(
    entries: int,
) -> Callable[[Callable[Concatenate[_Owner, _Arguments], _Result]], Callable[Concatenate[_Owner, _Arguments], _Result]]:
    """Keep a function's latest results on its first argument."""

    def decorate(
        function: Callable[Concatenate[_Owner, _Arguments], _Result],
    ) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
        name = f"_{function.__module__}.{function.__name__}"

        @wraps(function)
        def recall(owner: _Owner, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
            results: dict[Hashable, Any] = vars(owner).setdefault(name, {})
            key = (args, *kwargs.items())
            result = results.pop(key, results)
            if result is results:
                result = function(owner, *args, **kwargs)
            results[key] = result
            for oldest in list(results)[:-entries]:
                results.pop(oldest, None)
            return cast("_Result", result)

        return recall

    return decorate

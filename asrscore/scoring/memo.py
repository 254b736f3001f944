"""Results kept on the object they were computed from, so that they go when it goes and reach nobody else."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def remembered(entries: int) -> Callable[[_Function], _Function]:
    """Keep a function's latest results on its first argument."""

    def decorate(function: _Function) -> _Function:
        name = f"_{function.__module__}.{function.__name__}"

        @wraps(function)
        def recall(owner: Any, /, *args: Hashable, **kwargs: Hashable) -> Any:
            results: dict[Hashable, Any] = vars(owner).setdefault(name, {})
            key = (args, *kwargs.items())
            result = results.pop(key, results)
            if result is results:
                result = function(owner, *args, **kwargs)
            results[key] = result
            for oldest in list(results)[:-entries]:
                results.pop(oldest, None)
            return result

        return cast("_Function", recall)

    return decorate

"""Independent units of work, spread over this machine's cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


def in_processes(
    function: Callable[..., T], calls: Sequence[tuple[Any, ...]], worthwhile: bool = True
) -> Iterator[T]:
    """Yield `function(*call)` for each call, in order.

    Starting the workers takes about a second, so callers say whether their work is `worthwhile`.
    """
    from joblib import Parallel, delayed

    workers = -1 if worthwhile and len(calls) > 1 else 1
    return Parallel(workers, return_as="generator")(delayed(function)(*call) for call in calls)

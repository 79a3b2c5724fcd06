"""Independent units of work, spread over this machine's cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

Spread = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]
"""Yields `function(*call)` for each call, in order, from other processes."""

_IDLE_SECONDS = 30


def cores() -> int:
    """Those that this process may use, within a container's limit or `$LOKY_MAX_CPU_COUNT`."""
    from joblib import cpu_count

    return int(cpu_count())


def in_processes[T](
    function: Callable[..., T], calls: Sequence[tuple[Any, ...]], worthwhile: bool = True
) -> Iterator[T]:
    """Yield `function(*call)` for each call, in order.

    Starting the workers takes about a second, so callers say whether their work is `worthwhile`.
    """
    from joblib import Parallel, delayed

    workers = min(cores(), len(calls)) if worthwhile and calls else 1
    return Parallel(workers, return_as="generator")(delayed(function)(*call) for call in calls)


def in_threads[T, R](
    function: Callable[[T], R], items: Sequence[T], workers: int = 0
) -> Iterator[R]:
    """The same for work that is done outside Python, by Arrow or compiled loops."""
    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(workers or cores())
    try:
        with threadpool_limits(1, "blas"):
            yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_environments[T](
    function: Callable[..., T], calls: Sequence[tuple[Any, ...]], environments: list[dict[str, str]]
) -> Iterator[T]:
    """The same in a process for each environment. Whichever is free takes the next call."""
    from joblib.externals.loky import ProcessPoolExecutor

    workers = [ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env=each) for each in environments]
    free: SimpleQueue[Any] = SimpleQueue()
    for worker in workers:
        free.put(worker)

    def call(arguments: tuple[Any, ...]) -> T:
        worker = free.get()
        try:
            return worker.submit(function, *arguments).result()
        finally:
            free.put(worker)

    try:
        yield from in_threads(call, calls, len(workers))
    finally:
        # Only after a second Ctrl-C is any still busy. A killed one leaks its semaphores.
        busy = free.qsize() < len(workers)
        list(in_threads(lambda worker: worker.shutdown(kill_workers=busy), workers, len(workers)))

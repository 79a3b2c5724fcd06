"""Progress bars on standard error, with rate and time left."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

Advance = Callable[[int], object]

_open: dict[str, Advance] = {}
_hidden = ContextVar("hidden", default=False)


def say(message: str) -> None:
    tqdm.write(message, sys.stderr)


@contextmanager
def hidden() -> Iterator[None]:
    """For a worker, whose parent shows the progress."""
    before = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(before)


@contextmanager
def bar(label: str, total: int, unit: str) -> Iterator[Advance]:
    """Show a bar, or join the open one with this label, so that many shards share one."""
    if label in _open:
        yield _open[label]
        return
    terminal = sys.stderr.isatty()
    with tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=total >= 10_000,
        smoothing=0.05,
        delay=0.5 if terminal else 2,
        mininterval=0.2 if terminal else 10,
        leave=not terminal,
        disable=_hidden.get(),
    ) as shown:
        _open[label] = shown.update
        try:
            yield shown.update
        finally:
            del _open[label]

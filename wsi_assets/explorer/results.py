"""Keeping each corpus's latest result open."""

from collections.abc import Callable
from functools import partial
from typing import Concatenate

from wsi_assets.home import Home
from wsi_assets.query.result import Result
from wsi_assets.store.snapshots import POINTER

Version = tuple[int, int] | None


class Results:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._open: dict[str, tuple[Version, Result]] = {}

    def names(self) -> list[str]:
        """The corpora that have a result."""
        return [name for name in self.home.names() if self._version(name)]

    def latest(self, name: str) -> Result:
        version, held = self._version(name), self._open.get(name)
        if held is None or held[0] != version:
            held = self._open[name] = version, Result(self.home, name)
        return held[1]

    def ask[**Asked, Answer](
        self,
        name: str,
        question: Callable[Concatenate[Result, Asked], Answer],
        *arguments: Asked.args,
        **options: Asked.kwargs,
    ) -> Answer:
        """Ask again if it fails while a run publishes, since that removes older outputs."""
        while True:
            version = self._version(name)
            try:
                return question(self.latest(name), *arguments, **options)
            except Exception:
                if self._version(name) == version:
                    raise

    def ask_both[Answer](
        self, name: str, other: str, question: Callable[[Result, Result], Answer]
    ) -> Answer:
        return self.ask(name, lambda result: self.ask(other, partial(question, result)))

    def _version(self, name: str) -> Version:
        try:
            pointer = (self.home.data / name / POINTER).stat()
        except OSError:
            return None
        return pointer.st_ino, pointer.st_mtime_ns

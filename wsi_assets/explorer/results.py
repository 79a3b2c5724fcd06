"""Keeping each corpus's latest result open."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, Concatenate

from wsi_assets.home import Home
from wsi_assets.query.result import Result
from wsi_assets.senses.edits import read_edits
from wsi_assets.store.snapshots import POINTER

Version = tuple[int, int] | None

_ANSWERS_KEPT = 32


class Results:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._open: dict[str, tuple[Version, Result]] = {}
        self._answer = lru_cache(_ANSWERS_KEPT)(lambda question, _, *given: question(*given))

    def names(self) -> list[str]:
        """The corpora that have a result."""
        return [name for name in self.home.names() if self._version(name)]

    def latest(self, name: str) -> Result:
        version, held = self._version(name), self._open.get(name)
        if held is None or held[0] != version:
            held = self._open[name] = version, Result(self.home, name)
            self._answer.cache_clear()  # Or it would keep the last result's files open.
        return held[1]

    def remembered(self, question: Callable[..., Any]) -> Callable[..., Any]:
        """A slow question whose answers are kept until its results are edited or replaced."""

        def ask(*given: Hashable) -> Any:
            edits = [read_edits(each.root) for each in given if isinstance(each, Result)]
            return self._answer(question, repr(edits), *given)

        return ask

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

"""A stage turns upstream outputs into one of its own; a build follows one corpus through them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from wsi_assets.errors import NotReadyError, SettingsError, StorageError, WsiError
from wsi_assets.home import Home
from wsi_assets.parallel import Spread
from wsi_assets.store.atomic import read_json, write_json
from wsi_assets.store.damage import discard_damaged, refuse_if_disk_is_full
from wsi_assets.store.locks import locked
from wsi_assets.store.outputs import Output, Report, fingerprint, folder_for, produce


@dataclass(frozen=True)
class Stage:
    """One asset, apart from Dagster. A stage that is not `sharded` has the one shard 0."""

    name: str
    description: str
    sharded: bool
    inputs: Callable[["Build", int], dict[str, Any]]
    """Everything that the output depends on. Quick, and with no heavy import."""
    write: Callable[["Build", int, Path], Report]
    checks: dict[str, str]
    """The names of the checks that `write` reports, with what each one promises."""
    size: tuple[str, Callable[["Build", int], int]] | None = None
    """A unit, and a shard's work in it, so that all the shards can share one progress bar."""
    prepare: Callable[["Build", int], object] | None = None
    """Work that has to be done before `inputs` can be told."""
    finish: Callable[["Build", Output], object] | None = None
    """Runs after each materialisation, whether or not the output was already there."""
    processes: Callable[["Build", int], Spread | None] | None = None
    """For so many shards on this host: the processes to share them, if any are worth starting.

    Without this, shards run in threads, which suits work that is done outside Python.
    """
    queue: Literal["cpu", "gpu"] = "cpu"
    """Which of a cluster's workers the stage needs."""
    also_stale_if: str | None = None
    """The change, other than to settings or upstream outputs, that alters its `inputs`."""


def shard_key(name: str, shard: int) -> str:
    return f"{name}/{shard:04}"


def parse_key(key: str) -> tuple[str, int]:
    name, _, shard = key.partition("/")
    return name, int(shard or 0)


class Build:
    """A corpus under its present settings. Finds and makes the outputs that those call for.

    On a cluster, a stage hands its shards, files or buckets to the `workers`.
    """

    def __init__(self, home: Home, name: str, workers: Spread | None = None) -> None:
        self.home = home
        self.name = name
        self.workers = workers
        self.settings = home.settings(name)
        self.root = home.data / name
        self._found: dict[tuple[str, int], Output] = {}

    def shards(self, stage: Stage) -> range:
        return range(self.settings.shards if stage.sharded else 1)

    def partition(self, stage: Stage, shard: int) -> str:
        return shard_key(self.name, shard) if stage.sharded else self.name

    def require(self, stage: Stage, shard: int = 0) -> Output:
        """The current output. If there is none, the error names the first step that is missing."""
        if (stage.name, shard) not in self._found:
            output = Output.whole(folder_for(self.root, stage.name, stage.inputs(self, shard)))
            if output is None:
                raise self.not_ready(stage, shard)
            self._found[stage.name, shard] = output
        return self._found[stage.name, shard]

    def require_all(self, stage: Stage) -> list[Output]:
        return [self.require(stage, shard) for shard in self.shards(stage)]

    def find(self, stage: Stage, shard: int = 0) -> Output | None:
        try:
            return self.require(stage, shard)
        except NotReadyError:
            return None

    def not_ready(self, stage: Stage, shard: int = 0) -> NotReadyError:
        return NotReadyError(
            f"{stage.name} is missing or out of date for {self.partition(stage, shard)}."
            f" Materialise it first, or run: wsi run {self.name}"
        )

    def materialise(self, stage: Stage, shard: int = 0) -> Output:
        if shard not in self.shards(stage):
            raise SettingsError(
                f'"{self.name}" now has {self.settings.shards} shards. Reload the definitions.'
            )
        with self._noting_failure(stage, shard):
            output = self.find(stage, shard)
            if output is None:
                self.prepare(stage, shard)
                inputs = stage.inputs(self, shard)
                output = produce(
                    self.root, stage.name, inputs, lambda draft: stage.write(self, shard, draft)
                )
                self._found[stage.name, shard] = output
            if stage.finish:
                stage.finish(self, output)
        return output

    def is_prepared(self, stage: Stage, shard: int) -> bool:
        with suppress(NotReadyError):
            stage.inputs(self, shard)
            return True
        return False

    def prepare(self, stage: Stage, shard: int) -> None:
        if stage.prepare:
            with self._noting_failure(stage, shard):
                stage.prepare(self, shard)

    @contextmanager
    def _noting_failure(self, stage: Stage, shard: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            failure = {"on": self._situation(stage, shard), "message": str(error) or repr(error)}
            with suppress(OSError):  # A full disk may be the very cause.
                write_json(self._failure_file(stage, shard), failure)
            refuse_if_disk_is_full(error, self.root)
            unexplained = isinstance(error, StorageError) or not isinstance(error, WsiError)
            if unexplained and (damaged := discard_damaged(self.root)):
                raise StorageError(
                    f"{self.root / damaged[0]} was damaged, and has been removed. To make it"
                    f" again: wsi run {self.name}"
                ) from error
            raise
        self._failure_file(stage, shard).unlink(missing_ok=True)

    @contextmanager
    def exclusively(self, on_wait: Callable[[], object]) -> Iterator[None]:
        """Wait for any other `wsi run` of this corpus, rather than do the same work twice."""
        with locked(self.root / ".lock", on_wait):
            self._found.clear()
            yield

    def failure(self, stage: Stage, shard: int) -> str | None:
        """Why the last try failed, if its inputs have not changed since."""
        failure = read_json(self._failure_file(stage, shard))
        same = failure and failure["on"] == self._situation(stage, shard)
        return failure["message"] if same else None

    def _situation(self, stage: Stage, shard: int) -> str:
        try:
            return fingerprint(stage.inputs(self, shard))
        except (WsiError, OSError):
            return fingerprint(self.settings.model_dump())

    def _failure_file(self, stage: Stage, shard: int) -> Path:
        return self.root / "failures" / f"{stage.name}-{shard:04}.json"

"""The threads of the model pass: some tokenise and gather chunks, while others run batches."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import torch

from wsi_assets.substitutes.hardware import Hardware


class Threads:
    """Each CPU core runs batches of its own, and never waits for another. A GPU has one thread."""

    def __init__(self, hardware: Hardware) -> None:
        self._device, self._cores = hardware.device, torch.get_num_threads()
        on_cpu = self._device.type == "cpu"
        self._ahead = 2 if on_cpu else 4
        self._for_chunks = ThreadPoolExecutor(self._ahead)
        self._for_batches = ThreadPoolExecutor(self._cores if on_cpu else 1, "", self._settle)

    def _settle(self) -> None:
        torch.get_num_threads()  # Otherwise this thread's first operation would set it again.
        torch.set_num_threads(1)
        if self._device.type == "cuda":
            torch.cuda.set_device(self._device.index or 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._for_batches.shutdown(cancel_futures=True)
        self._for_chunks.shutdown(cancel_futures=True)
        torch.set_num_threads(self._cores)

    def batches[T, R](self, function: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
        return self._for_batches.map(function, batches)

    def chunks[T, R](self, function: Callable[[T], R], chunks: Iterable[T]) -> Iterator[R]:
        """In order, and only a few ahead of the reader, which bounds memory."""
        pending: deque[Future[R]] = deque()
        for chunk in chunks:
            pending.append(self._for_chunks.submit(function, chunk))
            if len(pending) > self._ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

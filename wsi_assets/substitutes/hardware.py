"""Choosing the device, the number format and the batch size."""

import os
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from wsi_assets.errors import SettingsError

# A CPU gains nothing from larger batches; a GPU needs far more to be kept busy.
_PIECES_PER_BATCH = {"cpu": 4096, "mps": 8192, "cuda": 65_536}


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @property
    def pieces_per_batch(self) -> int:
        return _PIECES_PER_BATCH[self.device.type]

    def upload(self, array: NDArray[np.integer]) -> torch.Tensor:
        """Copy to the device without waiting for the work that is queued on it."""
        tensor = torch.from_numpy(array)
        if self.device.type == "cuda":
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor.to(self.device)

    def __str__(self) -> str:
        return f"{self.device}, {str(self.dtype).removeprefix('torch.')}"


def best_hardware() -> Hardware:
    """CUDA, else MPS, else the CPU, unless `$WSI_DEVICE` names one. bf16 where it is native."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    kinds = [kind for kind, there in present.items() if there]
    name = os.environ.get("WSI_DEVICE") or kinds[0]
    cards = [f"cuda:{card}" for card in range(torch.cuda.device_count())]
    if name not in kinds + cards:
        raise SettingsError(
            f'WSI_DEVICE is "{name}", but this machine has {", ".join(kinds + cards)}.'
        )
    device = torch.device(name)
    if device.type == "cuda":
        bf16 = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        bf16 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return Hardware(device, torch.bfloat16 if bf16 else torch.float32)


def is_out_of_memory(error: BaseException) -> bool:
    # Only CUDA has an error type for it. The CPU's and MPS's allocators say so in a RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        phrase in str(error) for phrase in ("out of memory", "can't allocate memory")
    )

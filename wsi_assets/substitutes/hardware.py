"""Choosing the devices, the number format and the batch size."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from wsi_assets.errors import SettingsError

# A CPU core is fastest on a batch that stays in its caches; a GPU needs far more to be kept busy.
_PIECES_PER_BATCH = {"cpu": 768, "mps": 8192, "cuda": 65_536}
_LARGE_CARD = 30e9

Download = Callable[[], NDArray[Any]]


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8: bool = False
    """Whether the layers multiply in int8. Attention and the vocabulary head stay in `dtype`."""

    @property
    def states_dtype(self) -> torch.dtype:
        return torch.float32 if self.int8 else self.dtype

    @property
    def pieces_per_batch(self) -> int:
        return _PIECES_PER_BATCH[self.device.type]

    @property
    def has_flash_attention(self) -> bool:
        return self.device.type == "cuda" and self.dtype == torch.bfloat16

    def upload(self, array: NDArray[np.integer]) -> torch.Tensor:
        """Copy to the device without waiting for the work that is queued on it."""
        tensor = torch.from_numpy(array)
        if self.device.type == "cuda":
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor.to(self.device)

    def download(self, tensor: torch.Tensor) -> Download:
        """Start a copy to the host. Calling the result waits for it, and for no later work."""
        if self.device.type != "cuda":
            return lambda: tensor.cpu().numpy()
        copy, done = tensor.to("cpu", non_blocking=True), torch.cuda.Event(blocking=True)
        done.record()

        def wait() -> NDArray[Any]:
            done.synchronize()
            return copy.numpy()

        return wait

    def __str__(self) -> str:
        name = str(self.dtype).removeprefix("torch.")
        return f"{self.device}, {f'int8 and {name}' if self.int8 else name}"


def devices() -> list[str]:
    """Every CUDA card, else MPS, else the CPU, unless `$WSI_DEVICE` lists some."""
    cards = [f"cuda:{card}" for card in range(torch.cuda.device_count())]
    present = [*cards, *(["mps"] if torch.mps.is_available() else []), "cpu"]
    wanted = os.environ.get("WSI_DEVICE") or present[0].partition(":")[0]
    names = cards if wanted == "cuda" and cards else [name.strip() for name in wanted.split(",")]
    if not set(names) <= set(present):
        raise SettingsError(f'WSI_DEVICE is "{wanted}", but this machine has {", ".join(present)}.')
    return names


def workers() -> list[str]:
    """The device of each process that takes shards.

    A large card gets two, so that it has work while either one reads or writes a shard.
    """
    names = devices()
    if os.environ.get("WSI_DEVICE", "cuda") != "cuda" or not names[0].startswith("cuda"):
        return names
    large = [n for n in names if torch.cuda.get_device_properties(n).total_memory > _LARGE_CARD]
    return names + large


def best_hardware() -> Hardware:
    """The first of `devices`, in its fastest native format unless `$WSI_PRECISION` names one."""
    device = torch.device(devices()[0])
    has = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    bf16 = has.get("avx512_bf16") or (
        device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    )
    # With AMX, products take too little of the time for int8 to pay.
    int8 = has.get("avx2") and not has.get("amx_bf16")
    formats = [name for name, there in {"int8": int8, "bf16": bf16, "fp32": True}.items() if there]
    name = os.environ.get("WSI_PRECISION") or formats[0]
    if name not in formats:
        raise SettingsError(f'WSI_PRECISION is "{name}", but {device} has {", ".join(formats)}.')
    dtype = torch.bfloat16 if bf16 and name != "fp32" else torch.float32
    return Hardware(device, dtype, int8=name == "int8")


def has_vnni() -> bool:
    has = torch.cpu.get_capabilities()
    return bool(has.get("avx512_vnni") or has.get("avx_vnni"))


def is_out_of_memory(error: BaseException) -> bool:
    # Only CUDA has an error type for it. The CPU's and MPS's allocators say so in a RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        phrase in str(error) for phrase in ("out of memory", "can't allocate memory")
    )

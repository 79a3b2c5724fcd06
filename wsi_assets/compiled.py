"""Loops over arrays, compiled by numba on first use and kept on disk."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function may use functions and constants of its own folder, and of no other."""
    # numba files its cache by name, and sees a change only in the function's own file.
    function.__qualname__ += _digest(Path(function.__code__.co_filename).parent)
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "cache": True}
    return numba.njit(function, fastmath={"reassoc", "contract", "nsz", "arcp"}, **options)


def is_on_disk(function: Any) -> bool:
    """Whether a `compiled` function has been used on this machine before."""
    return any(Path(function.stats.cache_path).glob(f"*.{function.py_func.__qualname__}-*.nbi"))


@cache
def _digest(folder: Path) -> str:
    return f"_{zlib.crc32(b''.join(file.read_bytes() for file in sorted(folder.glob('*.py')))):x}"

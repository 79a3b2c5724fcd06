"""Loops over arrays, compiled by numba on first use and kept on disk."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function may use nothing from another file: numba would not see that file change."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "cache": True}
    return numba.njit(function, fastmath={"reassoc", "contract", "nsz", "arcp"}, **options)

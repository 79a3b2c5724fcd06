"""One line for each measurement, and the machine that they were taken on."""

import os
import platform
import re
import resource
import sys
import time
from pathlib import Path


def machine():
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = re.search(r"model name\s*: (.*)", described)
    flags = [f for f in ("avx2", "avx512_bf16", "avx512_vnni", "amx_bf16") if f in described]
    return f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores ({' '.join(flags)})"


def peak_megabytes():
    if sys.platform == "linux":  # There, getrusage would include the parent's peak.
        return (
            int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1.024e-3
        )
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def heading(text):
    print(f"\n{text}", flush=True)


def line(name, rate, unit, peer=None, peers_rate=None, more=""):
    shown = f"  {name:<34}{rate:>13,.{0 if rate >= 100 else 1}f} {unit}"
    if peer:
        shown += f"  {rate / peers_rate:.2f}x {peer}"
    print(f"{shown}  {more}".rstrip(), flush=True)


def timed(function, clock=time.perf_counter):
    started = clock()
    result = function()
    return result, clock() - started

"""Timing the corpus's model on some of its text."""

import time
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from wsi_assets.config import CALIBRATION_TEXT
from wsi_assets.store.stages import Build
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.preparation import Preparation

_FIRST_CHARACTERS = 4000
_LONGEST_PASSAGE = 6000
_SECONDS = 5


@dataclass(frozen=True)
class ModelPace:
    start_up: float
    """Seconds to load it and, if this machine has not, to calibrate it."""
    characters_per_second: float
    """Over all the devices."""
    hardware: str


def time_model(build: Build, sample: list[str]) -> ModelPace:
    """Fetches the model if it is not on this machine. Nothing is written to the home."""
    started = time.perf_counter()
    from wsi_assets.substitutes.batching import in_chunks
    from wsi_assets.substitutes.calibration import CHARACTERS
    from wsi_assets.substitutes.hardware import devices

    detail, importing = DETAIL[build.settings.method], time.perf_counter() - started
    with TemporaryDirectory() as root:
        preparation = Preparation(build.home, Path(root), build.settings)
        preparation.make()
        uncalibrated = detail.sketched and not preparation.is_calibrated_on_this_machine()
        started = time.perf_counter()
        annotator = preparation.annotator()
        loading = time.perf_counter() - started

    sample = sample or CALIBRATION_TEXT.read_text("utf-8").splitlines()
    passages = cycle(passage[:_LONGEST_PASSAGE] for passage in sample)
    characters, seconds, rate = float(_FIRST_CHARACTERS), 0.0, 0.0
    while seconds < _SECONDS / 2 or characters == _FIRST_CHARACTERS:
        characters = min(rate * _SECONDS, 8 * characters) if rate else characters
        texts = [next(passages)]
        while sum(map(len, texts)) < characters:
            texts += [next(passages) for _ in range(len(texts) // 8 + 1)]
        started = time.perf_counter()
        list(annotator.annotate(in_chunks(texts), replace(detail, sketched=False)))
        seconds = time.perf_counter() - started
        rate = sum(map(len, texts)) / seconds
    start_up = importing + loading + uncalibrated * CHARACTERS / rate
    return ModelPace(start_up, rate * len(devices()), str(annotator.hardware))

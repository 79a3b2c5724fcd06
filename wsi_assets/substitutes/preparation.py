"""What is settled once, before any shard runs: the model's revision, lexicon and calibration."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_assets.config import CALIBRATION_TEXT, Settings
from wsi_assets.errors import ModelError
from wsi_assets.home import Home
from wsi_assets.store.outputs import Output, Report, folder_for, produce
from wsi_assets.substitutes.revisions import ModelSource, pin_model, pinned_model

if TYPE_CHECKING:
    from wsi_assets.substitutes.annotator import Annotator, Sketcher

LEXICON = "lexicon"
CALIBRATION = "calibration"
_FEWEST_SUBSTITUTES = 32


class Preparation:
    """The model and lexicon that `settings` call for, with their outputs under `root`."""

    def __init__(self, home: Home, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings
        self._model = (root, home.locate(settings.model), settings.model, settings.revision)

    def find(self) -> Output | None:
        source = pinned_model(*self._model)
        return Output.at(folder_for(self._root, LEXICON, self._inputs(source))) if source else None

    def make(self) -> Output:
        source = self.source()
        inputs = self._inputs(source)
        return self._once_a_machine(LEXICON, inputs, lambda folder: self._write(source, folder))

    def annotator(self) -> Annotator:
        return load_annotator(self.source(), self.make().folder, self._settings.window)

    def identity(self, lexicon: Output) -> dict[str, Any]:
        """What tells this annotator's output from another's."""
        return {
            "version": 1,
            "revision": lexicon.manifest.inputs["revision"],
            "lexicon": lexicon.version,
            "window": self._settings.window,
        }

    def find_calibration(self) -> Output | None:
        lexicon = self.find()
        return lexicon and Output.at(folder_for(self._root, CALIBRATION, self.identity(lexicon)))

    def calibrate(self) -> Output:
        def fit(folder: Path) -> Report:
            from wsi_assets.substitutes.calibration import calibrate

            return calibrate(self.annotator(), CALIBRATION_TEXT, folder)

        return self._once_a_machine(CALIBRATION, self.identity(self.make()), fit)

    def is_calibrated_on_this_machine(self) -> bool:
        folder = folder_for(_machines_cache(), CALIBRATION, self.identity(self.make()))
        return Output.at(folder) is not None

    def sketcher(self) -> Sketcher:
        from wsi_assets.substitutes.sketches import Projection

        return Projection.load(self.calibrate().folder).sketcher(self.annotator().hardware.device)

    def _once_a_machine(
        self, kind: str, inputs: dict[str, Any], write: Callable[[Path], Report]
    ) -> Output:
        """Made in the hub's cache, for other corpora too. This one keeps a copy for good."""

        def copy(folder: Path) -> Report:
            shared = produce(_machines_cache(), kind, inputs, write)
            for name in shared.manifest.files:
                shutil.copyfile(shared / name, folder / name)
            return Report(counts=shared.manifest.counts)

        return produce(self._root, kind, inputs, copy)

    def source(self) -> ModelSource:
        return pin_model(*self._model)

    def _inputs(self, source: ModelSource) -> dict[str, Any]:
        words = self._settings.only("language", "keep_words", "stop_words")
        return {"version": 2, "revision": source.revision, **words}

    def _write(self, source: ModelSource, folder: Path) -> Report:
        from wsi_assets.substitutes.languages import build_lexicon
        from wsi_assets.substitutes.models import load_tokenizer
        from wsi_assets.substitutes.vocabulary import Vocabulary

        settings = self._settings
        lexicon = build_lexicon(settings.language, settings.keep_words, settings.stop_words)
        vocabulary = Vocabulary.build(load_tokenizer(source), lexicon)
        if len(vocabulary.lemmas) < _FEWEST_SUBSTITUTES:
            raise ModelError(
                f'The model "{source.name}" has too few whole words in its vocabulary to offer'
                " substitutes. Choose a model with a word-piece vocabulary."
            )
        lexicon.save(folder / "lexicon.json")
        vocabulary.save(folder / "vocabulary.parquet")
        return Report(counts={"substitutes": len(vocabulary.lemmas) - 1})


def _machines_cache() -> Path:
    from huggingface_hub import cached_assets_path

    return cached_assets_path("wsi-assets")


@lru_cache(maxsize=1)
def load_annotator(source: ModelSource, lexicon: Path, window: int) -> Annotator:
    """Kept between calls, so that a process loads its model once."""
    from wsi_assets.substitutes.annotator import Annotator
    from wsi_assets.substitutes.hardware import best_hardware
    from wsi_assets.substitutes.lexicon import Lexicon
    from wsi_assets.substitutes.models import load_model, load_tokenizer
    from wsi_assets.substitutes.vocabulary import Vocabulary

    return Annotator(
        load_model(source),
        load_tokenizer(source),
        Lexicon.load(lexicon / "lexicon.json"),
        Vocabulary.load(lexicon / "vocabulary.parquet"),
        window,
        best_hardware(),
    )

"""What is settled once, before any shard runs: the model's revision, lexicon and vocabulary."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_assets.config import Home, Settings
from wsi_assets.errors import ModelError
from wsi_assets.store.outputs import Output, Report, folder_for, produce
from wsi_assets.substitutes.revisions import ModelSource, pin_model, pinned_model

if TYPE_CHECKING:
    from wsi_assets.substitutes.annotator import Annotator

LEXICON = "lexicon"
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
        source = pin_model(*self._model)
        inputs = self._inputs(source)
        return produce(self._root, LEXICON, inputs, lambda folder: self._write(source, folder))

    def annotator(self) -> Annotator:
        return _annotator(pin_model(*self._model), self.make().folder, self._settings.window)

    def _inputs(self, source: ModelSource) -> dict[str, Any]:
        words = self._settings.only("language", "keep_words", "stop_words")
        return {"version": 1, "revision": source.revision, **words}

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
        return Report(
            counts={"substitutes": len(vocabulary.lemmas) - 1},
            details={"model": source.name, "revision": source.revision},
        )


@lru_cache(maxsize=1)
def _annotator(source: ModelSource, lexicon: Path, window: int) -> Annotator:
    """Kept between shards, so that a process loads its model once."""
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

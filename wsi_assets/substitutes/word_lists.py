"""spaCy's word lists, read from its files, since importing spaCy takes seconds."""

import gzip
import json
import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy_lookups_data

from wsi_assets.substitutes.lexicon import fold

_SPACY = find_spec("spacy")
_LANGUAGES = Path(_SPACY.origin or "" if _SPACY else "").parent / "lang"
_TABLES = {
    code.removesuffix("_"): tables  # Indonesian is `id_`.
    for code, tables in vars(spacy_lookups_data).items()
    if isinstance(tables, dict) and not code.startswith("_")
}


def lemmatised_languages() -> list[str]:
    return sorted(code for code, tables in _TABLES.items() if "lemma_lookup" in tables)


def listed_languages() -> list[str]:
    """Those with a stop list."""
    return sorted(path.parent.name for path in _LANGUAGES.glob("*/stop_words.py"))


@cache
def stop_list(language: str) -> frozenset[str]:
    words = runpy.run_path(str(_LANGUAGES / language / "stop_words.py"))["STOP_WORDS"]
    return frozenset(map(fold, words))


def table(language: str, name: str) -> dict[str, Any]:
    if name not in _TABLES[language]:
        return {}
    with gzip.open(f"{_TABLES[language][name]}.gz") as file:
        return json.load(file)

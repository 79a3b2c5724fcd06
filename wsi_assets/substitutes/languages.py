"""Building a language's lexicon from spaCy's tables."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from wsi_assets.errors import SettingsError
from wsi_assets.substitutes import german
from wsi_assets.substitutes.lexicon import Lexicon, fold
from wsi_assets.substitutes.word_lists import lemmatised_languages, stop_list, table

# spaCy's English stop list holds these content words, which users ask about.
_CONTENT_WORDS = """
    amount back became become becomes becoming bottom call can down due empty even first former
    front full get give go just keep last latter made make may might mine move name next off out
    own part put same say see seem seemed seeming seems serious show side still take third top up
    used using various well whole will
"""
_FUNCTION_WORDS = "having ll ve re"

_MOSTLY = math.log(3.5)
_RARE = math.log(8)
_VERY_RARE = math.log(50)
_SELDOM = -18.0
"""Counts of rarer words are too small to compare."""
_UNSEEN = -25.0


def check_language(language: str) -> None:
    if language not in (known := lemmatised_languages()):
        raise SettingsError(
            f'There are no lemmas for the language "{language}". Choose from {", ".join(known)}.'
        )


def build_lexicon(
    language: str, keep_words: Iterable[str] = (), stop_words: Iterable[str] = ()
) -> Lexicon:
    check_language(language)
    base = _base(language)
    function_words = base.function_words - {fold(word) for word in keep_words}
    return Lexicon(
        {form: lemma for form, lemma in base.lemmas.items() if lemma not in function_words},
        function_words,
        frozenset(map(fold, stop_words)),
        base.capitalised,
    )


@cache
def _base(language: str) -> Lexicon:
    if language == "de":
        return german.lexicon()
    function_words = stop_list(language)
    if language == "en":
        function_words = function_words.difference(_CONTENT_WORDS.split())
        function_words = function_words.union(_FUNCTION_WORDS.split())
    frequency = defaultdict(lambda: _UNSEEN, table(language, "lexeme_prob"))
    lemmas = _lemmas(language, frequency)
    forms = [form for form, lemma in lemmas.items() if function_words.isdisjoint([form, lemma])]
    names = {form: form for form in forms if _is_name(form, lemmas[form], frequency)}
    return Lexicon(lemmas, function_words, capitalised=names)


def _is_name(form: str, lemma: str, frequency: dict[str, float]) -> bool:
    """Whether a form, when capitalised, only looks inflected: United and Mars, but not Romans."""
    written, stem = frequency[form.capitalize()], frequency[lemma.capitalize()]
    mostly_capitalised = written - max(frequency[form], _SELDOM) > _MOSTLY
    return mostly_capitalised and (frequency[lemma] > stem or written - stem > _RARE)


def lookup_table(language: str) -> dict[str, str]:
    """spaCy's lemma for each inflected form."""
    lookup = {}
    for form, entry in table(language, "lemma_lookup").items():
        form, lemma = fold(form), fold(entry if isinstance(entry, str) else entry[0])
        if form != lemma and form.isalpha() and lemma.isalpha() and len(lemma) > 1:
            lookup[form] = lemma
    return lookup


def _lemmas(language: str, frequency: dict[str, float]) -> dict[str, str]:
    """The lookup table, mended where word frequencies show that an entry would mislead."""
    lookup = lookup_table(language)
    rules = [rule for rules in table(language, "lemma_rules").values() for rule in rules]
    dictionary = {word for words in table(language, "lemma_index").values() for word in words}
    best_inflection: dict[str, float] = {}
    for form, lemma in lookup.items():
        best_inflection[lemma] = max(frequency[form], best_inflection.get(lemma, _UNSEEN))

    lemmas = {}
    for form, lemma in lookup.items():
        # "saw" and "building" have inflections of their own, so they stay lemmas. "making" does
        # not, since it is a regular form and "makings" is very rare.
        if form in best_inflection and (
            not form.startswith(lemma[:-1]) or frequency[form] - best_inflection[form] < _VERY_RARE
        ):
            continue
        # The table has "taxis" for "taxes", and "datum" for "data".
        if frequency[form] - frequency[lemma] > _RARE:
            stems = [form.removesuffix(old) + new for old, new in rules if form.endswith(old)]
            stems = [stem for stem in stems if stem in dictionary and stem != form]
            lemma = max([lemma, *stems], key=frequency.__getitem__)
        if frequency[form] - frequency[lemma] < _VERY_RARE:
            lemmas[form] = lemma
    return {form: lemmas.get(lemma, lemma) for form, lemma in lemmas.items()}

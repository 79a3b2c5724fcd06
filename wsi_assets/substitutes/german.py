"""The German lexicon, in which a capital tells `Fliegen` (flies) from `fliegen` (to fly)."""

import math
import re
from collections import defaultdict

from wsi_assets.substitutes.lexicon import Lexicon, fold
from wsi_assets.substitutes.word_lists import stop_list, table

# spaCy's stop list holds these content words.
_CONTENT_WORDS = """
    achten allgemeinen beispiel bekannt besser besten dasein ehrlich eigen eigene eigenen eigener
    eigenes einmaleins ende früher gab gehen geht gemacht gesagt gibt ging gleich gross grosse
    grossen grosser grosses groß große großen großer großes gut gute guter gutes heisst heißt hoch
    jahr jahre jahren kam kleine kleinen kleiner kleines kommen kommt kurz lang lange leicht machen
    macht machte mittel morgen möglich nahm natürlich neue neuen offen recht rechte rechten rechter
    rechtes richtig rund sagt sagte sah satt schlecht tag tage tagen teil uhr vergangene
    vergangenen wahr weit zeit
"""
# Function words but for their capital. Others, such as "Sein", mostly just open a sentence.
_NOUNS = {"dank": "dank", "los": "los", "tat": "tat", "waren": "ware", "würde": "würde"}

_UNSEEN = -25.0
_RARE = math.log(6)
_VERY_RARE = math.log(50)
# Opening a sentence gives fewer than one in three uses of a content word a capital.
_OPENING_SHARE = math.log(1 / 2)
_OLD_SHARP_S = re.compile("ß(?![aeiouäöü])")
_UMLAUTS = str.maketrans("äöü", "aou")


def lexicon() -> Lexicon:
    frequency = defaultdict(lambda: _UNSEEN, table("de", "lexeme_prob"))
    entries = {
        form: _respelled(lemma, frequency)
        for form, lemma in table("de", "lemma_lookup").items()
        if form.isalpha() and lemma.isalpha() and len(lemma) > 1
    }
    small = {form: lemma for form, lemma in entries.items() if (form + lemma).islower()}
    small |= {lemma: lemma for lemma in small.values()}
    nouns = _nouns(entries, small, frequency)
    function_words = stop_list("de").difference(_CONTENT_WORDS.split())

    # Text in lower case, and an uncased model, write nouns without their capital.
    lemmas = nouns | {
        form: lemma
        for form, lemma in small.items()
        if form not in nouns or frequency[form.title()] - frequency[form] < _RARE
    }
    capitalised = {
        form: lemma
        for form, lemma in nouns.items()
        if lemma != lemmas[form] and form not in function_words
    }
    return Lexicon(
        {form: lemma for form, lemma in lemmas.items() if form != lemma},
        function_words,
        capitalised=capitalised | _NOUNS,
    )


def _nouns(
    entries: dict[str, str], small: dict[str, str], frequency: dict[str, float]
) -> dict[str, str]:
    """The lemma of each form that is a noun or a name when it has a capital."""
    listed = {form: lemma for form, lemma in entries.items() if form.istitle() and lemma.istitle()}
    singulars = set(listed.values())
    nouns = {}
    for form in sorted({*listed, *singulars, *filter(str.istitle, frequency)}):
        lower = fold(form)
        is_usual = frequency[form] - frequency[lower] > _OPENING_SHARE
        if form in singulars or form in listed:
            lemma = listed.get(form, form)
            # The table has "Frage" for "Fragen" and "Lade" for "Laden", and both forms as lemmas.
            too_rare = _RARE if form in singulars else _VERY_RARE
            if frequency[form] - frequency[lemma] > too_rare:
                lemma = form
        elif not form.isalpha() or not is_usual:
            continue
        elif lower in small:
            lemma = form
        else:
            lemma = _singular(_respelled(form, frequency), singulars, frequency)
        nouns[lower] = fold(_respelled(lemma, frequency))
    return nouns


def _singular(form: str, singulars: set[str], frequency: dict[str, float]) -> str:
    """The table lacks common forms, such as "Banken" and "Bänder"."""
    stems = [form.removesuffix(ending) for ending in ("n", "en", "s", "es")]
    if (plain := form.translate(_UMLAUTS)) != form:
        stems += [
            plain.removesuffix(ending)
            for ending in ("e", "en", "er", "ern")
            if plain.endswith(ending)
        ]
    known = [stem for stem in stems if stem in singulars and len(stem) > 2]
    return max([form, *known], key=frequency.__getitem__)


def _respelled(word: str, frequency: dict[str, float]) -> str:
    """The table has "Schloß", as it was spelled until 1996."""
    return max(word, _OLD_SHARP_S.sub("ss", word), key=frequency.__getitem__)

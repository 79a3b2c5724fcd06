"""Refuse a corpus that is plainly not in its declared language, before the model reads it.

The evidence is function words. Text that has few of any language, as technical text may, passes.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from wsi_assets.errors import SettingsError
from wsi_assets.sources.samples import scattered_texts
from wsi_assets.substitutes.lexicon import fold
from wsi_assets.substitutes.word_lists import lemmatised_languages, listed_languages, stop_list

_BLOCK_CHARACTERS = 250
_BLOCKS_PER_TEXT = 20
_FOREIGN_BLOCKS = 0.8
_BLOCKS_THAT_CLEAR = 200
_FUNCTION_WORD_SHARE = 0.12
_FEWEST_DIFFERENT_WORDS = 7
_PUNCTUATION = string.punctuation + "„“”‘’«»¿¡।،"
_BLOCK = re.compile(rf".{{1,{_BLOCK_CHARACTERS}}}\S{{0,30}}", re.S)


@cache
def check_parsed(paths: tuple[str, ...], name: str, language: str) -> None:
    """Judges the corpus as a whole, since one shard may well be foreign."""
    check_texts(scattered_texts(paths), name, language)


def check_texts(texts: Iterable[str], name: str, language: str) -> None:
    """Reads no more of `texts` than it needs."""
    blocks = foreign = other_script = 0
    evidence: Counter[str] = Counter()
    for block in _blocks(texts):
        blocks += 1
        # Names, acronyms and symbols (Al, DE, y) only look like function words.
        words = [word.strip(_PUNCTUATION) for word in block.split()]
        small = Counter(fold(word) for word in words if len(word) > 1 and not word[0].isupper())
        hits = _function_words(small)
        is_other_script = _is_other_script(block, language)
        enough = max(2 * hits[language], _FUNCTION_WORD_SHARE * len(words))
        if is_other_script or max(hits.values(), default=0) > enough:
            foreign, other_script = foreign + 1, other_script + is_other_script
            evidence.update(small)
        if blocks >= _BLOCKS_THAT_CLEAR and foreign < blocks / 2:
            return
    if not blocks or foreign < _FOREIGN_BLOCKS * blocks:
        return
    # "De novo" and "et al." recur in English, but real French has many different function words.
    variety = _function_words(Counter(evidence.keys() - stop_list(language)))
    ranked = (code for code, _ in _function_words(evidence).most_common())
    found = next((code for code in ranked if variety[code] >= _FEWEST_DIFFERENT_WORDS), None)
    if found or other_script >= _FOREIGN_BLOCKS * blocks:
        raise _refusal(name, language, found)


def _refusal(name: str, language: str, found: str | None) -> SettingsError:
    problem = f'Corpus "{name}" is not in its declared language, "{language}"'
    known = lemmatised_languages()
    if found in known:
        return SettingsError(
            f'{problem}: it reads as "{found}". Pass --language {found} to wsi add, or set'
            f' language = "{found}" in wsi.toml.'
        )
    guess = f': it reads as "{found}", for which there are no lemmas' if found else ""
    return SettingsError(f"{problem}{guess}. Pass --language with one of {', '.join(known)}.")


def _blocks(texts: Iterable[str]) -> Iterator[str]:
    """Stretches long enough to judge: short texts are joined, and long ones sampled."""
    block = ""
    for text in texts:
        parts = _BLOCK.findall(text)
        for part in parts[:: len(parts) // _BLOCKS_PER_TEXT + 1]:
            block += f" {part}"
            if len(block) >= _BLOCK_CHARACTERS:
                yield block
                block = ""


def _function_words(words: Counter[str]) -> Counter[str]:
    """How many of the words are in each language's stop list."""
    hits: Counter[str] = Counter()
    for word, count in words.items():
        for code in _languages_by_word().get(word, ()):
            hits[code] += count
    return hits


def _is_other_script(block: str, language: str) -> bool:
    if block.isascii():
        return False
    letters = [letter for letter in block.lower() if letter.isalpha()]
    alphabet = _alphabet(language)
    native = sum(letter in alphabet for letter in letters)
    return len(letters) > len(block) / 2 and native < len(letters) / 4


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for code in listed_languages():
        for word in stop_list(code):
            languages[word].append(code)
    return languages


@cache
def _alphabet(language: str) -> frozenset[str]:
    return frozenset(string.ascii_lowercase).union(*stop_list(language))

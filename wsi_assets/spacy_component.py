"""The spaCy component `wsi_senses`, which sets `token._.sense`.

spaCy imports this module whenever it makes any pipeline, so the rest of the package waits until
the component is added.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

_ATTRIBUTES = {"sense": "sense", "sense_confidence": "confidence"}


class SenseComponent:
    """Holds only the corpus's name and home, so a saved pipeline follows the corpus's runs."""

    def __init__(self, corpus: str, home: str | None) -> None:
        from wsi_assets.home import Home
        from wsi_assets.new_text import TextTagger
        from wsi_assets.query.result import Result

        self._tagger = TextTagger(Result(Home.at(home), corpus))
        for attribute in _ATTRIBUTES:
            if not Token.has_extension(attribute):
                Token.set_extension(attribute, default=None)

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned process opens the corpus for itself."""
        result = self._tagger.result
        return type(self), (result.name, str(result.home.path))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(_mark, batch, self._tagger.tag(doc.text for doc in batch), strict=True)


def _mark(doc: Doc, tags: list[dict[str, Any]]) -> Doc:
    """Every token of a word gets its sense. A token of several tagged words, like a URL, none."""
    starts = [token.idx for token in doc]
    pairs = [
        (token, tag)
        for tag in tags
        for token in range(bisect_right(starts, tag["start"]) - 1, bisect_left(starts, tag["end"]))
    ]
    words = Counter(token for token, _ in pairs)
    for token, tag in pairs:
        if words[token] == 1:
            extensions = doc[token]._
            for attribute, field in _ATTRIBUTES.items():
                extensions.set(attribute, tag[field])
    return doc


@Language.factory(
    "wsi_senses",
    default_config={"home": None},
    assigns=[f"token._.{attribute}" for attribute in _ATTRIBUTES],
)
def make_component(nlp: Language, name: str, corpus: str, home: str | None) -> SenseComponent:
    """`home` defaults to `$WSI_HOME`, else the current folder."""
    return SenseComponent(corpus, home)

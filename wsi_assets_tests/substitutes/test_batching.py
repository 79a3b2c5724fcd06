import random

import numpy as np
import pytest

from wsi_assets.substitutes.batching import CONTEXT, Windows
from wsi_assets.substitutes.words import find_words


@pytest.mark.parametrize("seed", range(8))
def test_every_word_is_read_once_with_context_on_both_sides(tokenizer, seed):
    generator = random.Random(seed)
    width, budget = generator.choice([32, 100, 512]), generator.choice([1, 300, 5000])
    texts = [
        " ".join(generator.choices(["bass", "lake", "fish", "river"], k=generator.choice(sizes)))
        for sizes in [(0, 1, width - 2, width - 1), range(1500)] * 4
    ]
    words = find_words(texts)
    windows = Windows(tokenizer, texts, (words.text, words.start, words.end), width, 1)
    seen = []
    for batch in map(windows.batch, windows.split(range(len(windows)), budget)):
        assert batch.lengths.max() <= width
        assert len(batch.tokens) == batch.lengths.sum() <= max(budget, batch.lengths[0])
        ends = np.cumsum(batch.lengths)
        for target, piece in zip(batch.targets, batch.pieces, strict=True):
            seen.append(target)
            assert tokenizer.id_to_token(batch.tokens[piece]) == words.forms[words.form[target]]
            window = np.searchsorted(ends, piece, "right")
            text, wanted = texts[words.text[target]], min(CONTEXT, (width - 2) // 4)
            before, after = text[: words.start[target]], text[words.end[target] :]
            assert piece - ends[window] + batch.lengths[window] > min(wanted, before.count(" "))
            assert ends[window] - piece - 1 > min(wanted, after.count(" "))
    assert sorted(seen) == list(range(len(words.form)))


def test_special_tokens_in_text_are_only_text(tokenizer):
    assert tokenizer.token_to_id("[SEP]") not in tokenizer.encode("a [SEP] b").ids[:-1]

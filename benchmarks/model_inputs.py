"""What the model-pass benchmark runs on: a real model and text, or made-up ones of their shape."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from wsi_assets.substitutes.lexicon import Lexicon

_LARGE = {
    "hidden_size": 1024,
    "num_hidden_layers": 24,
    "num_attention_heads": 16,
    "intermediate_size": 4096,
}
_FUNCTION_WORDS, _WHOLE_WORDS, _ENDINGS = 150, 22_000, 8_000


@dataclass
class Inputs:
    name: str
    model: Any
    tokenizer: Any
    lexicon: Lexicon
    texts: list[str]

    @property
    def backend(self):
        backend = copy.deepcopy(self.tokenizer.backend_tokenizer)
        backend.no_padding()
        return backend


def real(name, source, words):
    """Every fifth passage that fits the model, since the peers cannot read longer ones."""
    from wsi_assets.config import WIKIPEDIA_EXCERPT
    from wsi_assets.sources.discovery import discover
    from wsi_assets.sources.document import Columns
    from wsi_assets.sources.formats import read_documents
    from wsi_assets.sources.passages import split_passages
    from wsi_assets.substitutes.languages import build_lexicon

    tokenizer, texts = transformers.AutoTokenizer.from_pretrained(name), []
    files = discover([Path(source or WIKIPEDIA_EXCERPT)]).files
    documents = (document for file in files for document in read_documents(file, Columns()))
    for number, (_, text, _) in enumerate(p for d in documents for p in split_passages(d.text)):
        if number % 5 == 0 and len(tokenizer(text, verbose=False).input_ids) <= 512:
            texts.append(text)
            if (words := words - len(text.split())) <= 0:
                break
    model = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    return Inputs(name, model.eval(), tokenizer, build_lexicon("en"), texts)


def made_up_text(words):
    """A tokenizer, a lexicon, and Zipfian text in paragraphs like Wikipedia's."""
    generator = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))

    def spellings(count, shortest, longest):
        drawn = (
            generator.choice(letters, n) for n in generator.integers(shortest, longest, 2 * count)
        )
        return list(dict.fromkeys(map("".join, drawn)))[:count]

    functional, whole = spellings(_FUNCTION_WORDS, 2, 4), spellings(_WHOLE_WORDS, 4, 9)
    endings = spellings(_ENDINGS, 3, 5)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *functional, *whole]
    tokens += [f"##{ending}" for ending in endings]
    tokenizer = transformers.BertTokenizer(vocab={token: n for n, token in enumerate(tokens)})
    split = [whole[n % _WHOLE_WORDS] + endings[n % _ENDINGS] for n in range(80_000)]
    known = np.array([*functional, *whole, *split], object)
    weights = 1 / np.arange(1, len(known) + 1)
    drawn = generator.choice(known, words, p=weights / weights.sum())
    ends = np.cumsum(generator.gamma(2, 40, words).astype(int).clip(3, 380))
    texts = [" ".join(part) + "." for part in np.split(drawn, ends[ends < words])]
    return tokenizer, Lexicon({}, frozenset(functional)), texts


def made_up(words):
    """BERT-large with seeded random weights, on made-up text."""
    tokenizer, lexicon, texts = made_up_text(words)
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(tokenizer), **_LARGE)
    model = transformers.BertForMaskedLM(config).eval()
    return Inputs("BERT-large with random weights", model, tokenizer, lexicon, texts)

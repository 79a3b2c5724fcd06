import pytest
import torch
import transformers

from wsi_assets.errors import ModelError
from wsi_assets.substitutes.annotator import Annotator
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.hardware import Hardware, best_hardware
from wsi_assets.substitutes.models import load_model
from wsi_assets.substitutes.vocabulary import Vocabulary
from wsi_assets_tests.texts import AWKWARD, MODEL, documents

TEXTS = [row["text"] for row in documents()[:80:8]] + [AWKWARD]


@pytest.fixture(scope="module")
def vocabulary(tokenizer, lexicon):
    return Vocabulary.build(tokenizer, lexicon)


@pytest.fixture(scope="module")
def model(source):
    return load_model(source)


@pytest.fixture(scope="module")
def annotator(model, tokenizer, lexicon, vocabulary):
    hardware = Hardware(torch.device("cpu"), torch.float32)
    return Annotator(model, tokenizer, lexicon, vocabulary, 512, hardware)


def annotate(annotator):
    (table,) = annotator.annotate([TEXTS], DETAIL["paper"])
    return table.to_pylist()


def test_substitutes_are_the_papers_five(annotator, model, lexicon, vocabulary):
    plain = transformers.AutoTokenizer.from_pretrained(MODEL, split_special_tokens=True)
    encoded = plain(TEXTS, padding=True, return_tensors="pt")
    with torch.no_grad():
        best = model(**encoded).logits.topk(1000).indices
    skipped = 0
    for row in annotate(annotator):
        ends = (row["start"], row["start"] + row["length"] - 1)
        first, last = (encoded.char_to_token(row["passage"], place) for place in ends)
        ours = [vocabulary.lemmas[each] for each in row["substitutes"] if each]
        if first != last:
            skipped += 1
            assert ours == []
            continue
        words = plain.convert_ids_to_tokens(best[row["passage"], first])
        lemmas = dict.fromkeys(lexicon.lemma(word) for word in words if word.isalnum())
        assert ours == [lemma for lemma in lemmas if lemma not in (None, row["lemma"])][:5]
    assert skipped


def test_fastest_number_format_keeps_the_substitutes(
    annotator, source, tokenizer, lexicon, vocabulary
):
    fastest = Annotator(load_model(source), tokenizer, lexicon, vocabulary, 512, best_hardware())
    shared = [
        len(set(exact["substitutes"]) & set(fast["substitutes"]))
        for exact, fast in zip(annotate(annotator), annotate(fastest), strict=True)
        if exact["substitutes"][0]
    ]
    assert sum(shared) / len(shared) > 0.94 * 5


def limit_memory(monkeypatch, annotator, pieces):
    encoder = annotator._encoder

    def limited(batch, with_states):
        if len(batch.tokens) > pieces:
            torch.empty(2**60, dtype=torch.uint8)
        return encoder(batch, with_states)

    monkeypatch.setattr(annotator, "_encoder", limited)
    monkeypatch.setattr(annotator, "pieces_per_batch", 1024)


def test_batch_is_halved_when_memory_runs_out(annotator, monkeypatch):
    expected = annotate(annotator)
    limit_memory(monkeypatch, annotator, 70)
    assert annotate(annotator) == expected
    assert 25 < annotator.pieces_per_batch <= 70


def test_no_memory_for_one_passage_is_a_clear_error(annotator, monkeypatch):
    limit_memory(monkeypatch, annotator, 3)
    with pytest.raises(ModelError, match="Memory ran out"):
        annotate(annotator)

"""The model pass on a GPU, against the CPU's. Needs no download, and runs with `--noconftest`."""

import copy
import sys
from functools import cache

import numpy as np
import pytest
import torch
import transformers

from benchmarks.model_inputs import made_up_text
from wsi_assets import substitutes
from wsi_assets.store.tables import to_matrix
from wsi_assets.substitutes import hardware, kernels
from wsi_assets.substitutes.annotator import Annotator
from wsi_assets.substitutes.detail import FULL
from wsi_assets.substitutes.hardware import Hardware, best_hardware
from wsi_assets.substitutes.vocabulary import Vocabulary

pytestmark = [
    pytest.mark.skipif(best_hardware().device.type == "cpu", reason="needs a GPU"),
    pytest.mark.filterwarnings("error:The model runs more slowly without Triton"),
]
CPU = Hardware(torch.device("cpu"), torch.float32)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.fixture(scope="module")
def text():
    tokenizer, lexicon, texts = made_up_text(12_000)
    backend = tokenizer.backend_tokenizer
    return backend, lexicon, Vocabulary.build(backend, lexicon), [" ".join(texts[:30]), *texts]


def random_model(kind, tokenizer, heads=3):
    torch.manual_seed(0)
    sizes = {"hidden_size": 192, "num_hidden_layers": 4, "num_attention_heads": heads}
    tokens = {"vocab_size": tokenizer.get_vocab_size(), "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, **sizes, **tokens, initializer_range=0.08)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    for values in model.parameters():
        if values.dim() == 1:  # Biases start at zero and norms at one, which would hide mistakes.
            values.data += 0.1 * torch.randn_like(values)
    return model


def annotator(model, text, on):
    return Annotator(copy.deepcopy(model), *text[:3], 512, on)


def read(annotator, text):
    chunks = [text[3][:70], text[3][70:]]
    tables = list(annotator.annotate(chunks, FULL, lambda states: states))
    return [np.concatenate([to_matrix(t[c]) for t in tables]) for c in ("substitutes", "sketch")]


def assert_alike(found, wanted):
    shared = (found[0][:, :, None] == wanted[0][:, None]).any(2).mean()
    likeness = torch.cosine_similarity(torch.tensor(found[1]), torch.tensor(wanted[1])).min()
    assert shared > 0.9
    assert likeness > 0.99


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra", "modernbert"])
@pytest.mark.parametrize("precision", ["", "fp32"])
def test_substitutes_and_states_are_those_of_the_cpu(monkeypatch, text, kind, precision):
    monkeypatch.setitem(hardware._PIECES_PER_BATCH, "cuda", 2048)
    monkeypatch.setenv("WSI_PRECISION", precision)
    model = random_model(kind, text[0])
    found = read(annotator(model, text, best_hardware()), text)
    assert_alike(found, read(annotator(model, text, CPU), text))


@pytest.mark.parametrize("heads", [4, 6, 12])
def test_heads_of_any_size_give_the_same(text, heads):
    model = random_model("bert", text[0], heads)
    found = read(annotator(model, text, best_hardware()), text)
    assert_alike(found, read(annotator(model, text, CPU), text))


@pytest.mark.skipif(not best_hardware().has_flash_attention, reason="needs CUDA with bf16")
def test_without_triton_it_warns_and_gives_the_same(monkeypatch, text):
    monkeypatch.setitem(sys.modules, "wsi_assets.substitutes.fused", None)
    monkeypatch.delattr(substitutes, "fused", raising=False)
    monkeypatch.setattr(kernels, "_fused", cache(kernels._fused.__wrapped__))
    model = random_model("bert", text[0])
    with pytest.warns(UserWarning, match="without Triton"):
        found = read(annotator(model, text, best_hardware()), text)
    assert_alike(found, read(annotator(model, text, CPU), text))


@needs_cuda
def test_queueing_a_batch_never_waits_for_the_card(text):
    ready = annotator(random_model("bert", text[0]), text, best_hardware())
    wanted = read(ready, text)
    torch.cuda.set_sync_debug_mode("error")
    try:
        found = read(ready, text)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert_alike(found, wanted)


@needs_cuda
def test_a_card_that_is_short_of_memory_gives_the_same(text):
    model = random_model("bert", text[0])
    cramped = annotator(model, text, best_hardware())
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 120e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        found = read(cramped, text)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert cramped.pieces_per_batch < best_hardware().pieces_per_batch
    assert_alike(found, read(annotator(model, text, CPU), text))

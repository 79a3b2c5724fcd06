import numpy as np
import pytest
import torch
import transformers

from wsi_assets.substitutes import kernels
from wsi_assets.substitutes.batching import Batch
from wsi_assets.substitutes.encoders import PaddedEncoder
from wsi_assets.substitutes.hardware import Hardware
from wsi_assets.substitutes.packed import PackedEncoder, encoder_for

CPU = Hardware(torch.device("cpu"), torch.float32)
LENGTHS = np.array([9, 6, 6, 3])
TOKENS = np.random.default_rng(0).integers(5, 90, LENGTHS.sum())
PIECES = np.array([1, 4, 10, 17, 22])
BATCH = Batch(TOKENS, LENGTHS, PIECES, np.ones(5, int), np.arange(5))
COLUMNS = np.arange(80, 10, -1)


def random_model(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    tokens = {"vocab_size": 100, "pad_token_id": 1, "initializer_range": 0.2}
    config = transformers.AutoConfig.for_model(kind, **sizes, **tokens)
    return transformers.AutoModelForMaskedLM.from_config(config).eval()


def reference(model):
    sequences = torch.from_numpy(TOKENS).split(LENGTHS.tolist())
    return torch.cat([model(each[None]).logits[0] for each in sequences])[PIECES][:, COLUMNS]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *((kind, PackedEncoder) for kind in ("bert", "distilbert", "roberta", "xlm-roberta")),
        *((kind, PaddedEncoder) for kind in ("albert", "electra", "modernbert", "deberta-v2")),
    ],
)
@torch.no_grad()
def test_scores_match_the_models_own_forward_pass(kind, expected):
    model = random_model(kind)
    wanted = reference(model)
    sequences = torch.from_numpy(TOKENS).split(LENGTHS.tolist())
    layers = [model(each[None], output_hidden_states=True).hidden_states for each in sequences]
    late = torch.cat([torch.cat(each[1:]) for each in layers], 1)[:, PIECES]
    late_states = torch.nn.functional.layer_norm(late, [32]).sum(0)
    encoder = encoder_for(model, COLUMNS, CPU)
    assert isinstance(encoder, expected)
    scores, states = encoder(BATCH, True)
    torch.testing.assert_close(scores, wanted, atol=1e-3, rtol=1e-3)
    assert torch.cosine_similarity(states, late_states).min() > 0.999


@torch.no_grad()
def test_plain_kernels_which_other_devices_use_match_too(monkeypatch):
    monkeypatch.setattr(kernels, "_X86", False)
    model = random_model("bert")
    scores = PackedEncoder(model, COLUMNS, CPU)(BATCH, False)[0]
    torch.testing.assert_close(scores, reference(model), atol=1e-3, rtol=1e-3)

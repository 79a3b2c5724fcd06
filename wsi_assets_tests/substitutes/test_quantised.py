import pytest
import torch
import torch.nn.functional as F

from wsi_assets.substitutes.hardware import best_hardware
from wsi_assets.substitutes.quantised import QuantisedDense

pytestmark = pytest.mark.skipif(not best_hardware().int8, reason="needs an x86 CPU without AMX")


@pytest.fixture
def layer():
    torch.manual_seed(0)
    weight, bias, x = torch.randn(96, 256) / 16, torch.randn(96), torch.randn(200, 256)
    x[:, 7] = 80 + 30 * x[:, 7]
    weight[:, 7] /= 30
    dense = QuantisedDense(weight, bias)
    dense(x[:100])
    return dense, x[100:], F.linear(x[100:], weight, bias)


def test_one_huge_coordinate_does_not_spoil_the_others(layer):
    dense, x, exact = layer
    assert (dense(x) - exact).std() < 0.02


def test_piece_gets_the_same_result_in_any_batch(layer):
    dense, x, _ = layer
    torch.testing.assert_close(dense(x[3:5]), dense(x)[3:5])


def test_gelu_matches_torchs(layer):
    dense, x, _ = layer
    torch.testing.assert_close(dense.gelu(3 * x), F.gelu(dense(3 * x)), atol=1e-3, rtol=1e-3)


def test_products_of_the_largest_codes_do_not_overflow():
    torch.manual_seed(0)
    x = torch.randn(50, 256)
    dense = QuantisedDense(x[:32] / 16, torch.zeros(32))
    dense(torch.cat([torch.eye(256), -torch.eye(256)]))
    # Where an input is its weights, large codes meet large codes of the same sign.
    assert (dense(x) - x @ x[:32].T / 16).abs().max() < 0.07

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from digitcaps.networks import ARCHITECTURES, CapsNet
from digitcaps.networks.capsnet import Decoder, DigitCaps, PrimaryCaps, lengths, squash


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(("name", "count"), [("linear", 7_850), ("mlp", 101_770), ("capsnet", 8_215_568)])
def test_parameter_counts(name, count):
    assert sum(parameter.numel() for parameter in ARCHITECTURES[name](28).parameters()) == count


def test_the_cnn_is_small_and_pools():
    network = ARCHITECTURES["cnn"](28)
    assert sum(parameter.numel() for parameter in network.parameters()) < 1_000_000
    assert any(isinstance(module, torch.nn.MaxPool2d) for module in network.modules())


def test_linear_scores_by_hand():
    network = ARCHITECTURES["linear"](2)
    with torch.no_grad():
        network.output.weight[:2] = torch.tensor([[0.2, -0.5, 0.1, 2.0], [1.5, 1.3, 2.1, 0]])
        network.output.bias[:2] = torch.tensor([1.1, 3.2])
    assert network(torch.tensor([[[[56.0, 231], [24, 2]]]]))[0, :2].tolist() == pytest.approx([-96.8, 437.9])


def test_the_mlp_drops_negative_hidden_values():
    network = ARCHITECTURES["mlp"](1)
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.zero_()
        network.hidden.weight[:2, 0] = torch.tensor([2.0, -3.0])
        network.output.weight[0, :2] = torch.tensor([5.0, 7.0])
    assert network(torch.ones(1, 1, 1, 1))[0, 0] == 10


def test_squash_by_hand():
    assert_close(squash(torch.tensor([3.0, 4.0])), torch.tensor([0.6, 0.8]) * 25 / 26)


def test_squash_and_its_gradient_are_zero_at_zero():
    s = torch.zeros(2, 8, requires_grad=True)
    v = squash(s)
    (v.sum() + lengths(v).sum()).backward()
    assert v.tolist() == s.grad.tolist() == [[0] * 8] * 2


@given(st.lists(st.floats(-100, 100), min_size=8, max_size=8))
def test_squash_keeps_direction_and_bounds_length(values):
    s = torch.tensor(values, dtype=torch.float64)
    v, length = squash(s), math.hypot(*values)
    assert float(v.norm()) == pytest.approx(length**2 / (1 + length**2))
    assert_close(v * length, s * v.norm())


def test_a_primary_capsule_is_eight_channels_at_one_position():
    layer, features = PrimaryCaps(), torch.randn(2, 256, 20, 20)
    row, column, kind = 2, 5, 7
    expected = squash(layer.conv(features)[1, kind * 8 : kind * 8 + 8, row, column])
    assert_close(layer(features)[1, (row * 6 + column) * 32 + kind], expected)


def test_each_primary_capsules_ten_couplings_sum_to_one():
    steps = DigitCaps(1152).route(torch.randn(2, 1152, 8))
    assert len(steps) == 3
    assert_close(steps[0].couplings, torch.full((2, 1152, 10), 0.1))
    assert_close(steps[2].couplings.sum(dim=2), torch.ones(2, 1152))


def test_routing_by_hand():
    """Two parts agree on digit 0 and cancel on digit 1."""
    layer = DigitCaps(2)
    with torch.no_grad():
        layer.W.zero_()
        layer.W[:, 0, 0, 0] = 5
        layer.W[:, 1, 0, 0] = torch.tensor([5.0, -5.0])
    first, second, third = layer.route(torch.eye(8)[0].expand(1, 2, 8))

    assert first.capsules[0, :2, 0].tolist() == pytest.approx([0.5, 0])  # s = 0.1·5 + 0.1·5
    coupling = math.exp(2.5) / (math.exp(2.5) + 9)  # b = 5·0.5
    length = (10 * coupling) ** 2 / (1 + (10 * coupling) ** 2)
    assert second.couplings[0, 0, 0].item() == pytest.approx(coupling)
    assert second.capsules[0, 0, 0].item() == pytest.approx(length)
    assert third.couplings[0, 1, 0].item() == pytest.approx(1 / (1 + 9 * math.exp(-2.5 - 5 * length)))


def test_two_lengths_can_both_exceed_nine_tenths():
    network = CapsNet().requires_grad_(False)
    network.primary.conv.weight.zero_()
    network.primary.conv.bias.fill_(1)
    network.digits.W.zero_()
    network.digits.W[:, [3, 8]] = 0.05
    assert (network(torch.rand(1, 1, 28, 28))[0] > 0.9).nonzero().flatten().tolist() == [3, 8]


def test_a_digit_gets_the_same_result_alone_and_in_a_batch(reference):
    images = torch.rand(5, 1, 28, 28) * (torch.rand(5, 1, 28, 28) > 0.8)
    assert_close(reference.capsnet.encode(images)[3], reference.capsnet.encode(images[3:4])[0])


def test_the_decoder_sees_one_capsule_in_its_own_place():
    decoder, vector = Decoder(28), torch.randn(1, 16)
    masked = torch.zeros(1, 160)
    masked[0, 48:64] = vector
    assert_close(decoder(vector, torch.tensor([3])).flatten(1), decoder.layers(masked).sigmoid())

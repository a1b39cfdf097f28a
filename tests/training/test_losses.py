import math

import pytest
import torch
from torch.testing import assert_close

from digitcaps.networks import CapsNet
from digitcaps.networks.capsnet import lengths
from digitcaps.training import losses
from digitcaps.training.batches import Batch
from digitcaps.training.fast_capsnet import FastCapsNet
from digitcaps.training.objectives import labelled_capsules
from digitcaps.training.spectral import SpectralConv


def test_margin_loss_by_hand():
    found = torch.tensor([[0.6, 0.5, 0.05], [0.1, 0.95, 0.3]])
    present = torch.tensor([[1.0, 0, 0], [0, 1, 0]])
    assert losses.margin_loss(found, present).tolist() == pytest.approx([0.3**2 + 0.5 * 0.4**2, 0.5 * 0.2**2])


def test_reconstruction_loss_sums_over_pixels():
    assert losses.reconstruction_loss(torch.full((3, 28, 28), 0.5), torch.zeros(3, 28, 28)) == 784 * 0.25


def test_what_is_no_digit_is_best_given_equal_scores():
    nothing = torch.zeros(1, 10)
    assert losses.softmax_loss(torch.zeros(1, 10), nothing).item() == pytest.approx(0, abs=1e-6)
    assert losses.softmax_loss(torch.eye(10)[:1] * 5, nothing).item() == pytest.approx(
        math.log(math.exp(5) + 9) - 0.5 - math.log(10)
    )


def test_training_masks_by_the_label_and_skips_what_is_no_digit():
    capsules, images = torch.rand(2, 10, 16) * 0.01, torch.rand(2, 1, 28, 28)
    capsules[:, 9] = 0.24  # the prediction
    batch = Batch(images, torch.tensor([[-1], [4]]), images)
    vectors, digits, pictures = labelled_capsules(capsules, batch)
    assert digits.tolist() == [4]
    assert_close((vectors[0], pictures[0]), (capsules[1, 4], images[1, 0]))
    assert batch.targets.nonzero().tolist() == [[1, 4]]


@pytest.mark.parametrize("side", [20, 28])
def test_the_spectral_convolution_has_the_direct_ones_values_and_gradients(side):
    torch.manual_seed(0)
    conv, maps = torch.nn.Conv2d(3, 4, 9, stride=2), torch.randn(2, 3, side, side, requires_grad=True)
    by_parity = maps.view(2, 3, side // 2, 2, side // 2, 2).permute(2, 4, 0, 3, 5, 1).contiguous()
    results = [conv(maps).flatten(2), SpectralConv(conv, side)(by_parity).permute(1, 2, 0)]
    gradients = [torch.autograd.grad(result.square().sum(), [conv.weight, maps]) for result in results]
    assert_close(*results, atol=1e-4, rtol=0)
    assert_close(*gradients, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("size", [28, 36])
def test_the_training_path_gives_the_modules_capsules(size):
    torch.manual_seed(0)
    network, images = CapsNet(size, channels=16, types=4), torch.rand(3, 1, size, size) * 8
    network.digits.W.data *= 20  # so that couplings move
    fast = FastCapsNet(network, rank=6)
    fast(images)  # moves the running statistics
    presence, capsules = fast.eval()(images)
    fast.fold()
    assert network.digits.route(network.primary(network.features(images)))[-1].couplings.max() > 0.5
    assert_close(capsules, network.encode(images), atol=1e-4, rtol=0)
    assert_close(presence.flatten(1), lengths(network.primary(network.features(images))), atol=1e-4, rtol=0)


def test_training_can_continue_from_folded_weights():
    torch.manual_seed(0)
    network, images = CapsNet(channels=16, types=4), torch.rand(3, 1, 28, 28)
    network.digits.W.data *= 20
    FastCapsNet(network, rank=6).fold()
    continued = FastCapsNet(network, rank=6)
    continued.unfold(images)
    assert_close(continued(images)[1], network.encode(images), atol=2e-3, rtol=0)


def test_only_a_capsule_that_is_always_long_is_charged_for_constancy():
    taking_turns = 0.9 * torch.eye(10).view(10, 10, 1)
    assert losses.constancy_loss(taking_turns) == 0
    taking_turns[:, 0] = 0.9
    assert losses.constancy_loss(taking_turns) == pytest.approx(0.7**2)

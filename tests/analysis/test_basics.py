from functools import cache, reduce
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from digitcaps.analysis import basics

FORMULAS = {
    "none": lambda z: z,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(0, z),
    "leaky_relu": lambda z: np.maximum(0.1 * z, z),
}
BENDING = [name for name in FORMULAS if name != "none"]

trained = cache(basics.train_boundary)


def plane(side):
    return np.stack(np.meshgrid(np.linspace(-1, 1, side), np.linspace(1, -1, side)), axis=-1)


def layer_values(result, activation, x):
    """The network worked out again from the weights in the reply. The last entry is the score."""
    values = []
    for layer in result.layers:
        z = x @ np.transpose(layer.weights) + layer.biases
        values.append(z[..., 0] if layer is result.layers[-1] else (x := FORMULAS[activation](z)))
    return values


def test_the_worked_example():
    W = [[0.2, -0.5, 0.1, 2.0], [1.5, 1.3, 2.1, 0], [0, 0.25, 0.2, -0.3]]
    result = basics.hand_scores(W, [56, 231, 24, 2], [1.1, 3.2, -1.2])
    assert result.scores == [-96.8, 437.9, 60.75]
    assert result.products[0] == [11.2, -115.5, 2.4, 4]
    assert result.winners == [1]


def test_scores_that_are_equal_on_paper_tie():
    assert basics.hand_scores([[0.1], [0.3], [0.2]], [1], [0.2, 0, 0]).winners == [0, 1]


@given(st.lists(st.integers(-(10**6), 10**6), min_size=19, max_size=19))
def test_scores_are_exact_for_all_that_can_be_typed(thousandths):
    W, x, b = np.reshape(thousandths[:12], (3, 4)), np.array(thousandths[12:16]), np.array(thousandths[16:])
    result = basics.hand_scores((W / 1000).tolist(), (x / 1000).tolist(), (b / 1000).tolist())
    assert result.scores == ((W @ x + 1000 * b) / 10**6).tolist()


@pytest.mark.parametrize("activation", FORMULAS)
def test_curves_follow_the_formulas_that_the_page_prints(activation):
    result, f = basics.activation_curves(), FORMULAS[activation]
    z, curve = np.array(result.z), result.curves[activation]
    assert curve.values == pytest.approx(f(z), abs=1e-3)
    assert curve.slopes == pytest.approx((f(z) - f(z - 1e-6)) / 1e-6, abs=1e-3)


def test_labels_are_xor_and_rings():
    xor, rings = trained("xor", "relu", 4, 1), trained("rings", "relu", 4, 1)
    assert xor.labels == [(x1 > 0) != (x2 > 0) for x1, x2 in xor.points]
    assert rings.labels == [np.hypot(*point) < 0.6 for point in rings.points]
    assert sum(xor.labels) == sum(rings.labels) == 100


@pytest.mark.parametrize("dataset", ["xor", "rings"])
@pytest.mark.parametrize("activation", BENDING)
def test_an_activation_separates_the_points_and_every_picture_is_of_that_network(dataset, activation):
    result = trained(dataset, activation, 4, 2)
    first, last = result.stages[0], result.stages[-1]
    assert first.correct < last.correct == len(result.points)
    assert result.losses[last.step] < result.losses[0] / 10
    assert (layer_values(result, activation, np.array(result.points))[-1] > 0).tolist() == result.labels
    assert np.allclose(last.scores, layer_values(result, activation, plane(33))[-1], rtol=0.01, atol=1e-3)
    for maps, values in zip(result.neurons, layer_values(result, activation, plane(15))[:-1], strict=True):
        shares = values / np.abs(values).max((0, 1)).clip(1e-9)
        assert np.allclose(maps, 100 * shares.transpose(2, 0, 1), atol=0.6)
    assert result.parameters == (2 * 4 + 4) + (4 * 4 + 4) + (4 + 1)
    assert result.merged is None


@pytest.mark.parametrize(("dataset", "width", "depth"), [("xor", 1, 1), ("rings", 3, 2), ("xor", 8, 4)])
def test_without_an_activation_the_layers_are_one_matrix_and_the_boundary_is_straight(dataset, width, depth):
    result = trained(dataset, "none", width, depth)
    product = reduce(np.matmul, [layer.weights for layer in reversed(result.layers)])
    assert np.allclose(result.merged.weights, product, atol=1e-5)
    flat = plane(33) @ product[0] + result.merged.biases[0]
    assert np.allclose(result.stages[-1].scores, flat, rtol=0.01, atol=1e-5)
    assert flat.min() < 0 < flat.max()  # the line is in the picture
    assert result.stages[-1].correct < 0.8 * len(result.points)


def test_training_neither_reads_nor_moves_the_global_generator():
    expected = trained("xor", "relu", 4, 1)
    with torch.random.fork_rng(devices=[]):
        before = torch.manual_seed(123).get_state()
        assert basics.train_boundary("xor", "relu", 4, 1) == expected
        assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("activation", BENDING)
def test_more_width_fits_a_finer_curve(activation):
    result = basics.fit_curves(activation)
    assert all(wider.error < fit.error for fit, wider in pairwise(result.fits))
    assert result.fits[-1].error < 0.02
    for fit in result.fits:
        gap = np.subtract(fit.values, result.target)
        assert fit.error == pytest.approx(np.sqrt(np.mean(gap**2)), abs=1e-3)
        assert (fit.parameters, len(fit.parts)) == (3 * fit.width + 1, fit.width)


def test_a_relu_neuron_is_silent_on_one_side_of_its_corner():
    result = basics.fit_curves("relu")
    fit = result.fits[3]
    for part, centre in zip(fit.parts, fit.centres, strict=True):
        silent, left = np.equal(part, 0), np.less(result.x, centre)
        assert (silent == left).all() or (silent != left).all()


def test_without_an_activation_every_width_fits_the_same_line():
    result = basics.fit_curves("none")
    line = np.polyval(np.polyfit(result.x, result.target, 1), result.x)
    for fit in result.fits:
        assert fit.values == pytest.approx(line, abs=2e-3)
        assert fit.centres == []

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from digitcaps import imaging
from digitcaps.analysis.explain import maps
from digitcaps.analysis.explain.baselines import explain_baseline
from digitcaps.analysis.explain.routing import explain_capsnet
from digitcaps.analysis.explain.weights import weight_pictures
from digitcaps.networks.capsnet import squash
from digitcaps.training.losses import margin_loss

SEVEN = imaging.from_strokes([[[20, 20], [80, 20], [45, 110]]], None)
PIXELS = torch.tensor(SEVEN)
CONVOLUTIONS = [("cnn", "conv1"), ("cnn", "conv2"), ("cnn", "conv3"), ("capsnet", "conv1")]


def close(actual, expected, within=2e-4):
    assert_allclose(actual, np.asarray(expected), rtol=1e-4, atol=within)


@pytest.fixture(scope="module")
def true_maps(reference):
    """What the modules give each other during a real forward pass."""
    cnn, seen = reference.networks["cnn"], []
    watched = [cnn.block1, cnn.pool, cnn.block2[2], cnn.block2]
    hooks = [module.register_forward_hook(lambda _, __, output: seen.append(output[0])) for module in watched]
    cnn(PIXELS[None, None])
    for hook in hooks:
        hook.remove()
    return {
        "cnn": dict(zip(["conv1", "pool1", "conv2", "conv3", "pool2"], seen, strict=True)),
        "capsnet": {"conv1": reference.capsnet.features(PIXELS[None, None])[0]},
    }


@pytest.fixture(scope="module")
def u(reference):
    return reference.capsnet.primary(reference.capsnet.features(PIXELS[None, None]))


@pytest.mark.parametrize("model", ["linear", "mlp", "cnn"])
def test_a_baselines_sums_are_its_logits(reference, model):
    explained = explain_baseline(reference.networks[model], PIXELS)
    logits, sums = reference.networks[model](PIXELS[None, None])[0], explained.output
    close(sums.totals, logits)
    close(sums.adds + sums.subtracts + sums.biases, logits)
    close(explained.scores, logits.softmax(0))
    assert explained.digit == logits.argmax()
    assert_array_equal(explained.input, np.rint(SEVEN * 255))


def test_adds_and_subtracts_split_the_products_by_sign(reference):
    products = reference.networks["linear"].output.weight * PIXELS.flatten()
    sums = explain_baseline(reference.networks["linear"], PIXELS).output
    close(sums.adds, products.clamp(min=0).sum(1))
    close(sums.subtracts, products.clamp(max=0).sum(1))


@pytest.mark.parametrize("model", ["mlp", "cnn"])
def test_hidden_neurons_carry_the_scores(reference, true_maps, model):
    network = reference.networks[model]
    if model == "mlp":
        activations = network.hidden(PIXELS.flatten()).relu()
    else:
        activations = network.head[:3](true_maps["cnn"]["pool2"][None])[0]
    explained = explain_baseline(network, PIXELS)
    hidden, output = explained.hidden, explained.output
    close(hidden.activations, activations)
    close(hidden.sums.totals.clip(min=0), activations)
    close(hidden.weights * hidden.activations, hidden.contributions, within=0.01)
    close(hidden.contributions.sum(1) + output.biases, output.totals, within=0.01)


@pytest.mark.parametrize("model", ["cnn", "capsnet"])
def test_feature_maps_are_the_modules_own(reference, true_maps, model):
    network = reference.networks[model]
    explained = explain_baseline(network, PIXELS) if model == "cnn" else explain_capsnet(reference, SEVEN)
    assert [shown.layer for shown in explained.layers] == list(true_maps[model])
    for strongest in explained.layers:
        true = true_maps[model][strongest.layer]
        firsts = range(0, strongest.count, maps.PAGE)
        pages = [maps.page_of_maps(network, PIXELS, strongest.layer, first) for first in firsts]
        assert [channel for page in pages for channel in page.channels] == list(range(len(true)))
        for shown in [strongest, *pages]:
            close(shown.maps / 255 * shown.peak, true[shown.channels], within=shown.peak / 500)


@pytest.mark.parametrize(("model", "layer"), CONVOLUTIONS)
@settings(max_examples=8)
@given(data=st.data())
def test_any_cells_arithmetic_gives_the_maps_value(reference, true_maps, model, layer, data):
    true = true_maps[model][layer]
    place = [data.draw(st.none() | st.integers(0, size - 1)) for size in true.shape]
    cell = maps.convolution_at(reference.networks[model], PIXELS, layer, *place)
    close(cell.map, true[cell.channel])
    close(cell.value, true[cell.channel, cell.row, cell.column])
    close(max(0, cell.total + cell.bias), cell.value)
    close(cell.patch * cell.kernel, cell.products, within=0.005)
    side = len(cell.patch[0])
    under_kernel = np.pad(cell.source, cell.padding)[cell.row :, cell.column :][:side, :side]
    assert_array_equal(cell.patch[cell.source_channel], under_kernel)


@pytest.mark.parametrize(("layer", "source"), [("pool1", "conv1"), ("pool2", "conv3")])
def test_pooling_keeps_one_cell_of_each_window_and_it_is_the_largest(reference, true_maps, layer, source):
    pooled = maps.pooling_of(reference.networks["cnn"], PIXELS, layer)
    close(pooled.before, true_maps["cnn"][source][pooled.channel])
    close(pooled.after, true_maps["cnn"][layer][pooled.channel])
    windows = (len(pooled.after), 2) * 2
    assert (pooled.kept.reshape(windows).sum(axis=(1, 3)) == 1).all()
    close((pooled.before * pooled.kept).reshape(windows).sum(axis=(1, 3)), pooled.after)


def test_weight_pictures_are_the_first_layers_weights(reference, true_maps):
    def restored(model):
        shown = weight_pictures(reference.networks[model])
        return torch.tensor(shown.pictures * shown.peaks[:, None, None] / 255), torch.tensor(shown.biases)

    networks = reference.networks
    layers = {"linear": networks["linear"].output, "mlp": networks["mlp"].hidden}
    for model, layer in (layers | {"capsnet": reference.capsnet.conv1}).items():
        weights, biases = restored(model)
        close(weights.flatten(1), layer.weight.flatten(1), within=float(weights.abs().max()) / 500)
        close(biases, layer.bias)
    kernels, biases = restored("cnn")
    folded = torch.conv2d(PIXELS[None], kernels[:, None], biases, padding="same").relu()
    close(folded, true_maps["cnn"]["conv1"], within=25 * float(kernels.abs().max()) / 500)


@pytest.mark.parametrize("iterations", [1, 3, 10])
def test_rounds_are_the_modules_own_routing(reference, u, iterations):
    explained = explain_capsnet(reference, SEVEN, iterations)
    listed = [part.index for part in explained.parts]
    for shown, step in zip(explained.rounds, reference.capsnet.digits.route(u, iterations), strict=True):
        c, s, v, agreements = (values[0] for values in step)
        close(shown.couplings, c[listed])
        close(torch.tensor(shown.logits).softmax(1), c[listed])
        close(shown.mean_couplings, c.mean(0))
        close(shown.agreements, agreements[listed])
        close(shown.totals, s.norm(dim=1))
        close(shown.lengths, v.norm(dim=1))
        close(shown.vector, v[explained.capsule])
        close(shown.support.sum(axis=(1, 2)), shown.totals, within=0.005)
    close(explained.scores, explained.rounds[-1].lengths)


def test_support_is_each_places_votes_along_the_capsule(reference, u):
    c, _, v, _ = reference.capsnet.digits.route(u)[-1]
    pushes = c[0, :, 7] * (reference.capsnet.digits.votes(u)[0, :, 7] @ (v[0, 7] / v[0, 7].norm()))
    close(explain_capsnet(reference, SEVEN).rounds[-1].support[7], pushes.view(6, 6, 32).sum(2))


@settings(max_examples=6)
@given(capsule=st.integers(0, 9), part=st.integers(0, 1151))
def test_any_part_can_be_followed_to_any_digit(reference, u, capsule, part):
    network = reference.capsnet
    explained = explain_capsnet(reference, SEVEN, capsule=capsule, part=part)
    s = network.primary.conv(network.features(PIXELS[None, None]))[0].unflatten(0, (32, 8))
    votes = network.digits.votes(u)[0, :, capsule]
    close(explained.primary.flatten(), u[0].norm(dim=1), within=1e-3)
    for shown in explained.parts:
        unsquashed = s[shown.type, :, shown.row, shown.column]
        close(shown.vector, squash(unsquashed))
        close(shown.total, unsquashed.norm(), within=0.01)
        close(shown.length, u[0, shown.index].norm())
        close(shown.vote, votes[shown.index])
    (chosen,) = (shown for shown in explained.parts if shown.index == part)
    close(explained.matrix @ chosen.vector, chosen.vote, within=0.002)


def test_margins_add_up_to_the_training_loss_for_every_label(reference):
    explained = explain_capsnet(reference, SEVEN)
    for T in torch.eye(10):
        terms = np.where(T, explained.margins.present, explained.margins.absent)
        close(terms.sum(), margin_loss(torch.tensor(explained.scores)[None], T[None]))

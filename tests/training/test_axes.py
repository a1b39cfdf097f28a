from copy import deepcopy

import torch
from tests.samples import digit_images
from torch.testing import assert_close

from digitcaps.training.axes import restore_axes


def test_axes_that_have_turned_are_turned_back(reference):
    earlier, network = reference.capsnet, deepcopy(reference.capsnet)
    images, labels = torch.tensor(digit_images(300)).unsqueeze(1), torch.arange(300) % 10
    network.digits.W.copy_(network.digits.W.roll(3, dims=2))
    first = network.decoder.layers[0].weight
    first.copy_(first.unflatten(1, (10, 16)).roll(3, dims=2).flatten(1))

    def read(model):
        capsules = model.encode(images[:10])
        vectors = capsules[labels[:10], labels[:10]]
        return vectors, capsules.norm(dim=2), model.decoder(vectors, labels[:10])

    restore_axes(network, earlier, images, labels)
    (vectors, *unchanged), (former_vectors, *former) = read(network), read(earlier)
    assert_close(vectors, former_vectors, atol=0.02, rtol=0)
    assert_close(unchanged, former, atol=1e-3, rtol=0)

"""Keeps a capsule's 16 values meaning what they did, since links and programs store them.

Turning a digit's votes and the decoder's input together changes no length, coupling or picture. So nothing
holds the axes still in training, and they can be turned back afterwards at no cost.
"""

import torch
from torch import Tensor

from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS, CapsNet


@torch.no_grad()
def restore_axes(network: CapsNet, earlier: CapsNet, images: Tensor, labels: Tensor) -> None:
    """Turn each of `network`'s capsules as near to `earlier`'s as it goes, for these labelled pictures."""
    own, former = (torch.cat([each.encode(part) for part in images.split(32)]) for each in (network, earlier))
    present = labels.unsqueeze(1) == torch.arange(CLASSES, device=labels.device)
    # Orthogonal Procrustes. The trace of identity leaves alone any direction that no picture spans.
    overlap = torch.einsum("bj,bjp,bjq->jpq", present.float(), former, own).cpu()
    U, _, Vh = torch.linalg.svd(overlap.double() + 1e-3 * torch.eye(DIGIT_DIMS))
    turns = (U @ Vh).float().to(own.device)  # [10, 16, 16]
    W, first = network.digits.W, network.decoder.get_parameter("layers.0.weight")
    W.copy_(torch.einsum("jpq,ijqd->ijpd", turns, W))
    first.copy_(torch.einsum("jpq,hjq->hjp", turns, first.unflatten(1, (CLASSES, -1))).flatten(1))

"""Dynamic routing rearranged for speed. It gives what `DigitCaps.forward` does, without forming the votes.

Votes are linear in u, so s_j = W_j (c_j u) and û · v = u · (W_jᵀ v_j): two matrix products per iteration, and
no [B, I, 10, 16] tensor to write and read back.
"""

import torch
from torch import Tensor

from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS, squash


def arrange(W: Tensor) -> Tensor:
    """[I, 10, 16, 8] to [10, 16, 8·I], so that the long axis of every product is contiguous."""
    return W.permute(1, 2, 3, 0).reshape(CLASSES, DIGIT_DIMS, -1)


def route(u: Tensor, W: Tensor, iterations: int) -> Tensor:
    """`u` is [B, 8, I] and `W` is arranged. Gives [B, 10, 16]. The couplings pass no gradient."""
    batch, dims, inputs = u.shape
    # Couplings start equal, so the first iteration is one plain product.
    s = (u.flatten(1) @ W.flatten(0, 1).T).view(batch, CLASSES, DIGIT_DIMS).transpose(0, 1).float() / CLASSES
    v_sum = torch.zeros_like(s)
    for _ in range(iterations - 1):
        with torch.no_grad():
            # b is the sum of the agreements so far, which is the agreement with the sum of the outputs.
            v_sum += squash(s)
            b = torch.bmm(v_sum, W).view(CLASSES, batch, dims, inputs).mul_(u).sum(dim=2, keepdim=True)
            c = b.softmax(dim=0).to(u.dtype)  # [10, B, 1, I]
        s = torch.bmm((c * u).flatten(2), W.mT).float()  # [10, B, 16]
    return squash(s).transpose(0, 1)

"""The capsule network of Sabour, Frosst and Hinton (2017), "Dynamic Routing Between Capsules".

Shapes: B is the batch, I the primary capsules (1,152 on a 28×28 picture), and 10 the digit capsules j.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

CLASSES = 10
PRIMARY_TYPES = 32
PRIMARY_DIMS = 8
DIGIT_DIMS = 16
ITERATIONS = 3


def squash(s: Tensor, dim: int = -1) -> Tensor:
    """Equation 1, (|s|² / (1 + |s|²)) · s / |s|, with |s| cancelled so that zero is safe."""
    length = torch.linalg.vector_norm(s, dim=dim, keepdim=True)
    squashed: Tensor = s * (length / (1 + length * length))
    return squashed


def lengths(capsules: Tensor) -> Tensor:
    """How present each capsule's entity is. They are independent, and need not sum to 1."""
    norms: Tensor = torch.linalg.vector_norm(capsules, dim=-1)
    return norms


def margin_terms(lengths: Tensor, T: Tensor) -> Tensor:
    """Equation 4: each capsule's part of the margin loss. T is 1 for a digit that is present, else 0."""
    return T * torch.relu(0.9 - lengths).square() + 0.5 * (1 - T) * torch.relu(lengths - 0.1).square()


class PrimaryCaps(nn.Module):
    """Parts: 32 types of 8-dimensional capsule at each place of a grid."""

    def __init__(self, channels: int = 256, types: int = PRIMARY_TYPES) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, types * PRIMARY_DIMS, kernel_size=9, stride=2)

    def forward(self, features: Tensor) -> Tensor:
        s = self.conv(features)  # [B, 256, 6, 6]
        s = s.permute(0, 2, 3, 1)  # [B, 6, 6, 256]: a capsule is 8 channels at one position
        return squash(s.reshape(features.shape[0], -1, PRIMARY_DIMS))  # [B, I, 8], by row, column, type


class RoutingStep(NamedTuple):
    couplings: Tensor  # c: [B, I, 10]
    totals: Tensor  # s: [B, 10, 16]
    capsules: Tensor  # v: [B, 10, 16]
    agreements: Tensor  # û · v: [B, I, 10]


class DigitCaps(nn.Module):
    """Wholes: one 16-dimensional capsule per digit, fed by the parts that agree on it."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.W = nn.Parameter(torch.empty(inputs, CLASSES, DIGIT_DIMS, PRIMARY_DIMS))
        nn.init.normal_(self.W, std=0.05)

    def votes(self, u: Tensor) -> Tensor:
        """Equation 2, û_j|i = W_ij u_i: what each part predicts for each whole."""
        return torch.einsum("ijdk,bik->bijd", self.W, u)  # [B, I, 10, 16]

    def route(self, u: Tensor, iterations: int = ITERATIONS) -> list[RoutingStep]:
        """Procedure 1, with the state of every iteration."""
        u_hat = self.votes(u)
        b = torch.zeros_like(u_hat[..., 0])  # [B, I, 10]
        steps = []
        for _ in range(iterations):
            c = b.softmax(dim=2)  # each part shares itself out among the ten digits
            s = (c.unsqueeze(3) * u_hat).sum(dim=1)
            v = squash(s)
            agreement = (u_hat * v.unsqueeze(1)).sum(dim=3)
            b = b + agreement
            steps.append(RoutingStep(c, s, v, agreement))
        return steps

    def forward(self, u: Tensor, iterations: int = ITERATIONS) -> Tensor:
        return self.route(u, iterations)[-1].capsules


class Decoder(nn.Module):
    """Redraws a digit from its capsule alone."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        first, last = nn.Linear(CLASSES * DIGIT_DIMS, 512), nn.Linear(1024, size * size)
        self.layers = nn.Sequential(first, nn.ReLU(), nn.Linear(512, 1024), nn.ReLU(), last)
        # The input has length 1 at most and the output is mostly dark. With the default start, the decoder
        # draws each digit's average for several epochs.
        nn.init.normal_(first.weight, std=0.7)
        nn.init.constant_(last.bias, -2.0)

    def logits(self, vectors: Tensor, digits: Tensor) -> Tensor:
        """`vectors` [B, 16] go in the places of `digits` [B]; the other nine capsules are zero."""
        mask = digits.unsqueeze(1) == torch.arange(CLASSES, device=digits.device)  # [B, 10]
        masked = mask.unsqueeze(2) * vectors.unsqueeze(1)  # [B, 10, 16]
        pixels: Tensor = self.layers(masked.flatten(1))
        return pixels.view(-1, self.size, self.size)

    def forward(self, vectors: Tensor, digits: Tensor) -> Tensor:
        return self.logits(vectors, digits).sigmoid()  # [B, 28, 28]


class CapsNet(nn.Module):
    def __init__(self, size: int = 28, channels: int = 256, types: int = PRIMARY_TYPES) -> None:
        super().__init__()
        self.grid = (size - 17) // 2 + 1  # what two 9×9 kernels and a stride of 2 leave
        self.conv1 = nn.Conv2d(1, channels, kernel_size=9)
        self.primary = PrimaryCaps(channels, types)
        self.digits = DigitCaps(self.grid * self.grid * types)
        self.decoder = Decoder(size)

    def features(self, images: Tensor) -> Tensor:
        return torch.relu(self.conv1(images))  # [B, 1, 28, 28] -> [B, 256, 20, 20]

    def encode(self, images: Tensor, iterations: int = ITERATIONS) -> Tensor:
        u = self.primary(self.features(images))  # [B, I, 8]
        v: Tensor = self.digits(u, iterations)  # [B, 10, 16]
        return v

    def forward(self, images: Tensor) -> Tensor:
        return lengths(self.encode(images))  # [B, 10]

"""The networks that capsules are compared with. Each maps [B, 1, size, size] to ten logits."""

from torch import Tensor, nn

from digitcaps.networks.capsnet import CLASSES


class Linear(nn.Module):
    """Scores = Wx + b. Each row of W, seen as a picture, is a template for its digit."""

    def __init__(self, size: int = 28) -> None:
        super().__init__()
        self.output = nn.Linear(size * size, CLASSES)

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.output(images.flatten(1))
        return logits


class MLP(nn.Module):
    def __init__(self, size: int = 28) -> None:
        super().__init__()
        self.hidden = nn.Linear(size * size, 128)
        self.output = nn.Linear(128, CLASSES)

    def forward(self, images: Tensor) -> Tensor:
        activations = self.hidden(images.flatten(1)).relu()  # [B, 128]
        logits: Tensor = self.output(activations)
        return logits


def _convolution(inputs: int, outputs: int, kernel: int) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    ]


class CNN(nn.Module):
    """Max pooling keeps whether a feature was seen and forgets exactly where: what capsules object to."""

    def __init__(self, size: int = 28) -> None:
        super().__init__()
        self.block1 = nn.Sequential(*_convolution(1, 32, 5))
        self.block2 = nn.Sequential(*_convolution(32, 64, 3), *_convolution(64, 64, 3))
        self.pool = nn.MaxPool2d(2)
        self.head = nn.Sequential(
            nn.Flatten(),
            nn.Linear(64 * (size // 4) ** 2, 192),
            nn.ReLU(),
            nn.Dropout(0.25),
            nn.Linear(192, CLASSES),
        )

    def forward(self, images: Tensor) -> Tensor:
        maps = self.pool(self.block1(images))  # [B, 32, 28, 28] -> [B, 32, 14, 14]
        maps = self.pool(self.block2(maps))  # [B, 64, 14, 14] -> [B, 64, 7, 7]
        logits: Tensor = self.head(maps)
        return logits

"""The four trained models, loaded once and ready to answer."""

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike

from digitcaps.engine.device import resolve_device, usable_cores
from digitcaps.engine.encoders import Array, Encoder, ReferenceEncoder, fastest_encoder
from digitcaps.engine.weights import Weights, load_weights, weights_path
from digitcaps.imaging import PAIR, SIZE
from digitcaps.networks import CapsNet
from digitcaps.networks.capsnet import DIGIT_DIMS, ITERATIONS
from digitcaps.predictions import MODEL_NAMES, ModelName, Prediction
from digitcaps.settings import Settings


def capsule_lengths(capsules: Array) -> Array:
    norms: Array = np.sqrt(np.square(capsules).sum(axis=-1))
    return norms


class Engine:
    """Takes and gives fp32 arrays, with pictures as [B, 28, 28] from 0 to 1."""

    def __init__(
        self, settings: Settings, names: tuple[ModelName, ...] = MODEL_NAMES, *, pairs: bool = False
    ) -> None:
        """With `pairs`, loads the 36×36 models for two overlapping digits instead."""
        self.settings = settings
        suffix, size = ("-pairs", PAIR.size) if pairs else ("", SIZE)
        folder, precision = settings.models, settings.precision
        self.device = resolve_device(settings.device)
        self.threads = settings.threads or usable_cores()
        spare = 0 if settings.threads else 1  # fills a core while another thread waits for Python's lock
        self.callers = 1 if self.device.type == "mps" else self.threads + spare  # MPS is not thread-safe
        """How many threads should call at once."""
        # Cores are shared out by request, and the work that is left to these two is too small to split.
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        if precision == "fp32":
            torch.backends.cudnn.conv.fp32_precision = "ieee"  # type: ignore[attr-defined]
        self.weights: dict[ModelName, Weights] = {
            name: load_weights(weights_path(folder, name + suffix), (name, size)) for name in names
        }
        self.networks = {name: weights.network.to(self.device) for name, weights in self.weights.items()}
        if "cnn" in names:
            self.networks["cnn"].to(memory_format=torch.channels_last)
        if "capsnet" in names:
            self.encoder: Encoder = (
                ReferenceEncoder(self.capsnet)
                if precision == "fp32"
                else fastest_encoder(self.capsnet, self.threads)
            )
            self.decode(np.zeros((1, DIGIT_DIMS), np.float32), [0])
        for name in names:
            self.scores(name, np.zeros((1, size, size), np.float32))

    @property
    def capsnet(self) -> CapsNet:
        network = self.networks["capsnet"]
        assert isinstance(network, CapsNet)
        return network

    def tensor(self, values: ArrayLike) -> torch.Tensor:
        """A copy on the models' device."""
        return torch.tensor(np.ascontiguousarray(values), device=self.device)

    def scores(self, model: ModelName, images: Array) -> Array:
        """[B, 10]: softmax probabilities, or for CapsNet the capsules' lengths."""
        if model == "capsnet":
            return capsule_lengths(self.capsules(images))
        logits = torch.cat(
            [self.networks[model](chunk) for chunk in self.tensor(images).unsqueeze(1).split(32)]
        )
        return logits.softmax(dim=1).cpu().numpy()

    def predict(self, model: ModelName, images: Array) -> list[Prediction]:
        return [Prediction.from_scores(model, scores) for scores in self.scores(model, images).tolist()]

    def capsules(self, images: Array, iterations: int = ITERATIONS) -> Array:
        """[B, 10, 16]."""
        if iterations == ITERATIONS:
            return self.encoder.capsules(images)
        capsules: torch.Tensor = self.capsnet.digits(self.tensor(self.encoder.primary(images)), iterations)
        return capsules.cpu().numpy()

    def decode(self, vectors: Array, digits: ArrayLike) -> Array:
        """Redraw `vectors` [B, 16] as capsules of `digits`: [B], or one digit for all. Gives [B, 28, 28]."""
        pictures: torch.Tensor = self.capsnet.decoder(self.tensor(vectors), self.tensor(digits))
        return pictures.cpu().numpy()

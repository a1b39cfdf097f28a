"""What a run learns from: every source, split by writer into training and validation."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from digitcaps.imaging import InputError, from_file, normalize
from digitcaps.training import synthetic
from digitcaps.training.datasets import as_bytes, list_pictures, pen_digit_pixels, read_mnist, read_strokes
from digitcaps.training.hands import in_another_hand
from digitcaps.training.recipes import Hands, Recipe

NOT_A_DIGIT = -1
_VALIDATION_SHARE = 0.1
_MNIST_VALIDATION_SHARE = 1 / 30
_VERSIONS_OF_GENERATED = 10


@dataclass(frozen=True)
class Source:
    images: Tensor
    """[N, versions, 28, 28] bytes. An epoch picks one version of each digit."""
    labels: Tensor
    repeats: int = 1
    """How often an epoch does so. Small sets of real handwriting would otherwise drown in MNIST."""


@dataclass
class Corpus:
    sources: dict[str, Source] = field(default_factory=dict)
    validation: dict[str, tuple[Tensor, Tensor]] = field(default_factory=dict)

    def add(self, name: str, source: Source, held_out: Tensor) -> None:
        self.sources[name] = Source(source.images[~held_out], source.labels[~held_out], source.repeats)
        if held_out.any():
            self.validation[name] = source.images[held_out, 0], source.labels[held_out]

    def __len__(self) -> int:
        return sum(len(source.labels) * source.repeats for source in self.sources.values())

    def epoch(self) -> tuple[Tensor, Tensor]:
        """Pictures [N, 28, 28] and labels, in a fixed order. Torch's global generator picks the versions."""
        images, labels = [], []
        for source in self.sources.values():
            count, versions = source.images.shape[:2]
            for _ in range(source.repeats):
                images.append(source.images[torch.arange(count), torch.randint(versions, (count,))])
                labels.append(source.labels)
        return torch.cat(images), torch.cat(labels)


def hold_out(writers: Sequence[Hashable], recipe: Recipe) -> Tensor:
    """Marks the digits of about a tenth of the writers, or none where there are too few to spare one."""
    distinct = list(dict.fromkeys(writers))
    chosen = set() if recipe.all_writers else set(distinct[3 :: round(1 / _VALIDATION_SHARE)])
    return torch.tensor([writer in chosen for writer in writers])


def build_corpus(
    data: Path, strokes: Path | None, images: Path | None, recipe: Recipe, warn: Callable[[str], None]
) -> Corpus:
    random = np.random.default_rng(recipe.seed)
    corpus = Corpus()
    # The user's own files come first, so that a fault in them shows at once.
    if strokes:
        _add_strokes(corpus, strokes, recipe, random)
    if images:
        _add_pictures(corpus, images, recipe, warn)
    _add_mnist(corpus, data, recipe.mnist_repeats)
    if recipe.generated:
        _add_generated(corpus, recipe.hands, random)
    return corpus


def _add_mnist(corpus: Corpus, folder: Path, repeats: int) -> None:
    raw, labels = read_mnist(folder, train=True)
    normalised = as_bytes([normalize(image) for image in raw.numpy()])
    held_out = torch.arange(len(raw)) >= len(raw) * (1 - _MNIST_VALIDATION_SHARE)
    corpus.add("mnist", Source(torch.stack([raw, normalised], 1), labels, repeats), held_out)


def _add_strokes(corpus: Corpus, path: Path, recipe: Recipe, random: np.random.Generator) -> None:
    digits = read_strokes(path)
    images = []
    for number, digit in digits.items():
        plain = pen_digit_pixels(path, number, digit)
        strokes = [np.array(stroke) for stroke in digit.strokes if stroke]
        hands = [in_another_hand(strokes, recipe.hands, random) for _ in range(recipe.hands.versions - 1)]
        images.append(as_bytes([plain, *hands]))
    labels = torch.tensor([digit.label for digit in digits.values()])
    writers = [("line", number) if digit.writer is None else digit.writer for number, digit in digits.items()]
    corpus.add(
        "strokes", Source(torch.stack(images), labels, recipe.hands.repeats), hold_out(writers, recipe)
    )


def _add_pictures(corpus: Corpus, folder: Path, recipe: Recipe, warn: Callable[[str], None]) -> None:
    images, kept = [], []
    for picture in list_pictures(folder):
        try:
            images.append(from_file(picture.path.read_bytes()))
            kept.append(picture)
        except InputError as error:
            warn(f"Skipped {picture.path}: {error}")
    if kept:
        source = Source(
            as_bytes(images)[:, None], torch.tensor([picture.label for picture in kept]), repeats=3
        )
        corpus.add("images", source, hold_out([picture.writer for picture in kept], recipe))


def _add_generated(corpus: Corpus, hands: Hands, random: np.random.Generator) -> None:
    real = torch.cat([source.images[:, 0] for source in corpus.sources.values()])
    count = len(real) // 12
    forms = [synthetic.regional_forms(count, hands, random) for _ in range(_VERSIONS_OF_GENERATED)]
    versions = torch.stack([images for images, _ in forms], 1)
    corpus.sources["regional forms"] = Source(versions, forms[0][1], repeats=3)
    others = synthetic.non_digits(count * _VERSIONS_OF_GENERATED, real, hands, random)
    corpus.sources["non-digits"] = Source(others.unflatten(0, (count, -1)), torch.full((count,), NOT_A_DIGIT))

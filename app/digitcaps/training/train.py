"""A whole run: from a recipe and data to a weights file."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
import torch.nn.functional as F
from rich.progress import Progress
from torch import Tensor, nn

from digitcaps.engine.device import usable_cores
from digitcaps.engine.weights import ModelCard, Weights, digest, load_weights, save_weights, weights_path
from digitcaps.imaging import PAIR, SIZE
from digitcaps.networks import ARCHITECTURES, CapsNet
from digitcaps.training.axes import restore_axes
from digitcaps.training.batches import Batch, as_inputs, hits, make_batch, plain_batches
from digitcaps.training.corpus import Corpus, build_corpus
from digitcaps.training.datasets import read_mnist
from digitcaps.training.loop import Checkpoint, Schedule, fit, keep_freed_memory, mixed_precision
from digitcaps.training.objectives import CapsuleObjective, labelled_capsules, objective_for
from digitcaps.training.pairs import start_from
from digitcaps.training.recipes import Recipe
from digitcaps.training.sampler import Sampler

_DECODER_BATCH = 256
_DIGITS_FOR_AXES = 2000


def train(
    recipe: Recipe,
    data: Path,
    strokes: Path | None,
    images: Path | None,
    out: Path,
    device: torch.device,
    warn: Callable[[str], None],
    models: Path,
    earlier: Path | None = None,
) -> ModelCard:
    """Continues the `earlier` weights. Without them, pairs start from the single-digit file in `models`."""
    name = recipe.architecture
    start = None
    if earlier:
        start = load_weights(earlier, (name, PAIR.size if recipe.pairs else SIZE))
    elif recipe.pairs:
        start = load_weights(weights_path(models, name), (name, SIZE))
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    out.parent.mkdir(parents=True, exist_ok=True)
    with Progress() as progress:
        reading = progress.add_task("reading digits", total=None)
        corpus = build_corpus(data, strokes, images, recipe, warn)
        progress.remove_task(reading)
        run = Run(recipe, corpus, out, device, progress)
        if start:
            run.continue_from(start)
        return run.train(read_mnist(data, train=False))


class Run:
    def __init__(
        self, recipe: Recipe, corpus: Corpus, out: Path, device: torch.device, progress: Progress
    ) -> None:
        self.recipe, self.corpus, self.out, self.device, self.progress = recipe, corpus, out, device, progress
        self.sizes = {name: len(source.labels) for name, source in corpus.sources.items()}
        self.earlier: Weights | None = None
        sources = corpus.sources.values()
        self.given = digest(tensor for source in sources for tensor in (source.images, source.labels))
        """Tells this run's data and starting weights from any others."""
        self.size = PAIR.size if recipe.pairs else SIZE
        torch.manual_seed(recipe.seed)
        self.network = ARCHITECTURES[recipe.architecture](self.size).to(device)
        self.objective = objective_for(self.network, recipe)
        self.sampler = Sampler(len(corpus), recipe.focus)
        self.steps_per_epoch = math.ceil(len(corpus) / recipe.batch_size)

    def continue_from(self, earlier: Weights) -> None:
        start_from(self.network, earlier.network)
        self.earlier = earlier
        self.given += digest(earlier.network.state_dict().values())
        if isinstance(self.objective, CapsuleObjective):
            self.objective.encoder.unfold(next(self._batches())[1].images)

    def train(self, test: tuple[Tensor, Tensor]) -> ModelCard:
        """Train, measure on MNIST's `test` split for the record only, and write the file."""
        keep_freed_memory()
        self._fit_network()
        if isinstance(self.objective, CapsuleObjective):
            self.objective.encoder.fold()
            if self.recipe.capsules.decoder_epochs:
                self._sharpen_decoder(self.objective)
            if self.earlier and isinstance(self.earlier.network, CapsNet) and not self.recipe.pairs:
                self._restore_axes(self.objective.network, self.earlier.network)
        # The figures are those of the file: half-precision weights, run in fp32.
        self.network.half().float()
        accuracy = {
            f"{name} validation": self._accuracy(self.network, *split)
            for name, split in self.corpus.validation.items()
        }
        origin = {"continues": self.earlier.card.recipe} if self.earlier else {}
        card = ModelCard(
            architecture=self.recipe.architecture,
            input_size=self.size,
            recipe=self.recipe.describe() | {"samples": self.sizes} | origin,
            accuracy={"mnist": self._accuracy(self.network, *test), **accuracy},
        )
        save_weights(self.out, Weights(self.network, card))
        for stage in ("network", "decoder"):
            self._checkpoint(stage).path.unlink(missing_ok=True)
        return card

    def _checkpoint(self, stage: str) -> Checkpoint:
        run = self.recipe.describe(), self.given
        return Checkpoint(self.out.with_suffix(f".{stage}.checkpoint"), repr(run))

    def _batches(self) -> Iterator[tuple[Tensor, Batch]]:
        images, labels = self.corpus.epoch()
        for chosen in self.sampler.epoch().tensor_split(self.steps_per_epoch):
            yield chosen, make_batch(images[chosen], labels[chosen], self.recipe).to(self.device)

    def _loss(self, step: tuple[Tensor, Batch], progress: float) -> Tensor:
        chosen, batch = step
        misreading, penalty = self.objective.loss(batch, progress)
        self.sampler.record(chosen, misreading)
        return misreading.mean() + penalty

    def _plain(self, images: Tensor, labels: Tensor) -> Iterator[Batch]:
        return (batch.to(self.device) for batch in plain_batches(images, labels, self.recipe))

    def _accuracy(self, scores: Callable[[Tensor], Tensor], images: Tensor, labels: Tensor) -> float:
        with torch.no_grad():
            right = torch.cat([hits(scores(batch.images), batch) for batch in self._plain(images, labels)])
        return int(right.sum()) / right.numel()

    def _fit_network(self) -> None:
        def validate() -> str:
            with mixed_precision(self.device):
                return ", ".join(
                    f"{name} {self._accuracy(self.objective.scores, *split):.2%}"
                    for name, split in self.corpus.validation.items()
                )

        recipe = self.recipe
        schedule = Schedule(
            self.out.stem, recipe.epochs, self.steps_per_epoch, recipe.weight_decay, recipe.seed
        )
        groups = self.objective.parameter_groups()
        checkpoint = self._checkpoint("network")
        state = nn.ModuleList([self.objective.learner, self.sampler])
        fit(state, groups, self._loss, self._batches, validate, schedule, checkpoint, self.progress)

    def _restore_axes(self, network: CapsNet, earlier: CapsNet) -> None:
        mnist = self.corpus.sources["mnist"]
        images, labels = as_inputs(mnist.images[:_DIGITS_FOR_AXES, 0]), mnist.labels[:_DIGITS_FOR_AXES]
        restore_axes(network, earlier.to(self.device), images.to(self.device), labels.to(self.device))

    def _poses(self, objective: CapsuleObjective, images: Tensor, labels: Tensor) -> list[Tensor]:
        """The labelled capsules of undistorted digits, with their labels and pictures."""
        # Filled in place: small results kept between large temporaries splinter the heap into gigabytes.
        columns: list[Tensor] = []
        count = 0
        for batch in self._plain(images, labels):
            with torch.no_grad(), mixed_precision(self.device):
                parts = labelled_capsules(objective.capsules(batch.images), batch)
            most = len(labels) * batch.labels.shape[1]
            columns = columns or [part.new_empty(most, *part.shape[1:]) for part in parts]
            for column, part in zip(columns, parts, strict=True):
                column[count : count + len(part)] = part
            count += len(parts[0])
        return [column[:count] for column in columns]

    def _sharpen_decoder(self, objective: CapsuleObjective) -> None:
        """Train the decoder further on frozen capsules, with cross-entropy, which draws crisper strokes."""
        decoder = objective.network.decoder
        torch.manual_seed(self.recipe.seed)
        vectors, digits, pictures = self._poses(objective, *self.corpus.epoch())
        held_out = self._poses(objective, *self.corpus.validation["mnist"])

        def batches() -> Iterator[Tensor]:
            yield from torch.randperm(len(digits)).split(_DECODER_BATCH)

        def loss(chosen: Tensor, progress: float) -> Tensor:
            logits = decoder.logits(vectors[chosen], digits[chosen])
            return F.binary_cross_entropy_with_logits(logits.float(), pictures[chosen])

        def validate() -> str:
            return f"mean squared error {F.mse_loss(decoder(*held_out[:2]), held_out[2]):.4f}"

        steps = math.ceil(len(digits) / _DECODER_BATCH)
        schedule = Schedule("decoder", self.recipe.capsules.decoder_epochs, steps, 0.05, self.recipe.seed)
        groups = [{"params": list(decoder.parameters()), "lr": 2e-3}]
        fit(decoder, groups, loss, batches, validate, schedule, self._checkpoint("decoder"), self.progress)

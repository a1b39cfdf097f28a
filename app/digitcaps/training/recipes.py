"""How each model is trained. A weights file keeps a copy of its recipe."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Augmentation:
    """The largest change of each kind."""

    shift: float = 2.0  # pixels
    rotation: float = 12.0  # degrees
    scale: float = 0.12  # either way
    shear: float = 0.2
    elastic: float = 1.0  # pixels, the standard deviation at each node of a 4×4 grid
    pen: float = 0.5  # how far towards one pixel more or less on each side of a stroke


@dataclass(frozen=True)
class Hands:
    """How digits that come as strokes are written again."""

    versions: int = 8  # of each digit, the first as it was written
    repeats: int = 2  # in an epoch
    width: float = 0.14  # the standard deviation of a log ratio
    slant: float = 0.12  # that of a shear
    pen: float = 0.14  # the median, as a share of the digit's size
    retraced: bool = False
    """Whether the pen also strays along its path."""


@dataclass(frozen=True)
class CapsuleRecipe:
    rank: int = 32
    """PrimaryCaps' kernels learn to read this many blends of Conv1's 256 maps."""
    feature_rate: float = 0.35  # the learning rate of Conv1 and the blends, relative to the recipe's
    primary_rate: float = 0.2  # the same for PrimaryCaps' kernels
    vote_rate: float = 2.2  # the same for W
    sparsity: float = 0.6
    reconstruction: float = 0.008  # the paper has 0.0005
    pose_noise: float = 0.015
    late_share: float = 0.25
    """What is left of those three late in a run, when accuracy comes first."""
    late_from: float = 0.5  # a share of the run
    constancy: float = 0.01  # until then only
    decoder_epochs: int = 16


@dataclass(frozen=True)
class Recipe:
    architecture: str
    epochs: int
    learning_rate: float
    weight_decay: float = 0.1
    l2: float = 0
    """A penalty on squared weights. Unlike AdamW's decay, it quiets pixels that are rarely inked."""
    batch_size: int = 128
    seed: int = 0
    augmentation: Augmentation | None = None
    hands: Hands = field(default_factory=Hands)
    mnist_repeats: int = 1  # in an epoch
    all_writers: bool = False
    """Whether the writers otherwise kept for validation are learned too."""
    generated: bool = False
    """Whether regional forms and non-digits are mixed in."""
    pairs: bool = False
    """Whether each sample is two digits on top of each other."""
    focus: float = 0
    """How many times more often the hardest samples are shown than the easiest, less one."""
    capsules: CapsuleRecipe = field(default_factory=CapsuleRecipe)

    def describe(self) -> dict[str, Any]:
        described = asdict(self)
        if self.architecture != "capsnet":
            del described["capsules"]
        return described


def settling(recipe: Recipe) -> Recipe:
    """A short, gentle last run with more MNIST. The hardest generated digits otherwise outweigh real ones."""
    capsules = replace(recipe.capsules, late_from=0, decoder_epochs=min(recipe.capsules.decoder_epochs, 3))
    hands = replace(recipe.hands, versions=12)
    return replace(recipe, epochs=3, learning_rate=3e-4, mnist_repeats=3, hands=hands, capsules=capsules)


_MANY_HANDS = Hands(versions=40, repeats=4, width=0.19, slant=0.16, pen=0.12, retraced=True)
_CNN = Recipe(
    "cnn",
    epochs=40,
    learning_rate=2e-3,
    augmentation=Augmentation(),
    hands=_MANY_HANDS,
    generated=True,
    focus=10,
)
_CNN_PAIRS = Recipe(
    "cnn", epochs=14, learning_rate=3e-3, hands=replace(_MANY_HANDS, versions=16, repeats=2), pairs=True
)

RECIPES = {
    "linear": Recipe("linear", epochs=12, learning_rate=3e-3, weight_decay=0, l2=1e-4),
    "mlp": Recipe(
        "mlp",
        epochs=40,
        learning_rate=4e-3,
        augmentation=Augmentation(shift=1, rotation=8, scale=0.08, shear=0.1, elastic=0.5),
    ),
    "cnn": _CNN,
    "capsnet": replace(_CNN, architecture="capsnet"),
    "cnn-pairs": _CNN_PAIRS,
    "capsnet-pairs": replace(
        _CNN_PAIRS,
        architecture="capsnet",
        capsules=CapsuleRecipe(
            sparsity=0.1, reconstruction=0.002, pose_noise=0, late_share=1, constancy=0, decoder_epochs=0
        ),
    ),
}

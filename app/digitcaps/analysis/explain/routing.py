"""CapsNet's parts, their votes, and every round of routing."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from digitcaps.analysis.explain.maps import Maps, strongest_maps
from digitcaps.analysis.explain.values import Documented, Explanation, Numbers, Table, Tables, levels, rounded
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine
from digitcaps.imaging import InputError
from digitcaps.networks.capsnet import CLASSES, ITERATIONS, RoutingStep, lengths, margin_terms

LISTED_PARTS = 32
_TINY = 1e-12


@dataclass(frozen=True)
class Part(Documented):
    """A primary capsule. It sees the 17×17 pixels whose top left corner is (2 × row, 2 × column)."""

    index: int
    row: int
    column: int
    type: int
    total: float
    """Its length before squash."""
    length: float
    vector: Numbers
    vote: Numbers
    """Its prediction for the digit `capsule`."""


@dataclass(frozen=True)
class Round(Documented):
    logits: Table
    """b as the round begins, [parts][10]."""
    couplings: Table
    """c = softmax(b), [parts][10]."""
    mean_couplings: Numbers
    """Over all the primary capsules, listed or not."""
    totals: Numbers
    """Each digit's length before squash, |s|."""
    lengths: Numbers
    vector: Numbers
    """v of the digit `capsule`."""
    agreements: Table
    """û · v, [parts][10], which is added to b."""
    support: Tables
    """What all the parts at each place add to a digit's |s|, [10][6][6]. A digit's values sum to it."""


@dataclass(frozen=True)
class Margins(Documented):
    """Each capsule's term of the margin loss."""

    present: Numbers
    """If its digit is the true one."""
    absent: Numbers
    """If it is not."""


@dataclass(frozen=True)
class CapsNetExplanation(Explanation):
    model: Literal["capsnet"]
    layers: list[Maps]
    primary: Tables
    """Every primary capsule's length, [6][6][32]."""
    parts: list[Part]
    """The longest primary capsules, longest first. `part` is always among them."""
    part: int
    capsule: int
    matrix: Table
    """W, [16][8], which turns the vector of `part` into its vote for `capsule`."""
    rounds: list[Round]
    margins: Margins


def _rounds(steps: list[RoutingStep], listed: list[int], capsule: int, grid: int) -> list[Round]:
    c, s, v, agreements = (torch.cat(values) for values in zip(*steps, strict=True))  # by round
    listed_agreements, v_lengths = agreements[:, listed], lengths(v)
    # s and v point the same way, so |s| = Σ c û · v / |v|.
    by_place = (c * agreements).view(len(steps), grid, grid, -1, CLASSES).sum(dim=3)
    support = by_place.permute(0, 3, 1, 2) / v_lengths.clamp_min(_TINY)[..., None, None]
    fields = {
        "logits": listed_agreements.cumsum(dim=0) - listed_agreements,
        "couplings": c[:, listed],
        "mean_couplings": c.mean(dim=1),
        "totals": lengths(s),
        "lengths": v_lengths,
        "vector": v[:, capsule],
        "agreements": listed_agreements,
        "support": support,
    }
    short = {name: rounded(values) for name, values in fields.items()}
    return [Round(**{name: values[index] for name, values in short.items()}) for index in range(len(steps))]


def _parts(u: Tensor, matrices: Tensor, listed: list[int], grid: int) -> list[Part]:
    types, vectors = len(u) // grid**2, u[listed]
    squashed = lengths(vectors)
    totals = (squashed / (1 - squashed).clamp_min(_TINY)).sqrt()  # squash, undone
    votes = torch.einsum("idk,ik->id", matrices[listed], vectors)
    columns = zip(listed, totals.tolist(), squashed.tolist(), rounded(vectors), rounded(votes), strict=True)
    return [Part(index, *divmod(index // types, grid), index % types, *rest) for index, *rest in columns]


def explain_capsnet(
    engine: Engine,
    image: Array,
    iterations: int = ITERATIONS,
    capsule: int | None = None,
    part: int | None = None,
) -> CapsNetExplanation:
    """`capsule` defaults to the answer, and `part` to the listed part that agrees with it most."""
    network, pixels = engine.capsnet, engine.tensor(image)
    u = engine.tensor(engine.encoder.primary(image[None]))[0]
    if part is not None and part >= len(u):
        raise InputError(f"part is past the last primary capsule. Give 0 to {len(u) - 1}.")
    steps = network.digits.route(u[None], iterations)
    scores, presence = lengths(steps[-1].capsules[0]), lengths(u)
    digit = int(scores.argmax())
    capsule = digit if capsule is None else capsule
    listed = presence.topk(LISTED_PARTS).indices.tolist()
    if part is None:
        part = listed[int(steps[-1].agreements[0, listed, capsule].argmax())]
    elif part not in listed:
        listed[-1] = part
    present, absent = (rounded(margin_terms(scores, torch.full_like(scores, T)), 6) for T in (1, 0))
    return CapsNetExplanation(
        input=levels(pixels),
        digit=digit,
        scores=rounded(scores, 6),
        model="capsnet",
        layers=[strongest_maps("conv1", network.features(pixels[None, None])[0])],
        primary=rounded(presence.view(network.grid, network.grid, -1), 3),
        parts=_parts(u, network.digits.W[:, capsule], listed, network.grid),
        part=part,
        capsule=capsule,
        matrix=rounded(network.digits.W[part, capsule]),
        rounds=_rounds(steps, listed, capsule, network.grid),
        margins=Margins(present, absent),
    )

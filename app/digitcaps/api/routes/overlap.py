"""Two digits on top of each other."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from digitcaps.analysis.overlap import separate
from digitcaps.api.inputs import PairDep
from digitcaps.api.openapi import TAKES_DIGIT
from digitcaps.api.replies import JsonReply, grey_levels
from digitcaps.api.schemas import DigitClass, Picture, Scores
from digitcaps.api.service import ServiceDep

router = APIRouter(tags=["experiments"])

TwoDigits = Annotated[list[DigitClass], Field(min_length=2, max_length=2, description="The surer one first.")]


class CnnAnswer(BaseModel):
    digits: TwoDigits
    scores: Scores = Field(description="Softmax probabilities, which two clear digits share.")


class SeparationReply(BaseModel):
    digits: TwoDigits
    lengths: Scores
    layers: list[Picture] = Field(description="The two capsules, each decoded alone, 36×36.")
    input: Picture = Field(description="The merged 36×36 picture, which is all that the models receive.")
    cnn: CnnAnswer


@router.post("/api/separate", response_model=SeparationReply, responses={404: {}}, openapi_extra=TAKES_DIGIT)
async def separate_digits(picture: PairDep, service: ServiceDep) -> Response:
    """Read two overlapping digits of different classes, and redraw each alone."""
    engine = await service.pairs_engine()
    found = await service.run(lambda: separate(engine, picture))
    return JsonReply(
        {
            "digits": found.digits,
            "lengths": found.lengths,
            "layers": grey_levels(found.layers),
            "input": grey_levels(picture),
            "cnn": {"digits": found.cnn_digits, "scores": found.cnn_scores},
        }
    )

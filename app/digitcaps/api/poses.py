"""The dependency of routes that decode a capsule: taken from a digit, or given as a vector."""

from typing import Annotated

import numpy as np
from fastapi import Depends, Query, Request

from digitcaps.analysis.pose import Pose
from digitcaps.api import bodies
from digitcaps.api.inputs import Normalize, file_upload, given_file, json_upload, parse_digit
from digitcaps.api.schemas import PoseBody
from digitcaps.api.service import ServiceDep, Upload
from digitcaps.imaging import InputError
from digitcaps.networks.capsnet import CLASSES

ChosenDigit = Annotated[
    int | None, Query(ge=0, le=CLASSES - 1, description="Decode this capsule instead of the longest.")
]


async def _pose(
    request: Request, service: ServiceDep, digit: ChosenDigit = None, normalize: Normalize = True
) -> Pose:
    def parse(raw: bytes) -> tuple[PoseBody, Upload | None]:
        body = parse_digit(PoseBody, raw)
        return body, None if body.vector else json_upload(body, normalize)

    vector = offsets = None
    if bodies.is_json(request):
        body, upload = await bodies.parse(request, service, parse)
        if None not in (digit, body.digit) and digit != body.digit:
            raise InputError("The query and the body name different digits. Give `digit` in one of them.")
        digit, vector, offsets = body.digit if digit is None else digit, body.vector, body.offsets
    else:
        upload = file_upload(await given_file(request), normalize)
    if upload:
        image = await service.read(upload)
        pose = Pose.among(await service.run(lambda: service.engine.capsules(image[None])[0]), digit)
    elif digit is None:
        raise InputError("A vector needs `digit`, the capsule that it belongs to.")
    else:
        pose = Pose(digit, np.array(vector, np.float32))
    return Pose(pose.digit, pose.vector + np.array(offsets, np.float32)) if offsets else pose


PoseDep = Annotated[Pose, Depends(_pose)]

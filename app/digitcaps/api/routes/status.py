"""What is being served, and how the server is."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from digitcaps.api.schemas import ModelFacts, ModelsReply, StatusReply
from digitcaps.api.service import ServiceDep

router = APIRouter(tags=["status"])


@router.get("/api/models")
async def models(service: ServiceDep) -> ModelsReply:
    """The models, with the figures measured when they were trained."""
    engine = service.engine
    facts = [
        ModelFacts(
            name=name,
            parameters=weights.parameters,
            accuracy=weights.card.accuracy,
            recipe=weights.card.recipe,
        )
        for name, weights in engine.weights.items()
    ]
    return ModelsReply(device=str(engine.device), precision=engine.encoder.precision, models=facts)


@router.get("/healthz")
async def alive() -> StatusReply:
    """The process is alive."""
    return StatusReply(status="alive")


@router.get("/readyz", responses={503: {}})
async def ready(service: ServiceDep) -> StatusReply:
    """The models are warm and the server takes work."""
    service.check_ready()
    return StatusReply(status="ready")


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(service: ServiceDep) -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

"""One module for each group of routes."""

from digitcaps.api.routes import (
    basics,
    capsules,
    dimensions,
    explain,
    overlap,
    predict,
    robustness,
    status,
    v2,
)

# Routes are matched in order, so the busiest come first.
ROUTERS = [
    predict.router,
    capsules.router,
    dimensions.router,
    explain.router,
    robustness.router,
    basics.router,
    overlap.router,
    status.router,
    v2.router,
]

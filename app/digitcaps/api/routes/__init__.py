"""One module for each group of routes."""

from digitcaps.api.routes import capsules, dimensions, predict, status

# Routes are matched in order, so the busiest come first.
ROUTERS = [
    predict.router,
    capsules.router,
    dimensions.router,
    status.router,
]

"""Draw a digit and see how four neural networks read it."""

from digitcaps.client import ApiError, Client
from digitcaps.predictions import Prediction

__all__ = ["ApiError", "Client", "Prediction"]

"""A picture to its ink."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.errors import NoInkError
from digitcaps.imaging.normalize import Ink


def find_ink(grey: NDArray[np.uint8]) -> Ink:
    paper = int(np.median(grey))
    signed = grey.astype(np.int16) - paper
    contrast = np.clip(signed if signed.max() > -signed.min() else -signed, 0, 255).astype(np.uint8)
    peak = int(contrast.max())
    if peak < 12:
        raise NoInkError
    level = np.percentile(contrast[contrast > 0.4 * peak], 65)
    floor = 0 if paper == 0 else 0.1 * level
    ink = (np.clip((contrast - floor) / (level - floor), 0, 1) * 255).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 24).view(np.uint8))
    mass = np.bincount(labels.ravel(), ink.ravel(), count)
    mass[0] = 0
    low, high = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    keep = mass >= 0.25 * mass.max()
    for _ in range(3):
        start, end = low[keep].min(0), high[keep].max(0)
        gap = np.maximum(np.maximum(start - high, low - end), 0).max(1) / (end - start).max()
        keep |= mass > mass.max() * (0.004 + 0.4 * gap)
    near = cv2.dilate(keep[labels].view(np.uint8), np.ones((3, 3), np.uint8))
    return np.asarray(ink * near, np.uint8)

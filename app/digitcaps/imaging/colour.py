"""Colour and transparency to planes in which ink differs from paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.arrays import Picture, Plane, above, shrink, u8

Hue = NDArray[np.float32]
"""A weight for each of red, green and blue."""

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def grey(picture: Picture) -> Plane:
    return picture if picture.ndim == 2 else u8(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))


def opaque(picture: Picture) -> Picture:
    """Lay a transparent picture on black or white, whichever shows it better."""
    if picture.ndim == 2 or picture.shape[2] == 3:
        return picture
    alpha = u8(cv2.extractChannel(picture, 3))
    lowest, highest = cv2.minMaxLoc(alpha)[:2]
    if lowest == highest:
        return u8(cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB))
    darkest, lightest = cv2.minMaxLoc(grey(picture), above(alpha, highest / 8))[:2]
    if lightest - darkest < 16:  # one colour, so the shape is all in the alpha channel
        return u8(cv2.bitwise_not(alpha))
    return over_backdrop(picture, 0 if darkest > 127 else 255)


def over_backdrop(picture: Picture, backdrop: int) -> Picture:
    if picture.ndim == 2 or picture.shape[2] == 3:
        return picture
    shown = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), cv2.COLOR_RGBA2RGB)
    if backdrop:
        behind = cv2.convertScaleAbs(cv2.bitwise_not(cv2.extractChannel(picture, 3)), alpha=backdrop / 255)
        shown = cv2.add(shown, cv2.cvtColor(behind, cv2.COLOR_GRAY2RGB))
    return u8(shown)


def telling_hue(picture: Picture) -> Hue | None:
    """Weights for the channels, if the picture's details differ in a colour that grey would hide."""
    if picture.ndim == 2:
        return None
    small = shrink(picture, 160)[0]
    detail = cv2.subtract(small, cv2.medianBlur(small, 5), dtype=cv2.CV_32F).reshape(-1, 3)
    weighted = detail * (detail * detail).sum(axis=1, keepdims=True)  # strong details count, noise does not
    direction = np.linalg.eigh(weighted.T @ detail)[1][:, -1]
    if abs(direction @ _LUMA) > 0.3 or not weighted.any():
        return None
    return np.asarray(direction / np.abs(direction).sum(), np.float32)


def project(picture: Picture, weights: Hue | None) -> Plane:
    if weights is None:
        return grey(picture)
    offset = -255 * weights[weights < 0].sum()
    return u8(cv2.transform(picture, np.append(weights, offset)[None]))

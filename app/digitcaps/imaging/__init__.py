"""File bytes, pixels or strokes to one normalised digit."""

from digitcaps.imaging.decode import IMAGE_SUFFIXES, MAX_PIXELS, pixel_count
from digitcaps.imaging.errors import InputError, NoInkError, TooLargeError, UnsupportedImageError
from digitcaps.imaging.inputs import decode_base64, from_file, from_pixels
from digitcaps.imaging.normalize import PAIR, SINGLE, SIZE, Digit, Frame, Ink, normalize
from digitcaps.imaging.strokes import MAX_POINTS, draw_strokes, from_strokes

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "MAX_POINTS",
    "PAIR",
    "SINGLE",
    "SIZE",
    "Digit",
    "Frame",
    "Ink",
    "InputError",
    "NoInkError",
    "TooLargeError",
    "UnsupportedImageError",
    "decode_base64",
    "draw_strokes",
    "from_file",
    "from_pixels",
    "from_strokes",
    "normalize",
    "pixel_count",
]

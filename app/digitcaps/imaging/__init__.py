"""File bytes, pixels or strokes to one normalised digit."""

from digitcaps.imaging.decode import IMAGE_SUFFIXES, MAX_PIXELS, pixel_count
from digitcaps.imaging.errors import InputError, NoInkError, TooLargeError, UnsupportedImageError
from digitcaps.imaging.inputs import from_base64, from_file, from_pixels
from digitcaps.imaging.normalize import SIZE, Digit, Ink, normalize
from digitcaps.imaging.strokes import MAX_POINTS, draw_strokes, from_strokes

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "MAX_POINTS",
    "SIZE",
    "Digit",
    "Ink",
    "InputError",
    "NoInkError",
    "TooLargeError",
    "UnsupportedImageError",
    "draw_strokes",
    "from_base64",
    "from_file",
    "from_pixels",
    "from_strokes",
    "normalize",
    "pixel_count",
]

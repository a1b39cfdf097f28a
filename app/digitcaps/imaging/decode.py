"""File bytes to the picture that a viewer shows, at a size that is cheap to search."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from digitcaps.imaging.arrays import Picture, u8
from digitcaps.imaging.errors import InputError, TooLargeError, UnsupportedImageError

MAX_PIXELS = 64_000_000
MAX_SIDE = 65_535
WORKING_SIDE = 2048
IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
)

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
_JPEG = b"\xff\xd8\xff"
_JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e]")
_MOST_SCANS = 100  # a progressive JPEG has about ten
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_STRIP_PIXELS = 1 << 20
_DAMAGED = "The image file is damaged or cut short. Save or export it again."
_TOO_LARGE = f"The image has more than {MAX_PIXELS // 10**6} megapixels. Crop it or scale it down."
# By EXIF orientation: whether to mirror, then how many quarter turns anticlockwise.
_UPRIGHT = {
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 1),
    6: (False, 3),
    7: (True, 3),
    8: (False, 1),
}


def pixel_count(data: bytes) -> int:
    """Width times height, from the header alone; 0 if that cannot be read."""
    try:
        return math.prod(_open(data).size)
    except TooLargeError:
        return MAX_PIXELS + 1
    except InputError:
        return 0


def previews(data: bytes) -> Iterator[Picture]:
    """The picture at its working size, after a smaller one where that is quicker to decode."""
    if data.startswith(_JPEG) and max(_open(data).size) > WORKING_SIDE:
        yield decode(data, WORKING_SIDE // 2)
    yield decode(data)


def decode(data: bytes, side: int = WORKING_SIDE) -> Picture:
    """The first frame, upright, reduced by a whole factor until no side is over `side`."""
    image = _open(data)
    if math.prod(image.size) > MAX_PIXELS:
        raise TooLargeError(_TOO_LARGE)
    check_sides(*image.size)
    # Each scan is a pass over the whole picture, and may take as little as ten bytes of the file.
    if data.startswith(_JPEG) and any(islice(_JPEG_SCAN.finditer(data), _MOST_SCANS, None)):
        raise InputError(_DAMAGED)
    try:
        if (factor := _reduction(image, side)) > 1:
            image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
        _scale_colour_key(image)
        image.load()
        return _upright(_reduced(image, _reduction(image, side)), image)
    except Exception as error:  # each decoder fails in its own way
        raise InputError(_DAMAGED) from error


def check_sides(width: int, height: int) -> None:
    # Decoders spend memory and time on each row, however short.
    if max(width, height) > MAX_SIDE:
        raise InputError(
            f"The image is {width:,}×{height:,}. Crop it so that no side is over {MAX_SIDE:,} pixels."
        )


def _open(data: bytes) -> ImageFile.ImageFile:
    _silence_pillow()
    heic = data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS and b"avif" not in data[8:40]
    formats = _heic_formats() if heic else _FORMATS
    try:
        return Image.open(io.BytesIO(data), formats=formats)
    except Image.DecompressionBombError:
        raise TooLargeError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        if (
            heic
            or data[4:12] == b"ftypavif"
            or data.startswith((b"\x89PNG", _JPEG, b"GIF8", b"II*\0", b"MM\0*"))
        ):
            raise InputError(_DAMAGED) from None
        raise UnsupportedImageError(
            "This is not a supported image. Send a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC file."
        ) from None
    except Exception as error:
        raise InputError(_DAMAGED) from error


def _silence_pillow() -> None:
    """Pillow warns of odd metadata in files that it reads well. `catch_warnings` is not thread-safe."""
    first = warnings.filters[0] if warnings.filters else None
    if first is None or getattr(first[3], "pattern", None) != r"PIL\.":
        warnings.filterwarnings("ignore", module=r"PIL\.")


@cache
def _heic_formats() -> tuple[str, ...]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise UnsupportedImageError(
            "HEIC needs the `heic` extra: pip install 'digitcaps[heic]'. Or send the picture as a JPEG."
        ) from None
    register_heif_opener()
    return ("HEIF",)


def _reduction(image: Image.Image, side: int) -> int:
    return math.ceil(max(image.size) / side)


def _scale_colour_key(image: ImageFile.ImageFile) -> None:
    """Pillow brings a PNG's samples to 8 bits, but not the colour that it names as transparent."""
    key = image.info.get("transparency")
    if key is None or image.format != "PNG":
        return
    layout = image.tile[0].args
    if layout == "RGB;16B":
        image.info["transparency"] = tuple(value >> 8 for value in key)
    elif layout in ("L;2", "L;4") and key < 16:
        image.info["transparency"] = key * (85 if layout == "L;2" else 17)


def _reduced(image: Image.Image, factor: int) -> Picture:
    white = _white_level(image)
    if factor == 1:
        return np.asarray(_eight_bit(image, white))
    # Strip by strip, so that no second copy of a large picture is made.
    rows = factor * math.ceil(_STRIP_PIXELS / image.width / factor)
    boxes = ((0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows))
    return np.concatenate([np.asarray(_eight_bit(image.crop(box), white).reduce(factor)) for box in boxes])


def _white_level(image: Image.Image) -> float:
    """What stands for white in a grey picture of more than 8 bits; 0 for any other."""
    if image.mode.startswith("I;16"):
        return 65535
    if image.mode in ("I", "F"):  # these have no agreed range
        highest = np.max(image.getextrema())
        return next((white for white in (1, 255, 65535) if not highest > white), 2**31)
    return 0


def _eight_bit(image: Image.Image, white: float) -> Image.Image:
    if white:
        values = np.asarray(image)
        grey = u8(cv2.convertScaleAbs(values.astype(np.float32).clip(0, white), alpha=255 / white))
        if (key := image.info.get("transparency")) is None:
            return Image.fromarray(grey)
        return Image.fromarray(np.dstack([grey, grey, grey, u8(values != key) * np.uint8(255)]))
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _upright(picture: Picture, image: Image.Image) -> Picture:
    mirror, turns = False, 0
    if image.info:
        with suppress(Exception):  # viewers show a picture whose metadata is broken
            mirror, turns = _UPRIGHT[image.getexif().get(ExifTags.Base.Orientation, 1)]
    if mirror:
        picture = u8(cv2.flip(picture, 1))
    if turns:
        rotation = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[turns - 1]
        picture = u8(cv2.rotate(picture, rotation))
    return picture

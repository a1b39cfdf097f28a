"""Formats, metadata, damage and limits."""

import base64
import io
import struct
import subprocess
import sys
import zlib
from urllib.parse import quote

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from tests.imaging.scenes import DIGITS, likeness, paint, place, save

from digitcaps.imaging import (
    IMAGE_SUFFIXES,
    MAX_PIXELS,
    InputError,
    TooLargeError,
    UnsupportedImageError,
    decode_base64,
    from_file,
    pixel_count,
)
from digitcaps.imaging.colour import over_backdrop
from digitcaps.imaging.decode import decode

INK = place(DIGITS["2"], (120, 90), 80, 8)
PNG = save(paint(INK, (20, 30, 120), 245))
IMAGE = Image.open(io.BytesIO(PNG))
DIGIT = from_file(PNG)
KINDS = {
    "PNG": ["1", "L", "LA", "P", "RGB", "RGBA"],
    "JPEG": ["L", "RGB", "CMYK"],
    "WEBP": ["RGB", "RGBA"],
    "GIF": ["L", "P"],
    "BMP": ["1", "L", "P", "RGB", "RGBA"],
    "TIFF": ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "LAB", "YCbCr", "I", "F"],
    "AVIF": ["RGB", "RGBA"],
}


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


@pytest.mark.parametrize(("kind", "mode"), [(kind, mode) for kind, modes in KINDS.items() for mode in modes])
def test_every_format_and_mode(kind, mode):
    file = save(IMAGE.convert(mode), kind)
    assert likeness(from_file(file), DIGIT) > 0.95
    assert pixel_count(file) == 120 * 90
    assert f".{kind.lower()}" in IMAGE_SUFFIXES


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [
        ("PNG", "<u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "<u2", 4095),
        ("TIFF", "f4", 1),
    ],
)
def test_deep_grey(kind, dtype, white):
    image = Image.fromarray((white * (0.9 - 0.6 * INK)).astype(dtype))
    assert likeness(from_file(save(image, kind)), DIGIT) > 0.98


@pytest.mark.parametrize("shade", [0, 128, 255])
@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "TIFF", "AVIF"])
def test_ink_only_in_alpha(kind, shade):
    rgba = np.dstack([np.full((*INK.shape, 3), shade), 255 * INK])
    assert likeness(from_file(save(rgba, kind)), DIGIT) > 0.95


def test_white_eraser_on_a_transparent_canvas():
    rgba = np.dstack([np.zeros((*INK.shape, 3)), 255 * INK])
    rgba[2:14, 5:80] = 255
    assert likeness(from_file(save(rgba)), DIGIT) > 0.98


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (4, "FLIP_TOP_BOTTOM"),
        (5, "TRANSPOSE"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
def test_exif_orientation(kind, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert likeness(from_file(save(IMAGE.transpose(Image.Transpose[stored]), kind, exif=exif)), DIGIT) > 0.98


def test_broken_exif_is_ignored():
    exif = b"Exif\0\0II*\0\x08\0\0\0\xff\xff" + bytes(range(40))
    assert likeness(from_file(save(IMAGE, "JPEG", exif=exif)), DIGIT) > 0.98


def test_animation_gives_its_first_frame():
    file = save(IMAGE, "GIF", save_all=True, append_images=[IMAGE.rotate(180)])
    assert likeness(from_file(file), DIGIT) > 0.98


def test_heic():
    heif = pytest.importorskip("pillow_heif")
    file = io.BytesIO()
    heif.from_pillow(IMAGE).save(file)
    assert likeness(from_file(file.getvalue()), DIGIT) > 0.98


def test_heic_without_the_extra_says_so():
    script = (
        "import sys; sys.modules['pillow_heif'] = None; from digitcaps.imaging import from_file;"
        r"from_file(b'\0\0\0\x18ftypheic\0\0\0\0mif1heic')"
    )
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "UnsupportedImageError: HEIC needs the `heic` extra" in failure


def test_pngsuite_looks_as_libpng_shows_it(data_dir):
    files = sorted((data_dir / "pngsuite").glob("*.png"))
    assert len(files) > 150
    for file in files:
        theirs = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
        theirs = np.atleast_3d(theirs / np.iinfo(theirs.dtype).max)
        alpha = theirs[..., 3:] if theirs.shape[2] == 4 else 1
        if file.stem in ("tbbn0g04", "tbwn0g16"):  # OpenCV ignores a grey key; in these it is white
            alpha = theirs < 1
        for backdrop in (0, 255):
            shown = 255 * theirs[..., 2::-1] * alpha + backdrop * (1 - alpha)
            ours = np.atleast_3d(over_backdrop(decode(file.read_bytes()), backdrop))
            if file.stem.startswith("exif"):  # OpenCV leaves the orientation to the caller
                shown = cv2.imread(str(file))[..., ::-1]
            assert np.abs(ours - shown.astype(float)).max() <= 2, file.name


@pytest.mark.parametrize(
    "text",
    [
        base64.b64encode(PNG).decode(),
        base64.b64encode(PNG + b"\0").decode().rstrip("="),
        base64.b64encode(PNG + b"\0\0").decode().rstrip("="),
        base64.urlsafe_b64encode(PNG).decode(),
        base64.encodebytes(PNG).decode().replace("\n", "\r\n"),
        " data:image/png;base64," + base64.encodebytes(PNG).decode(),
        "DATA:;base64," + quote(base64.b64encode(PNG), safe=""),
    ],
    ids=["bare", "unpadded", "unpadded too", "URL-safe", "line breaks", "data URL", "percent-encoded"],
)
def test_base64(text):
    assert np.array_equal(from_file(decode_base64(text)), DIGIT)


@pytest.mark.parametrize("text", ["a", "seven.png", "số bảy", "https://example.org/7.png"])
def test_not_base64(text):
    with pytest.raises(InputError, match="not valid base64"):
        from_file(decode_base64(text))


@pytest.mark.parametrize(
    "file", [b"", b"seven", b"%PDF-1.7", b"%!PS-Adobe-3.0 EPSF-3.0\n", b"<svg/>", b"BMW cars"]
)
def test_not_an_image(file):
    assert pixel_count(file) == 0
    with pytest.raises(UnsupportedImageError):
        from_file(file)


@pytest.mark.parametrize("kind", KINDS)
def test_file_cut_short_is_damaged(kind):
    file = save(IMAGE, kind)
    with pytest.raises(InputError, match="damaged"):
        from_file(file[: len(file) // 2])


def test_jpeg_with_endless_scans_is_damaged():
    file = save(IMAGE, "JPEG", progressive=True)
    scan = file[file.rindex(b"\xff\xda") :][:10]
    with pytest.raises(InputError, match="damaged"):
        from_file(file[:-2] + scan * 100 + file[-2:])


@pytest.mark.parametrize("size", [(8001, 8000), (10_000, 10_000), (60_000, 60_000)])
def test_too_many_pixels_is_refused_from_the_header(size):
    assert pixel_count(png_header(*size)) > MAX_PIXELS
    with pytest.raises(TooLargeError, match="64 megapixels"):
        from_file(png_header(*size))


@pytest.mark.parametrize("size", [(1, 60_000_000), (60_000_000, 1)])
def test_extreme_shape_is_refused_from_the_header(size):
    with pytest.raises(InputError, match="no side"):
        from_file(png_header(*size))


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_without_normalising_a_file_is_untouched(mode):
    pixels = np.random.default_rng(0).integers(0, 256, (28, 28), np.uint8)
    digit = from_file(save(Image.fromarray(pixels).convert(mode)), normalize=False)
    assert np.array_equal(digit, pixels / np.float32(255))


def test_without_normalising_another_size_is_refused():
    with pytest.raises(InputError, match="28×28"):
        from_file(PNG, normalize=False)

"""Pictures of digits as people bring them, made from strokes and a seed.

A scene takes strokes (None for a blank) and a random generator, and gives a file's bytes.
"""

import io
from functools import partial

import cv2
import numpy as np
from PIL import Image


def arc(x, y, across, down, start, end):
    angles = np.radians(np.linspace(start, end, 24))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]).tolist()


DIGITS = {
    "0": [arc(35, 50, 32, 50, -90, 275)],
    "1": [[[5, 35], [38, 0], [35, 50], [30, 100]]],
    "2": [[*arc(35, 27, 30, 27, 190, 400), [3, 98], [40, 95], [72, 100]]],
    "3": [arc(30, 24, 30, 24, 210, 450) + arc(30, 74, 36, 26, 270, 510)],
    "4": [[[30, 0], [18, 35], [0, 64], [40, 65], [75, 60]], [[56, 25], [53, 60], [46, 100]]],
    "5": [[[14, 8], [8, 46], *arc(30, 70, 34, 30, 240, 510)], [[32, 3], [55, 3], [78, -2]]],
    "6": [arc(55, 65, 52, 65, 270, 180) + arc(33, 73, 30, 27, 180, -170)],
    "7": [[[0, 4], [35, 4], [68, 0], [45, 48], [28, 100]], [[20, 54], [68, 50]]],
    "8": [arc(36, 23, 26, 23, 90, 450), arc(33, 73, 32, 27, -90, 270)],
    "9": [[*arc(33, 26, 30, 26, 360, 0), *arc(25, 50, 39, 50, -20, 115)]],
}
PLAIN_ONE = [[[4, 0], [0, 100]]]


def write(strokes, size, pen):
    """Ink from 0 to 1, cropped to the strokes. Their longer side is `size` pixels and the pen `pen`."""
    points = np.concatenate(strokes).astype(float)
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    fine = 4 if size < 250 else 2
    scale = fine * size / max(span.max(), 1)
    width, height = ((span * scale / fine + pen + 4).astype(int) + 1).tolist()
    canvas = np.zeros((height * fine, width * fine), np.uint8)
    for stroke in strokes:
        line = np.rint((np.array([stroke[0], *stroke]) - low) * scale + fine * (pen / 2 + 2)).astype(np.int32)
        cv2.polylines(canvas, [line], False, 255, max(round(pen * fine) - 1, 1))
    ink = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    left, top, width, height = cv2.boundingRect(ink)
    return ink[top : top + height, left : left + width] / np.float32(255)


def place(strokes, shape, size, pen, where=(0.5, 0.5)):
    page = np.zeros(shape, np.float32)
    if strokes is not None:
        ink = write(strokes, size, pen)
        top, left = (
            round((room - used) * at) for room, used, at in zip(shape, ink.shape, where, strict=True)
        )
        page[top : top + ink.shape[0], left : left + ink.shape[1]] = ink
    return page


def paint(coverage, colour=0, paper=255):
    paper = np.asarray(paper, np.float32)
    return np.broadcast_to(paper + coverage[..., None] * (np.float32(colour) - paper), (*coverage.shape, 3))


def save(picture, kind="PNG", **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(np.rint(picture).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    picture.save(file, kind, **({"compress_level": 1} if kind == "PNG" else {}) | options)
    return file.getvalue()


def clean(strokes, rng=None):
    return save(paint(place(strokes, (280, 280), 180, 14)))


def colours(strokes, rng):
    ink, paper = rng.integers(0, 256, (2, 3))
    while np.abs(ink - paper).max() < 70:
        ink = rng.integers(0, 256, 3)
    return save(paint(place(strokes, (200, 240), 130, 10), ink, paper), rng.choice(["PNG", "JPEG"]))


def equal_luminance(strokes, rng):
    pair = rng.permutation([[(255, 0, 0), (0, 130, 0)], [(60, 140, 255), (220, 110, 0)]][rng.integers(2)])
    picture = paint(place(strokes, (200, 240), 130, 10), *pair)
    return save(picture + rng.normal(0, 4, picture.shape), "JPEG")


def alpha_only(strokes, rng):
    alpha = place(strokes, (280, 280), 180, 14) * 255
    return save(np.dstack([np.full((280, 280, 3), rng.choice([0, 255])), alpha]))


def corner(strokes, rng):
    return save(255 - 255 * place(strokes, (900, 1200), 36, 3, rng.choice([0, 0.01, 0.99, 1], 2)))


def tight(strokes, rng, pen=(6, 18)):
    ink = write(strokes, 140, rng.uniform(*pen))
    return save(paint(ink, *rng.permutation([0, 255])), rng.choice(["PNG", "JPEG"]))


def hairline(strokes, rng):
    return save(255 - 255 * place(strokes, (560, 560), rng.uniform(150, 540), 2))


def marker(strokes, rng):
    return save(paint(place(strokes, (280, 280), 190, 36)), rng.choice(["PNG", "JPEG"]))


def thumbnail(strokes, rng):
    return save(paint(place(strokes, (16, 16), rng.uniform(11, 13), 1.4), *rng.permutation([0, 255])))


def dirt(ink, rng, radius):
    """Specks all over the page, none touching the ink."""
    specks = np.zeros(ink.shape, np.uint8)
    free = np.argwhere(cv2.dilate(ink, np.ones((8 * radius, 8 * radius))) == 0)
    for y, x in free[rng.integers(len(free), size=rng.integers(4, 25))].tolist():
        cv2.circle(specks, (x, y), int(rng.integers(radius + 1)), 1, -1)
    return np.maximum(ink, specks)


def specks(strokes, rng):
    return save(paint(dirt(place(strokes, (300, 300), 150, rng.uniform(5, 12)), rng, 3)))


def screenshot(strokes, rng):
    """A canvas in a page, with some of: a frame, a title bar, a window's edge, buttons."""
    page, canvas = rng.choice([(255, 255), (240, 255), (250, 0), (30, 255), (35, 10), (200, 255)]).tolist()
    margin = int(rng.choice([0, 6, 40, 120]))
    side = 300 + 2 * margin
    picture = np.full((side + 30, side + int(rng.choice([0, 150])), 3), page, np.float32)
    ink = place(strokes, (300, 300), rng.uniform(90, 230), rng.uniform(5, 18), rng.uniform(0.3, 0.7, 2))
    picture[30 + margin : 330 + margin, margin : 300 + margin] = paint(ink, 255 * (canvas < 128), canvas)
    picture = picture.astype(np.uint8)
    text = (255 * (page < 128),) * 3
    if page == canvas or rng.random() < 0.5:
        frame = (int(rng.choice([0, 128])),) * 3
        cv2.rectangle(
            picture, (margin, 30 + margin), (299 + margin, 329 + margin), frame, int(rng.integers(1, 7))
        )
    if rng.random() < 0.6:
        picture[:28] = rng.integers(40, 220, 3)
        cv2.putText(picture, "Untitled - Paint", (30, 19), 0, 0.5, text)
        cv2.circle(picture, (14, 14), 6, (240, 80, 70), -1)
    if rng.random() < 0.4:
        picture[:, -int(rng.integers(2, 14)) :] = 110
    if margin > 100:
        cv2.rectangle(picture, (margin, 350 + margin), (margin + 90, 385 + margin), (30, 100, 220), -1)
        cv2.putText(picture, "Clear", (margin + 20, 373 + margin), 0, 0.6, (255, 255, 255))
    return save(picture if rng.random() < 0.7 else picture[30:])


def ruling(shape, rng, squared):
    """What ruled paper reflects, from 0 to 1 in each channel."""
    height, width = shape
    y, x = np.mgrid[:height, :width].astype(np.float32)
    tilt, pitch, thickness = rng.uniform(-0.12, 0.12), rng.uniform(0.05, 0.16) * height, rng.uniform(1, 2.6)
    depth = 1 + float(rng.uniform(-0.08, 0.08)) * x / width  # perspective
    down, across = (y - tilt * x) * depth + pitch * rng.random(), (x + tilt * y) * depth
    colour = np.float32(
        [(0.6, 0.72, 0.9), (0.7, 0.7, 0.7), (0.8, 0.86, 0.92), (0.5, 0.5, 0.55)][rng.integers(4)]
    )

    def line(distance):
        return (thickness / 2 + 0.5 - np.abs(distance)).clip(0, 1)

    lines = line(down % pitch - pitch / 2)
    if squared:
        return paint(np.maximum(lines, line(across % pitch - pitch / 2)), colour, 1)
    return paint(lines, colour, 1) * paint(line(across - rng.uniform(0.1, 0.3) * width), (0.9, 0.4, 0.4), 1)


def lighting(shape, rng, shadow):
    height, width = shape
    y, x = (np.mgrid[:height, :width].astype(np.float32) - np.float32(shape)[:, None, None] / 2) / max(shape)
    light = 1 - rng.uniform(0, 0.7) * (x * x + y * y) + rng.uniform(-0.15, 0.15) * x
    if shadow:
        angle = rng.uniform(0, 2 * np.pi)
        side = (
            x * np.cos(angle) + y * np.sin(angle) + rng.uniform(-0.15, 0.15) + rng.uniform(-0.5, 0.5) * x * y
        )
        if rng.random() < 0.3:  # an arm's shadow has two edges
            side = rng.uniform(0.08, 0.2) - np.abs(side)
        light *= 1 - rng.uniform(0.25, 0.55) * (1 + np.tanh(side / rng.choice([0.004, 0.02, 0.1]))) / 2
    return light[..., None]


def on_table(sheet, rng):
    height, width = sheet.shape[:2]
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    centre = corners[2] / 2
    seen = centre + (corners - centre) * rng.uniform(0.55, 0.95) + rng.uniform(-0.04, 0.04, (4, 2)) * width
    warp = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    grain = cv2.resize(rng.normal(1, 0.12, (height // 4, 6)).astype(np.float32), (width, height))
    table = grain[..., None] * np.float32([110, 80, 55]) * np.float32(rng.uniform(0.3, 1.3))
    return cv2.warpPerspective(
        np.float32(sheet), warp, (width, height), table, borderMode=cv2.BORDER_TRANSPARENT
    )


def photo(strokes, rng, *, shadow=False, lines=None, table=False, pencil=False, chalk=False, size=(0.2, 0.7)):
    shape = [(480, 640), (640, 480), (400, 400)][rng.integers(3)]
    size = rng.uniform(*size) * min(shape)
    pen = max(size * rng.uniform(0.02, 0.04 if pencil else 0.1), 2.5)
    ink = place(strokes, shape, size, pen, rng.uniform(0.25, 0.75, 2))
    colour = np.float32([(0.12, 0.12, 0.14), (0.15, 0.22, 0.6), (0.75, 0.15, 0.15)][rng.integers(3)])
    if pencil or chalk:
        ink *= cv2.resize(rng.uniform(0.35, 1.2, (200, 200)).astype(np.float32), shape[::-1]).clip(0, 1)
        colour = rng.uniform(0.45, 0.72)
    if rng.random() < 0.3:
        ink = dirt(ink, rng, 2)
    picture = paint(ink, colour, 1) * np.float32(rng.uniform(160, 240) * rng.uniform(0.92, 1, 3))
    if chalk:
        smears = cv2.resize(rng.uniform(0, 25, (7, 7)).astype(np.float32), shape[::-1], interpolation=2)
        picture = paint(ink, 225, np.float32([35, 60, 48]) + smears[..., None])
    if lines:
        picture = picture * ruling(shape, rng, lines == "squared")
    if table:
        picture = on_table(picture, rng)
    picture = cv2.GaussianBlur(
        np.float32(picture * lighting(shape, rng, shadow)), None, rng.uniform(0.5, 1.8)
    )
    noise = rng.standard_normal((*shape, 1), np.float32) * rng.uniform(1, 5 if pencil else 9)
    return save(picture + noise, "JPEG", quality=int(rng.integers(50, 93)))


CLEAN_SCENES = {
    "colours": colours,
    "equal luminance": equal_luminance,
    "alpha only": alpha_only,
    "corner": corner,
    "tight": tight,
    "tight hairline": partial(tight, pen=(2, 4)),
    "tight marker": partial(tight, pen=(20, 30)),
    "hairline": hairline,
    "marker": marker,
    "thumbnail": thumbnail,
}
PAGES = {
    "specks": specks,
    "screenshot": screenshot,
    "photo": photo,
    "distant": partial(photo, size=(0.05, 0.12)),
    "shadow": partial(photo, shadow=True),
    "pencil": partial(photo, pencil=True, shadow=True),
    "chalk": partial(photo, chalk=True),
    "ruled": partial(photo, lines="ruled"),
    "squared": partial(photo, lines="squared"),
    "table": partial(photo, table=True),
    "ruled, table, shadow": partial(photo, lines="ruled", table=True, shadow=True),
    "squared, pencil, shadow": partial(photo, lines="squared", pencil=True, shadow=True),
}
SCENES = CLEAN_SCENES | PAGES


def likeness(one, other):
    """The correlation of two normalised digits, softened and allowed a pixel's shift."""
    one, other = (cv2.GaussianBlur(digit, None, 1.2) for digit in (one, other))
    return float(cv2.matchTemplate(np.pad(one, 1), other, cv2.TM_CCOEFF_NORMED).max())

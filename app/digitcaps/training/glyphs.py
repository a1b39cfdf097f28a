"""Pen paths for what the data sets lack: regional forms of digits, and letters.

A glyph is strokes separated by `|`. A stroke is smooth runs separated by `,` (a corner). A point is two
digits, x then y, on a 0–9 grid with y pointing down.
"""

import numpy as np
from numpy.typing import NDArray

Stroke = NDArray[np.float64]

REGIONAL_FORMS: dict[int, list[str]] = {
    0: [
        "40 23 27 49 78 74 51 32",
        "60 32 26 49 77 73 50 41",
        "50 22 26 49 77 73 50 31",
        "60 31 25 39 68 74 61 42",
    ],
    1: [
        "32 50, 50 59",  # flagged
        "24 42 60, 60 59",
        "15 43 60, 60 69",
        "32 50, 50 59 | 29 89",  # flagged and footed
        "23 50, 50 59 | 39 79",
        "31 50, 50 59 | 19 99",
        "24 42 50, 50 59, 59 29, 29 89",
        "50 59 | 39 79",
        "32 41 50, 50 54 49",
        "16 60, 60 79",
    ],
    2: ["22 40 61 63 19, 19 89", "22 40 71 65 39 18 27 58 89", "21 50 72 46 29, 29 58 89"],
    3: ["20 70, 70 44, 44 75 78 49 18", "21 50 72 44, 44 76 68 49 28"],
    4: [
        "60 16, 16 86 | 60 69",  # closed
        "69 60, 60 16, 16 96",
        "20 15, 15 85 | 70 69",  # open
        "40 16, 16 86 | 63 69",
        "50 33 16, 16 46 86 | 54 59",
        "20 23 35 64 70, 70 69",
        "59 55 51 40 22 24 45 95",  # in one looped stroke
        "50 31 14 36 65 95 | 51 55 49",
        "40 23 15 36 85 | 64 59",
    ],
    5: ["30 24, 24 54 76 68 49 18 | 30 80", "80 30, 30 24, 24 64 77 59 28", "31 34, 34 65 67 49 28 | 40 90"],
    6: ["60 33 27 49 77 55 26", "70 41 25 38 69 77 65 46 38"],
    7: [
        "10 80, 80 39 | 35 85",  # crossed
        "10 70, 70 49 | 25 85",
        "12 10, 10 80, 80 49 | 34 84",
        "11 30 51 80, 80 54 49 | 35 75",
        "13 10, 10 70, 70 64 59",  # with a serif
        "10 80, 80 39",
        "10 40 61 54 49 | 36 96",
        "11 40 70, 70 46 39 | 16 45 85",
    ],
    8: [
        "71 50 21 33 66 68 49 28 36 63 71",
        "50 31 33 54 73 71 50 | 54 26 28 59 88 86 54",
        "71 50 21 23 56 58 49 38 46 73 71",
        "61 40 22 44 67 59 38 45 81",
        "31 50 71 63 27 39 68 55 22 31",
    ],
    9: [
        "71 50 21 23 44 71, 71 75 68 49 18",  # hooked
        "71 40 22 34 64 71, 71 77 59 28",
        "70 40 22 44 72, 72 76 69 39 19",
        "71 50 22 34 63 71, 71 69",
        "71 40 21 33 62 81, 81 65 29",
        "61 40 22 44 72, 72 85 78 49 17",
    ],
}

# Letters that people write exactly like a digit (O, I, l, S, Z, b, g, q and so on) are left out.
LETTERS: dict[str, list[str]] = {
    "A": ["19 50, 50 99 | 36 76", "19 23 50 83 89 | 25 85"],
    "B": ["10 19 | 10 60 72 44 14, 14 65 87 69 19"],
    "C": ["81 50 22 15 28 59 88"],
    "D": ["10 19 | 00 50 83 86 59 09"],
    "E": ["80 20, 20 29, 29 89 | 24 74", "71 40 22 54, 54 26 28 59 88"],
    "F": ["80 20, 20 29 | 24 64"],
    "G": ["81 50 22 15 28 59 88 85, 95 55"],
    "H": ["10 19 | 80 89 | 14 84"],
    "J": ["30 90 | 60 67 49 28 16"],
    "K": ["20 29 | 80 25, 25 89", "20 29 | 63 26, 26 79"],
    "L": ["20 29, 29 89"],
    "M": ["09 10, 10 56, 56 80, 80 99", "02 08, 08 13 32 44 48, 48 53 72 94 98"],
    "N": ["19 10, 10 89, 89 80", "11 19, 19 23 51 83 89"],
    "P": ["20 29 | 20 60 82 65 25"],
    "Q": ["50 12 16 48 86 82 50 | 56 99"],
    "R": ["20 29 | 20 60 72 64 25, 25 89", "21 29, 29 24 41 71 82"],
    "T": ["00 90 | 50 59", "40 47 59 78 | 23 73"],
    "U": ["10 16 39 69 86 80", "11 16 38 67 71, 71 77 98"],
    "V": ["10 59, 59 90"],
    "W": ["00 29, 29 53, 53 79, 79 90", "02 07 28 47 53, 53 57 78 97 92"],
    "X": ["10 89 | 80 19"],
    "Y": ["10 55 | 90 55, 55 59", "10 56 | 80 56 39 19"],
    "a": ["72 41 14 17 38 66 72, 72 77 98", "21 50 72 79, 74 35 17 39 77"],
    "d": ["75 44 26 28 49 77 | 70 79"],
    "e": ["15 85, 85 72 41 13 16 38 68 87"],
    "f": ["71 60 41 43 49 | 24 74"],
    "h": ["20 29, 29 36 54 76 79"],
    "+": ["05 95 | 50 59"],
    "=": ["03 93 | 07 97", "05 95"],
    "#": ["40 29 | 80 69 | 13 93 | 06 86", "50 29, 29 93, 93 03, 03 89, 89 50"],
    "shapes": ["00 90, 90 99, 99 09, 09 00", "50 98, 98 08, 08 50", "06 38, 38 90"],
}


def smooth(points: Stroke) -> Stroke:
    """A curve through the points, by repeated four-point subdivision."""
    for _ in range(3):
        padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        finer = np.repeat(points, 2, axis=0)[:-1]
        finer[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        points = finer
    return points


def write(glyph: str, random: np.random.Generator, wobble: float = 0.35) -> list[Stroke]:
    """One hand's version of a glyph. Equal grid points move together, so that strokes stay joined."""
    offsets = random.normal(0, wobble, (10, 10, 2))

    def run(text: str) -> Stroke:
        grid = np.array([[int(point[0]), int(point[1])] for point in text.split()])
        return smooth(grid + offsets[grid[:, 0], grid[:, 1]])

    return [np.vstack([run(text) for text in stroke.split(",")]) for stroke in glyph.split("|")]


def scribble(random: np.random.Generator) -> list[Stroke]:
    """Aimless curves or zigzags, tangled enough that they are rarely a digit by chance."""
    count = random.integers(1, 5)
    strokes = []
    for _ in range(count):
        length = max(2, int(random.integers(8, 22) // count))
        points = random.uniform(0, 9, (length, 2))
        if random.random() < 0.35:
            points = np.cumsum(points - 4.5, axis=0) / 2
        elif random.random() < 0.3:
            points[:, random.integers(2)].sort()
        strokes.append(smooth(points) if random.random() < 0.65 else points)
    return strokes

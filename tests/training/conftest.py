import json
import struct

import numpy as np
import pytest
from tests.samples import digit_images, handwriting, picture


@pytest.fixture(scope="package")
def tiny_data(tmp_path_factory):
    """A folder with a stand-in for MNIST in its own format, a strokes file and labelled pictures."""
    folder = tmp_path_factory.mktemp("data")
    raw = folder / "MNIST" / "raw"
    raw.mkdir(parents=True)
    for split, count in (("train", 300), ("t10k", 30)):
        pixels = np.rint(digit_images(count, seed=count) * 255).astype(np.uint8).tobytes()
        (raw / f"{split}-images-idx3-ubyte").write_bytes(struct.pack(">4i", 2051, count, 28, 28) + pixels)
        labels = bytes(index % 10 for index in range(count))
        (raw / f"{split}-labels-idx1-ubyte").write_bytes(struct.pack(">2i", 2049, count) + labels)
    lines = []
    for index, (label, strokes) in enumerate(handwriting(50)):
        lines.append(json.dumps({"label": label, "strokes": strokes, "writer": index // 10}))
        path = folder / "pictures" / str(label) / f"w{index // 10}-{index}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture(strokes))
    (folder / "strokes.jsonl").write_text("\n".join(lines))
    return folder

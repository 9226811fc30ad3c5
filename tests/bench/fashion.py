"""Fashion-MNIST as NumPy arrays, and the recipe of `fashion_classifier`, for the peers."""

import gzip
from pathlib import Path

import numpy as np

FOLDER = Path("/usr/share/datasets/fashion-mnist")
WIDTHS, C, BATCH, EPOCHS, VALIDATION = (784, 256, 64, 10), 0.25, 128, 10, 3000
RATE, DECAY, SMOOTHING = 0.002, 0.05, 0.05


def images(part: str) -> np.ndarray:
    """`part` is train or t10k."""
    packed = (FOLDER / f"{part}-images-idx3-ubyte.gz").read_bytes()
    return np.frombuffer(gzip.decompress(packed), np.uint8, offset=16).reshape(-1, 784).astype(np.float32)


def labels(part: str) -> np.ndarray:
    packed = (FOLDER / f"{part}-labels-idx1-ubyte.gz").read_bytes()
    return np.frombuffer(gzip.decompress(packed), np.uint8, offset=8).astype(np.int64)


def scaled_parts() -> list[tuple[np.ndarray, np.ndarray]]:
    """The training, validation and test rows with their labels, centred, and with a mean squared length of 1."""
    x, y = images("train"), labels("train")
    centre, scale = x.mean(0), np.sqrt(x.var(0).sum())
    parts = [(x[VALIDATION:], y[VALIDATION:]), (x[:VALIDATION], y[:VALIDATION]), (images("t10k"), labels("t10k"))]
    return [((rows - centre) / scale, classes) for rows, classes in parts]

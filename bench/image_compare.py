"""Tolerant image comparison between two renderers.

OpenGL allows differences in the coverage of edges, lines and points, and in texture filtering.
Such differences are thin or average out. A missing, misplaced or miscolored object does neither.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float32]

# Sizes are in pixels, limits in 8-bit levels.
BLOCK_SIZE = 4  # box filter applied before the comparison
ROUNDING_TOLERANCE = 4.0
LOCAL_WINDOW, LOCAL_LIMIT = 24, 10.0  # maximum error outside the range of the neighbors: a wrong object
REGION_WINDOW, REGION_LIMIT = 40, 14.0  # maximum error of the mean color: a wrong surface
MEAN_WINDOW, MEAN_LIMIT = 16, 2.5  # mean error of the whole image: a global bias


def downsample_image(values: Pixels, size: int) -> Pixels:
    height, width = values.shape[0] // size, values.shape[1] // size
    cropped = values[: height * size, : width * size]
    result: Pixels = cropped.reshape(height, size, width, size, -1).mean(axis=(1, 3))
    return result


def compute_neighborhood_excess(a: Pixels, b: Pixels) -> Pixels:
    """Returns the distance of each value of `a` from the range of its 3x3 neighborhood in `b`."""
    padded = np.pad(b, ((1, 1), (1, 1), (0, 0)), mode="edge")
    neighbors = [padded[y : y + b.shape[0], x : x + b.shape[1]] for y in range(3) for x in range(3)]
    result: Pixels = np.maximum(np.maximum(a - np.maximum.reduce(neighbors), np.minimum.reduce(neighbors) - a), 0)
    return result


def compare_images(
    expected_path: Path, actual_path: Path, comparison_path: Path, tolerance_scale: float
) -> dict[str, float]:
    """Returns each metric as a fraction of its limit, and writes expected | actual | difference."""
    expected, actual = (np.asarray(Image.open(path), dtype=np.float32) for path in (expected_path, actual_path))
    comparison = np.hstack([expected, actual, np.minimum(np.abs(expected - actual) * 4, 255)])
    Image.fromarray(comparison.astype(np.uint8)).save(comparison_path, compress_level=1)

    a, b = downsample_image(expected, BLOCK_SIZE), downsample_image(actual, BLOCK_SIZE)
    excess = np.maximum(compute_neighborhood_excess(a, b), compute_neighborhood_excess(b, a)).max(axis=2, keepdims=True)
    ratios = {
        "local": downsample_image(np.maximum(excess - ROUNDING_TOLERANCE, 0), LOCAL_WINDOW // BLOCK_SIZE).max()
        / LOCAL_LIMIT,
        "region": np.abs(downsample_image(a - b, REGION_WINDOW // BLOCK_SIZE)).max() / REGION_LIMIT,
        "mean": np.abs(downsample_image(a - b, MEAN_WINDOW // BLOCK_SIZE)).mean() / MEAN_LIMIT,
    }
    return {name: float(ratio) / tolerance_scale for name, ratio in ratios.items()}

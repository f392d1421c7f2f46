"""Small PNG images as data URLs. They fade to transparent, so one image serves the light and the dark theme."""

import base64
import io
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..core.arrays import Matrix
from . import colours

_LARGEST_SIDE = 512


def diverging(values: Matrix, low: str, high: str, opacity: float) -> str:
    """`values` from −1 (the colour `low`) through 0 (transparent) to 1 (`high`)."""
    return shaded((values > 0).astype(np.uint8), np.abs(values), (low, high), opacity)


def shaded(hues: NDArray[np.integer], strengths: Matrix, palette: tuple[str, ...], opacity: float) -> str:
    """Each pixel in the colour `palette[hue]`, at a strength from 0 to 1. A PNG palette has 256 entries."""
    levels = 255 // len(palette)
    shades = (np.fmin(np.fmax(strengths, 0), 1) * (levels - 1) + 0.5).astype(np.uint8)
    image = Image.fromarray(hues.astype(np.uint8) * levels + shades)
    image.putpalette(_palette(palette, levels, opacity), "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def heat_map(matrix: Matrix) -> str:
    """One pixel per weight, coloured by sign; a matrix wider than any screen is sampled."""
    rows, columns = (-(-side // _LARGEST_SIDE) for side in matrix.shape)
    sample = matrix[::rows, ::columns]
    # The square root lets ordinary weights show beside a few large ones.
    strengths = np.sqrt(np.abs(sample) / (np.abs(sample).max() or 1))
    return diverging(np.copysign(strengths, sample), colours.NEGATIVE, colours.POSITIVE, 1.0)


@cache
def _palette(palette: tuple[str, ...], levels: int, opacity: float) -> bytes:
    alphas = np.linspace(0, 255 * opacity, levels).round().astype(int).tolist()
    return b"".join(bytes.fromhex(f"{colour[1:]}{alpha:02x}") for colour in palette for alpha in alphas)

"""Maps as pictures, for the report and for a pixel's surroundings."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from occ_core.arrays import Bools, Floats
from occ_core.figures.theme import CHOICE, MODEL, POSITIVE, UNLABELED

FLAGGED, OUTSIDE = CHOICE, MODEL
# From a low score to a high one. It is viridis, which also reads in grey and to the colour-blind.
RAMP = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")
REPORT_SIDE = 900
SURROUNDINGS_SIDE = 330


def scene_image(picture: np.ndarray, flagged: Bools, outside: Bools, positives: Floats) -> str:
    """The scene with the flagged pixels over it. `positives` are columns and rows of `picture`."""
    coloured = picture.copy()
    for where, colour in [(outside, OUTSIDE), (flagged, FLAGGED)]:
        coloured[where] = 0.25 * coloured[where] + 0.75 * np.array(
            [*ImageColor.getrgb(colour), 255]
        )
    scale = REPORT_SIDE / max(picture.shape[:2])
    image = _scaled(coloured, scale)
    _dots(image, positives * scale, "white", 4.5)
    _dots(image, positives * scale, POSITIVE, 3)
    return _address(image)


def points_image(places: Floats, flagged: Bools, positive: Bools) -> str:
    """`places` run right and down from 0."""
    scale = (REPORT_SIDE - 20) / max(float(places.max()), 1e-9)
    image = Image.new("RGBA", tuple((places.max(axis=0) * scale + 20).astype(int).tolist()))
    for where, colour in [(~flagged, UNLABELED), (flagged, FLAGGED), (positive, POSITIVE)]:
        _dots(image, places[where] * scale + 10, colour, 2)
    return _address(image)


def surroundings_image(picture: np.ndarray) -> str:
    """A square picture with a frame around its middle pixel, which itself stays uncovered."""
    scale = max(1, SURROUNDINGS_SIDE // len(picture))
    image = _scaled(picture, scale)
    start, draw = scale * (len(picture) // 2), ImageDraw.Draw(image)
    for margin, colour in [(max(4, 8 - scale), "black"), (max(3, 7 - scale), "yellow")]:
        low, high = start - margin, start + scale + margin - 1
        draw.rectangle((low, low, high, high), outline=colour, width=2)
    return _address(image)


def _scaled(picture: np.ndarray, scale: float) -> Image.Image:
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    return Image.fromarray(picture).resize((width, height), Image.Resampling.NEAREST)


def _dots(image: Image.Image, places: Floats, colour: str, radius: float) -> None:
    draw = ImageDraw.Draw(image)
    for place in places.tolist():
        draw.circle(place, radius, fill=colour)


def _address(image: Image.Image) -> str:
    """For an `img` tag: the picture itself, so that it is never served on its own."""
    image.save(file := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"

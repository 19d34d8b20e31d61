"""Showing a scene's bands as red, green and blue."""

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.data.names import words_of
from occ_core.geo.scene import Scene

# The darkest and the brightest 2% are clipped, as a GIS does by default.
CLIPPED = 0.02
GAMMA = 0.75  # chosen by eye: without it, forest and water are both nearly black


def composites(scene: Scene) -> dict[str, list[str]]:
    """Titles of usual ways to show the scene, the best first, with their three bands."""
    names = scene.names
    known: dict[str, str] = {}
    for name, (_, band) in scene.bands.items():
        for word in (*words_of(name), band.colour):
            known.setdefault(word, name)
    found = {}
    for title, wanted in [
        ("True colour", ("red", "green", "blue")),
        ("False colour", ("nir", "red", "green")),
    ]:
        if all(word in known for word in wanted):
            found[title] = [known[word] for word in wanted]
    # Satellite products usually begin with blue, green, red and near infrared.
    if not found and len(names) >= 3:
        found["Bands 3, 2, 1"] = names[2::-1]
    if "False colour" not in found and len(names) >= 4:
        found["False colour: bands 4, 3, 2"] = names[3:0:-1]
    return found or {"Grey": names[:1] * 3}


def colour_limits(values: Floats) -> Floats:
    """For each band, the values that become black and white."""
    known = [band[~np.isnan(band)] for band in values]
    return np.array([np.quantile(v, [CLIPPED, 1 - CLIPPED]) if len(v) else (0, 1) for v in known])


def picture(values: Floats, limits: Floats, faded: Bools | bool = False) -> np.ndarray:
    """Rows × columns × RGBA, from three bands. No-data is transparent, and `faded` half so."""
    low, high = limits.T[:, :, None, None]
    shares = ((values - low) / np.where(high > low, high - low, 1)).clip(0, 1) ** GAMMA
    channels = [*np.nan_to_num(shares), ~np.isnan(values).any(axis=0) * np.where(faded, 0.35, 1)]
    return np.asarray(255 * np.stack(channels, axis=-1)).round().astype(np.uint8)

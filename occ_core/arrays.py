"""Names for the array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# What files hold: nested dicts and lists of strings, numbers, None and numeric arrays.
State = dict[str, Any]

"""Short decimals such as -12.5, which fill most large files. Arrow takes twice as long on them."""

import numpy as np
import pyarrow as pa

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled

# So many digits and their power of ten are exact floats, so one division rounds correctly.
EXACT_DIGITS = 15
_POWERS = np.array([float(10**power) for power in range(EXACT_DIGITS + 1)])
_ZERO, _MINUS, _N, _A = b"0-NA"


def short_decimals(text: pa.Array, mark: str) -> Floats | None:
    """The numbers, with NaN for a gap or NA; None if a cell holds anything else."""
    _, offsets, characters = text.buffers()
    starts = np.frombuffer(offsets, np.uint32, len(text) + 1, 4 * text.offset)
    values = np.empty(len(text))
    if not _parse(starts, np.frombuffer(characters or b"", np.uint8), ord(mark), values):
        return None
    if text.null_count:  # Arrow may leave characters under a null
        values[np.asarray(text.is_null())] = np.nan
    return values


@compiled
def _parse(starts: Ints, characters: Ints, mark: int, values: Floats) -> bool:
    one = np.uint32(1)  # unsigned places spare the check for negative ones
    for row in range(len(values)):
        start, end = starts[row], starts[row + 1]
        if start == end or (
            end - start == 2 and characters[start] == _N and characters[start + one] == _A
        ):
            values[row] = np.nan
            continue
        negative = np.uint32(characters[start] == _MINUS)
        whole, digits, after_mark = 0, 0, -1
        for place in range(start + negative, end):
            digit = np.uint8(characters[place] - _ZERO)
            if digit < 10:
                whole, digits = 10 * whole + int(digit), digits + 1
            elif characters[place] == mark and after_mark < 0:
                after_mark = digits
            else:
                return False
        if not 0 < digits <= EXACT_DIGITS:
            return False
        values[row] = whole / _POWERS[digits - after_mark if after_mark >= 0 else 0]
        values[row] *= 1.0 - 2.0 * negative
    return True

"""Turns the output of `pip freeze` into requirements.txt, for `make pins`."""

import sys

# The last releases with wheels for Intel Macs from macOS 12 on, and a NumPy to suit them.
INTEL_MAC_PINS = {
    "cryptography": "48.0.1",
    "llvmlite": "0.45.1",
    "numba": "0.62.1",
    "numpy": "2.3.5",
    "rasterio": "1.4.3",
}
INTEL_MAC = 'sys_platform == "darwin" and platform_machine == "x86_64"'
ELSEWHERE = 'sys_platform != "darwin" or platform_machine != "x86_64"'

print("# Made by 'make pins' from the dependencies in pyproject.toml.")
for pin in sys.stdin.read().split():
    name = pin.partition("==")[0]
    if name in INTEL_MAC_PINS:
        print(f"{pin}; {ELSEWHERE}")
        print(f"{name}=={INTEL_MAC_PINS[name]}; {INTEL_MAC}")
    else:
        print(pin)

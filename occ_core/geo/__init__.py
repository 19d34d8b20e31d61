"""Rasters and shapes in, pixels as rows, maps out.

Only `source.py`, `limits.py` and `wording.py` may be imported at start-up: the others load GDAL.
"""

"""Rasters and shapes in, pixels as rows, maps out.

Only `source.py` and `limits.py` may be imported at start-up: the others load GDAL.
"""

"""The Map page. Importing these modules loads GDAL."""

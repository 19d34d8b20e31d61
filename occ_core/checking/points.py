"""A round as points, for a GIS or a GPS. Loading this loads GDAL."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from occ_core.checking.sheet_rows import ROW
from occ_core.checking.sheets import ANSWER, NOTE, WORDS, Reply
from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.geo.point_files import write_points
from occ_core.geo.point_tables import crs_of_rows
from occ_core.geo.projection import crs_from_file
from occ_core.geo.source import MapSource

FEATURES_WRITTEN = 10  # enough to tell, when the file comes back, that it is of this analysis


def write_round_points(
    path: Path, source: Source, dataset: Dataset, replies: Sequence[Reply]
) -> None:
    """The dataset must have coordinates."""
    assert dataset.coordinates is not None
    rows = [reply.row for reply in replies]
    table = pd.DataFrame(
        {
            ROW: [row + 1 for row in rows],
            ANSWER: ["" if reply.verdict is None else WORDS[reply.verdict] for reply in replies],
            NOTE: [reply.note for reply in replies],
        }
    )
    # A GeoPackage has two columns of its own, and takes capitals for the same name.
    taken = {*table.columns, "fid", "geom"}
    for name, column in dataset.X.select_dtypes("number").iloc[rows, :FEATURES_WRITTEN].items():
        if name.casefold() not in taken:
            taken.add(name.casefold())
            table[name] = column.to_numpy()
    if isinstance(source, MapSource):
        crs = crs_from_file(source.crs, source.name)
    else:
        crs = crs_of_rows(dataset)
    write_points(path, table, dataset.coordinates[rows], crs)

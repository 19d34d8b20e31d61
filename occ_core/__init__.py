"""One-class and positive-unlabeled models, and how to choose among them."""

from importlib import import_module
from typing import Any

from occ_core.errors import OccError
from occ_core.models.catalogue import CLASSES, METHODS, make

__version__ = "0.2.0"

# Imported on first use, so that `occ --help` loads no numeric library.
_LAZY = {
    "search": "occ_core.searching.api",
    "SearchResult": "occ_core.searching.result",
    "Model": "occ_core.applying.model",
    "Choice": "occ_core.selection.choice",
    "Answer": "occ_core.checking.answers",
    "evaluate": "occ_core.selection.evaluation",
    "Goal": "occ_core.selection.goals",
    "load": "occ_core.applying.model_file",
    "read_table": "occ_core.data.table",
    "Source": "occ_core.data.source",
    "File": "occ_core.data.source",
    "Roles": "occ_core.data.roles",
    "ReadOptions": "occ_core.data.options",
    "EXAMPLES": "occ_core.data.examples",
    "load_example": "occ_core.data.examples",
    "sample_scene": "occ_core.geo.building",
    "write_map": "occ_core.applying.maps",
    "measure_map": "occ_core.checking.area",
    "write_example_scene": "occ_core.geo.example",
    "boyce_index": "occ_core.selection.habitat",
}

__all__ = ["METHODS", "OccError", "make", *_LAZY, *CLASSES]  # noqa: PLE0604


def __getattr__(name: str) -> Any:
    if name in CLASSES:
        return CLASSES[name].estimator
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)

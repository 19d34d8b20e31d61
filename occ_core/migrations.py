"""Bringing the contents of an older file up to the current format.

Each step takes the plain data of one version to the next, and uses none of the classes that read
it, since those change. The store's index has its own steps, in `store/schema.py`.
"""

import ast
import re
from collections.abc import Callable

import numpy as np

from occ_core.arrays import State


def _model_1_to_2(state: State) -> State:
    """Version 1 has no probability, and did not record which columns the model relies on.

    All columns count alike, except that gaps count half where training had some. Reasons compare
    a row with the only typical row that the file has: the medians and the commonest levels.
    """
    encoder = state["encoder"]
    is_category = np.array(encoder["kinds"]) == "category"
    had_gaps = np.zeros(len(is_category), bool)
    had_gaps[~is_category] = encoder["flagged"]
    had_gaps[is_category] = ["" in levels for levels in encoder["levels"]]
    count, threshold = len(had_gaps), state["threshold"]
    # No positive code was known, and anything from 1e30 on was a gap.
    floors = encoder.pop("floors")
    encoder["bounds"] = np.array([floors, np.full(len(floors), 1e24)])
    commonest = [np.arange(len(levels)) == 0 for levels in encoder["levels"]]
    typical = np.concatenate([encoder["fills"], np.zeros(encoder["flagged"].sum()), *commonest])
    return state | {
        "reference": {"rows": typical[None], "usual": {}, "twins": np.arange(count)},
        "calibration": None,
        "correction": None,
        "patterns": {"rows": np.empty((0, 0)), "scores": np.empty(0)},
        "scope": {
            "reliance": np.where(had_gaps, 0.5, 1.0) / count,
            "most_missing": 0.6,
            "known_gaps": np.empty((0, count), bool),
            "lowest": threshold - 1 - abs(threshold),
        },
    }


def _result_1_to_2(state: State) -> State:
    """The parts of the score matrix move under one key."""
    moved = ["labels", "folds", "specs", "own_thresholds", "conventions", "background"]
    moved += ["background_rows", "consistent", "blends"]
    matrix = {name: state[name] for name in moved} | {"scores": state["matrix"]}
    rest = {name: value for name, value in state.items() if name not in moved}
    return rest | {"matrix": matrix, "answers": [], "lessons": []}


def _analysis_1_to_2(state: State) -> State:
    searches = [each | {"result": _result_1_to_2(each["result"])} for each in state["searches"]]
    return state | {
        "searches": searches,
        "answers": [],
        "source": as_first_read(state["source"], state["dataset"]),
    }


def is_source_1(source: State) -> bool:
    return "quotes" not in source["file"]["options"]


def as_first_read(source: State, dataset: State) -> State:
    """A source of version 1, with the options that give the very rows of its dataset.

    Today's reader finds more footnotes and stray quotes. What version 1 left out is in the notes.
    """

    def pinned(file: State, known: State) -> State:
        prefix = f"{file['name']!r}"[:60] if source["unlabeled"] else ""
        notes = "\n".join(note for note in dataset["notes"] if note.startswith(prefix))
        sheet = re.search(r"Read the sheet (.+)\. The workbook has", notes)
        options = {
            "sheet": ast.literal_eval(sheet[1]) if sheet else file["options"]["sheet"],
            "skip_footer": int(", a row of totals (" in notes),
            "units": ", which holds units and no numbers" in notes,
            "quotes": True,
        }
        return file | {"options": file["options"] | known | options}

    known = {name: dataset["options"][name] for name in ("delimiter", "skip_rows", "header")}
    second = source["unlabeled"] and pinned(source["unlabeled"], {})
    return source | {"file": pinned(source["file"], known), "unlabeled": second}


# For each version, the steps to the next by kind of file. A kind without a step did not change.
STEPS: dict[int, dict[str, Callable[[State], State]]] = {
    1: {"model": _model_1_to_2, "result": _result_1_to_2, "analysis": _analysis_1_to_2},
}
VERSION = max(STEPS) + 1


def migrated(state: State, kind: str, version: int) -> State:
    for older in range(version, VERSION):
        if step := STEPS[older].get(kind):
            state = step(state)
    return state

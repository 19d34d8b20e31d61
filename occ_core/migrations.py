"""Bringing the contents of an older file up to the current format.

Each step takes the plain data of one version to the next, and uses none of the classes that read
it, since those change. The store's index has its own steps, in `store/schema.py`.
"""

from collections.abc import Callable

import numpy as np

from occ_core.arrays import State


def _model_1_to_2(state: State) -> State:
    """Version 1 has no probability, and did not record which columns the model relies on.

    All columns count alike, except that gaps count half where training had some.
    """
    encoder = state["encoder"]
    is_category = np.array(encoder["kinds"]) == "category"
    had_gaps = np.zeros(len(is_category), bool)
    had_gaps[~is_category] = encoder["flagged"]
    had_gaps[is_category] = ["" in levels for levels in encoder["levels"]]
    count, threshold = len(had_gaps), state["threshold"]
    return state | {
        "calibration": None,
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
    matrix = {name: state[name] for name in moved} | {"scores": state["matrix"], "groups": None}
    return {name: value for name, value in state.items() if name not in moved} | {"matrix": matrix}


def _analysis_1_to_2(state: State) -> State:
    searches = [each | {"result": _result_1_to_2(each["result"])} for each in state["searches"]]
    return state | {"searches": searches}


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

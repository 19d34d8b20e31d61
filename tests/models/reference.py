"""The outputs of dd_tools, and the rules of tests/reference/dd_tools/README.md for comparing."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parents[1] / "reference" / "dd_tools"


@dataclass
class Case:
    id: str
    dataset: str
    method: str
    params: dict
    uses_outliers: bool
    source: str
    shim: str | None
    direction: str
    quantity: str
    scores: list | None
    threshold: float | None
    accept: list | None
    compare: str
    rtol: float | None
    fitted: dict
    fitted_checks: dict
    note: str | None

    def rows(self, part):
        return np.loadtxt(FOLDER / f"{self.dataset}_{part}.csv", delimiter=",", skiprows=1)

    @property
    def targets(self):
        return self.rows("targets")

    @property
    def queries(self):
        return self.rows("queries")

    @property
    def training(self):
        """X and y: the targets, then the outliers if the case uses them."""
        targets = self.targets
        outliers = self.rows("outliers") if self.uses_outliers else targets[:0]
        return np.vstack([targets, outliers]), np.repeat([1, -1], [len(targets), len(outliers)])

    def check_model(self, model, convert=np.negative):
        """Compare a fitted estimator; `convert` turns its scores into the case's quantity."""
        scores = convert(model.score_samples(self.queries))
        self.check_scores(scores, convert(model.offset_), model.predict(self.queries) == 1)

    def check_scores(self, scores, threshold, accepted=None):
        """Compare scores and a threshold that are in the case's own quantity."""
        expected, cut = np.array(self.scores), self.threshold
        if self.compare == "refit_up_to_scale":
            scores, threshold, expected, cut = scores / threshold, 1.0, expected / cut, 1.0
        allowance = self.rtol * (np.abs(expected) + abs(cut))
        excess = np.max(np.abs(scores - expected) / allowance)
        assert excess <= 1, f"scores are off by {excess:.3g} times the allowance"
        assert abs(threshold - cut) <= self.rtol * abs(cut), f"threshold {threshold}, not {cut}"

        if accepted is None:
            accepted = scores <= threshold if self.direction == "distance" else scores >= threshold
        clear = np.abs(expected - cut) > 2 * allowance
        np.testing.assert_array_equal(accepted[clear], np.array(self.accept, dtype=bool)[clear])

    def check_fitted(self, **ours):
        """Apply every one of the case's `fitted_checks`; further values are ignored."""
        for name, check in self.fitted_checks.items():
            value, expected = np.asarray(ours[name], float), np.asarray(self.fitted[name], float)
            if check["rule"] == "equal_spectrum":
                value, expected = _spectrum(value), _spectrum(expected)
            excess = {"at_most": value - expected, "at_least": expected - value}.get(
                check["rule"], np.abs(value - expected)
            )
            slack = check["rtol"] * np.abs(expected).max()
            assert np.all(excess <= slack), f"{name}: {value} is not {check['rule']} {expected}"


def _spectrum(matrix):
    values = np.linalg.eigvalsh(matrix)
    return values / values[-1]


CASES = [Case(**case) for case in json.loads((FOLDER / "cases.json").read_text())]


def cases_of(*methods):
    """Decorate a test to run it with each `case` of these methods."""
    chosen = [case for case in CASES if case.method in methods]
    assert chosen, methods
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case.id)

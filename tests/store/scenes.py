"""Small analyses for the tests of the store and the server."""

from dataclasses import replace
from functools import cache

import numpy as np

from occ_core.data.examples import EXAMPLES
from occ_core.searching.plan import make_plan
from occ_core.searching.result import SearchResult
from occ_core.searching.run import run_search
from occ_core.searching.settings import Settings

SOURCE = EXAMPLES["bananas"].source()
QUICK = Settings(grid={"gauss_dd": {}, "knndd": {"k": [1, 3, 9]}}, folds=3)
# Many short tasks: a search that can be caught at any point.
LONG = replace(QUICK, grid={**QUICK.grid, "parzen_dd": {}}, folds=40)


@cache
def _uninterrupted(long):
    return SearchResult(run_search(make_plan(SOURCE.dataset(), LONG if long else QUICK)))


def uninterrupted(settings=QUICK):
    return _uninterrupted(settings is LONG)


def searched(store, name="Bananas"):
    """The id of a new analysis with one finished search."""
    analysis_id = store.create(SOURCE, name)
    store.save_result(analysis_id, uninterrupted())
    return analysis_id


def assert_same_result(found, expected):
    np.testing.assert_array_equal(found.scores, expected.scores)
    assert found.models.equals(expected.models)
    assert found.front().equals(expected.front())

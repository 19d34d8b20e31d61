from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import occ_core as occ
from occ_core.numerics.threads import map_threads


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_a_search_keeps_blas_to_one_thread_and_then_lets_go(monkeypatch):
    X, y = occ.load_example("bananas")
    before, during = blas_threads(), []
    occ.make("gauss_dd").fit(X)  # the calling thread has had control of BLAS before

    def score_grid(grid, X, y, X_new):
        during.extend(blas_threads())
        return [np.asarray(X_new[:, 0])] * len(grid)

    monkeypatch.setattr(occ.METHODS["gauss_dd"].estimator, "score_grid", score_grid)
    occ.search(X, y, methods=["gauss_dd"], n_jobs=2)
    assert set(during) == {1}
    assert blas_threads() == before


def test_callers_that_share_the_threads_each_get_their_own_outputs_in_order():
    def multiples(factor):
        return map_threads(lambda n: int(np.full(2000, n * factor).mean()), range(300))

    with ThreadPoolExecutor(4) as callers:
        outputs = list(callers.map(multiples, range(8)))
    assert outputs == [[n * factor for n in range(300)] for factor in range(8)]


@pytest.mark.parametrize("failing", [0, 1, 50, 99])
def test_a_failure_on_any_thread_reaches_the_caller(failing):
    with pytest.raises(IndexError):
        map_threads(lambda n: [np.ones(50_000).sum()][n == failing], range(100))

import numpy as np
from threadpoolctl import threadpool_info

import occ_core as occ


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

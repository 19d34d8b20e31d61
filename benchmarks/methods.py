"""Every method beside its fastest peer, on the same cores.

    python -m benchmarks.methods DATA [--quick] [--methods A,B]

Two jobs are timed: the default grid through cross-validation, and one `fit` followed by scoring
100,000 rows. A slow peer does part of the job; its time is then scaled up ("~") or a bound (">").
Our `fit` also sets a threshold from held-out scores, often by ten more fits; no peer does.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import product
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, parallel_config
from scipy.stats import spearmanr

from benchmarks.peers import Peer
from benchmarks.peers.cases import SCORED_ROWS, Case, cases
from benchmarks.timing import print_table, timed
from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue import METHODS, kernel_methods, neighbour_methods
from occ_core.models.catalogue.entry import Method, Params, Scale
from occ_core.numerics.distances import typical_squared_distance
from occ_core.numerics.threads import cores, map_threads, single_core
from occ_core.searching.grids import expand

Output = TypeVar("Output")

FOLDS = 5
PROBE_ROWS = 2_000, 10_000
PEER_SECONDS = 0.6  # a peer may be stopped after this long
WHOLE_SECONDS = 3  # a peer's fit that is expected to take less scores all the rows
CLEAR_LEAD = 10  # a race closer than this is run to the end of a fold, or of the rows
REPEAT_BELOW = 0.4  # seconds; shorter jobs get the best of three runs
SETTLE_SECONDS = 0.15  # for the BLAS threads of the last job to stop spinning
# No user waits on these, so they are timed but held to no speed.
WITHOUT_TARGET = ("mpm_dd", "lpdd", "dlpdd", "mog_dd", "ksvdd")


@dataclass(frozen=True)
class Race:
    models: int
    ours: float
    theirs: float
    mark: str  # "~" if their time is scaled up from part of the job, ">" if it is that of a part
    agreement: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def speed(self) -> str:
        """Rounded down, so that a missed target never reads as met."""
        digits = int(self.ratio < 10)
        return f"{self.mark}{int(self.ratio * 10**digits) / 10**digits:,.{digits}f}×"


def race_grids(method: Method, peer: Peer, case: Case) -> Race:
    X, y = case.training_rows(method)
    positives = int(y.sum())
    scale = Scale(positives, len(y) - positives, 0, X.shape[1], typical_squared_distance(X))
    grid = [spec.params for spec in expand(method.name, method.grid(scale))]
    fold = np.arange(len(y)) % FOLDS
    left_out = case.X[positives:] if method.kind == "one-class" else X[:0]
    splits = [
        (X[fold != k], y[fold != k], np.r_[X[fold == k], left_out[k::FOLDS]]) for k in range(FOLDS)
    ]

    order = np.random.default_rng(0).permutation(len(grid))
    ours, scores = _best(
        lambda: map_threads(lambda split: method.estimator.score_grid(grid, *split), splits)
    )

    def peer_fits(start: float) -> Iterator[Any]:
        for sent, (split, model) in enumerate(product(splits, order)):
            spent = perf_counter() - start
            far_behind = spent * FOLDS * len(grid) > CLEAR_LEAD * ours * sent
            if spent > PEER_SECONDS and (far_behind or sent % len(grid) == 0):
                return
            yield delayed(_on_one_core)(peer, grid[model], *split)

    # Processes, as in GridSearchCV, since threads would leave most peers waiting for the GIL.
    pool = Parallel(cores(), pre_dispatch="n_jobs", batch_size=1)
    theirs, expected = _best(lambda: pool(peer_fits(perf_counter())))
    pairs = zip(order, expected, strict=False)
    agreement = np.nanmedian([_agreement(scores[0][model], other) for model, other in pairs])
    share = len(expected) / (FOLDS * len(grid))
    return Race(len(grid), ours, theirs / share, "~" if share < 1 else "", float(agreement))


def race_fits(method: Method, peer: Peer, case: Case) -> Race:
    X, y = case.training_rows(method)
    sleep(SETTLE_SECONDS)
    ours, scores = _best(lambda: method.estimator().fit(X, y).score_samples(case.X_new))
    patience = max(PEER_SECONDS, CLEAR_LEAD * ours)

    def run_peer(rows: int, mark: str) -> Race:
        with parallel_config(backend="threading", n_jobs=cores()):
            theirs, expected = _best(lambda: peer.score({}, X, y, case.X_new[:rows]))
        return Race(1, ours, theirs, mark, _agreement(scores[:rows], expected))

    few, more = PROBE_ROWS
    first = run_peer(few, ">")
    if first.theirs > patience:
        return first
    for _ in range(2):  # scaling up would multiply a passing stall, so it takes two slow runs
        second = run_peer(more, "~")
        whole = second.theirs + (second.theirs - first.theirs) * (SCORED_ROWS - more) / (more - few)
        if whole < max(2 * patience, WHOLE_SECONDS):
            return run_peer(SCORED_ROWS, "")
    return replace(second, theirs=whole)


def _on_one_core(peer: Peer, params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    """For a worker, whose siblings keep the other cores busy."""
    with single_core():
        return peer.score(params, X, y, X_new)


def _best(work: Callable[[], Output]) -> tuple[float, Output]:
    seconds, output = timed(work)
    return (min(seconds, timed(work, 2)[0]) if seconds < REPEAT_BELOW else seconds), output


def _agreement(ours: Floats | Exception, theirs: Floats) -> float:
    if isinstance(ours, Exception):
        raise ours
    return float(spearmanr(ours, theirs).statistic) if np.ptp(ours) and np.ptp(theirs) else np.nan


def _warm_up(method: Method, peer: Peer, case: Case) -> None:
    """Compile our code and import the peer in every worker, so that neither is timed."""
    X, y = case.X[::4], case.y[::4]
    grid: list[Params] = [{}]
    method.estimator().fit(X, y).score_samples(X)
    method.estimator.score_grid(grid, X, y, X)
    Parallel(cores())(delayed(_on_one_core)(peer, {}, X, y, X) for _ in range(2 * cores()))


def _targets(method: Method) -> tuple[int, int]:
    """The speeds to reach on a grid and on one fit."""
    if method in kernel_methods.METHODS:
        return 5, 5
    return (5 if method in neighbour_methods.METHODS else 2), 1


def _range(races: Sequence[Race], target: int) -> str:
    ranked = sorted(races, key=lambda race: race.ratio)
    mark = " †" if ranked[0].ratio < target else ""
    return f"{ranked[0].speed} to {ranked[-1].speed}{mark}"


def run(data: Path, quick: bool, names: Sequence[str] = ()) -> None:
    peers: dict[str, Peer] = {}
    for family in ("descriptions", "kernel_methods", "learners"):
        peers |= import_module(f"benchmarks.peers.{family}").PEERS
    drawn, disagreeing = cases(data, quick), []
    grids: dict[str, list[Race]] = {name: [] for name in names or METHODS}
    fits: dict[str, list[Race]] = {name: [] for name in grids}

    def rows(
        race: Callable[[Method, Peer, Case], Race], results: dict[str, list[Race]]
    ) -> Iterator[Sequence[object]]:
        for name in results:
            method, peer = METHODS[name], peers[name]
            _warm_up(method, peer, drawn[0])
            for case in (case.narrowed(peer.most_columns) for case in drawn):
                result = race(method, peer, case)
                results[name].append(result)
                if not result.agreement >= peer.agreement:
                    disagreeing.append(f"{name} on {case.name}")
                times = result.ours, f"{result.mark}{result.theirs:.3g}"
                yield (
                    name,
                    case.name,
                    result.models,
                    *times,
                    result.speed,
                    f"{result.agreement:.4f}",
                )

    def summary(name: str) -> Sequence[str]:
        grid_target, fit_target = (0, 0) if name in WITHOUT_TARGET else _targets(METHODS[name])
        speeds = _range(grids[name], grid_target), _range(fits[name], fit_target)
        targets = "none" if name in WITHOUT_TARGET else f"{grid_target}×, {fit_target}×"
        return f"`{name}`", peers[name].name, *speeds, targets

    header = "method", "input", "models", "ours, s", "peer, s", "speed", "rank correlation"
    print(f"### Default grid, {FOLDS} folds, {cores()} cores\n")
    print_table(header, rows(race_grids, grids))
    print(f"### One fit, then scoring {SCORED_ROWS:,} rows\n")
    print_table(header, rows(race_fits, fits))
    print("### Speed against the peer, lowest and highest over the inputs\n")
    print_table(("method", "peer", "default grid", "fit and score", "targets"), map(summary, grids))
    print("† Below the target. ~ Scaled up from part of the peer's job. > A lower bound.\n")
    print(f"Agreement below the peer's bar: {'; '.join(dict.fromkeys(disagreeing)) or 'none'}.\n")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with bananas.csv.gz and landsat.csv.gz")
    parser.add_argument("--quick", action="store_true", help="leave out the large input")
    parser.add_argument("--methods", type=lambda text: text.split(","), default=())
    arguments = parser.parse_args()
    run(arguments.data, arguments.quick, arguments.methods)

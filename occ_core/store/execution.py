"""Running queued searches: plan each, keep each task as it ends, and store the result."""

import logging
import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

from occ_core.errors import OccError
from occ_core.searching.plan import Plan, extension_plan, make_plan
from occ_core.searching.run import assemble, run_plan
from occ_core.searching.settings import Settings
from occ_core.searching.tasks import TaskResult
from occ_core.store.folder import Folder
from occ_core.store.jobs import JobQueue
from occ_core.store.memory import memory_limit, threads_within
from occ_core.store.records import Search

_log = logging.getLogger(__name__)

REPORT_SECONDS = 0.25


def work_off(queue: JobQueue, scheduler: str | None = None) -> None:
    """Run searches until none is waiting."""
    # On a full disk nothing can be recorded; the status works out for itself what happened.
    with suppress(OccError):
        while True:
            with queue.next_search() as search:
                if search is None:
                    return
                _execute(queue, search, scheduler)


def _execute(queue: JobQueue, search: Search, scheduler: str | None) -> None:
    folder = Folder(queue.home / "analyses" / search.analysis)
    try:
        plan = _plan(folder, search)
        keys = [task.key for task in plan.tasks]
        done = folder.finished_tasks(keys)
        _run(plan, done, scheduler, queue, folder, search)
        complete = len(done) == len(keys)
        models = _keep_result(plan, done, complete, folder, search)
        queue.end(search, "done" if complete else "cancelled", models)
        if complete:
            folder.drop_tasks(keys)
    except OccError as error:
        queue.end(search, "failed", error=str(error))
    except MemoryError:
        queue.end(search, "failed", error="The search ran out of memory. Try fewer models.")
    except Exception:
        if folder.path.exists():  # otherwise the analysis was deleted under the search
            _log.exception("A search failed.")
        queue.end(search, "failed", error="The search failed. The server's log has the details.")
    finally:
        folder.forget()


def sweep(home: Path) -> None:
    """Remove what killed processes left half written. Anything recent may still be in use."""
    for path in [*home.glob("scratch/*"), *home.glob("analyses/**/.*.partial")]:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > 3600:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _plan(folder: Folder, search: Search) -> Plan:
    if "base" in search.request:
        base = folder.result(search.request["base"]).record
        return extension_plan(base, search.request["grid"])
    return make_plan(folder.dataset(), Settings.from_state(search.request["settings"]))


def _run(
    plan: Plan,
    done: dict[str, TaskResult],
    scheduler: str | None,
    queue: JobQueue,
    folder: Folder,
    search: Search,
) -> None:
    """Fill `done` until the plan is complete or the search is cancelled."""
    total = sum(task.seconds for task in plan.tasks)
    left = at_start = sum(task.seconds for task in plan.tasks if task.key not in done)
    if not left:
        return
    n_jobs = threads_within(plan, memory_limit())
    started = reported = time.monotonic()
    planned = plan.seconds(n_jobs) * left / total
    queue.report(search, 1 - left / total, planned)
    with closing(run_plan(plan, n_jobs, scheduler, done)) as outcomes:
        for task, outcome in outcomes:
            folder.write_task(task.key, outcome)
            done[task.key] = outcome
            left -= task.seconds
            if not queue.is_wanted(search):
                return
            if (now := time.monotonic()) - reported > REPORT_SECONDS:
                # Trust passes from the plan's estimate to the pace so far as the work goes on.
                share_left = left / at_start
                seconds_left = share_left * (share_left * planned + now - started)
                queue.report(search, 1 - left / total, seconds_left)
                reported = now


def _keep_result(
    plan: Plan, done: dict[str, TaskResult], complete: bool, folder: Folder, search: Search
) -> int:
    """Store what can be assembled, and return the number of its models."""
    try:
        record = assemble(plan, done)
    except OccError:
        if complete:
            raise
        return 0  # cancelled before any model had all its folds
    folder.write_result(search.number, record)
    return len(record.matrix.specs)

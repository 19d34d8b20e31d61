"""Fitting a search into the memory that the machine, or its container, has."""

from pathlib import Path

import psutil

from occ_core.errors import OccError
from occ_core.numerics.threads import cores
from occ_core.searching.plan import Plan

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# The rest is for the dashboard and the system.
_SHARE_FOR_SEARCHES = 0.7


def memory_limit() -> int:
    """The bytes that a search may use."""
    total = psutil.virtual_memory().total
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdecimal():
        total = min(total, int(limit))
    return int(total * _SHARE_FOR_SEARCHES)


def threads_within(plan: Plan, limit: int) -> int:
    """All the cores, or fewer where each thread's working memory would add up to too much."""
    # The scores are held as tasks' results, as one matrix, and as that matrix with its ensembles.
    needed = 3 * 8 * len(plan.specs) * len(plan.data.labels)
    if needed > limit:
        raise OccError(
            f"This search needs over {needed / 1e9:.1f} GB of memory, and this machine can spare "
            f"{limit / 1e9:.1f} GB. Try fewer models."
        )
    return max(1, min(cores(), cores() * (limit - needed) // max(plan.memory - needed, 1)))

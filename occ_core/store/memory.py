"""Fitting a search into the memory that the machine, its container or its cluster job has."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import psutil

from occ_core.errors import OccError
from occ_core.numerics.threads import cores
from occ_core.searching.plan import Plan

# The rest is for the dashboard and the system.
_SHARE_FOR_SEARCHES = 0.7


def memory_limit() -> int:
    """The bytes that a search may use."""
    limits = [psutil.virtual_memory().total, *cgroup_limits(Path("/")), *slurm_limits(os.environ)]
    return int(min(limits) * _SHARE_FOR_SEARCHES)


def cgroup_limits(root: Path) -> Iterator[int]:
    """The limits on this process's control group and the groups above it, in Linux's v1 and v2."""
    for line in _text_of(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            mount, name = "sys/fs/cgroup", "memory.max"
        elif "memory" in controllers.split(","):
            mount, name = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
        else:
            continue
        # A container may see its own group as the topmost, whatever the path says.
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if (limit := _text_of(root / mount / folder / name).strip()).isdecimal():
                yield int(limit)


def slurm_limits(environment: Mapping[str, str]) -> list[int]:
    """What a Slurm job asked for, which some clusters enforce without a control group."""

    def number(name: str) -> int:
        text = environment.get(name, "")
        return int(text) if text.isdecimal() else 0

    per_cpu = number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE")
    # Both are in MiB, and 0 means all that the node has.
    return [size * 2**20 for size in (number("SLURM_MEM_PER_NODE"), per_cpu) if size]


def _text_of(path: Path) -> str:
    """Empty where the system has no such file, or does not show it to us."""
    try:
        return path.read_text()
    except OSError:
        return ""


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

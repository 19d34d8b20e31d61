import pytest

from occ_core.store.memory import cgroup_limits, memory_limit, slurm_limits

V1 = "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n1:name=systemd:/other\n"
V1_UNLIMITED = 9223372036854771712


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/\n", {"memory.max": 4000}),
        (
            "0::/slurm/job/step\n",
            {"slurm/job/step/memory.max": "max", "slurm/job/memory.max": 4000},
        ),
        (V1, {"memory/memory.limit_in_bytes": 4000}),
        (
            V1,
            {
                "memory/memory.limit_in_bytes": V1_UNLIMITED,
                "memory/slurm/job_7/memory.limit_in_bytes": 4000,
                "memory/other/memory.limit_in_bytes": 10,
            },
        ),
    ],
    ids=["container, v2", "job, v2", "container, v1", "job, v1"],
)
def test_the_tightest_control_group_counts(tmp_path, groups, files):
    contents = {f"sys/fs/cgroup/{name}": f"{limit}\n" for name, limit in files.items()}
    for name, text in (contents | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert min(cgroup_limits(tmp_path)) == 4000


def test_a_system_without_control_groups_has_no_such_limit(tmp_path):
    assert list(cgroup_limits(tmp_path)) == []


def test_a_slurm_job_keeps_to_what_it_asked_for(monkeypatch):
    assert slurm_limits({"SLURM_MEM_PER_CPU": "512", "SLURM_CPUS_ON_NODE": "4"}) == [2**31]
    assert slurm_limits({"SLURM_MEM_PER_NODE": "0", "SLURM_CPUS_ON_NODE": "4"}) == []
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "100")
    assert 50e6 < memory_limit() < 100 * 2**20

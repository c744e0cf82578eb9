from types import SimpleNamespace

import psutil
import pytest

from gonnect.system import hardware

MEMORY = psutil.virtual_memory().total


@pytest.mark.parametrize(
    ("memberships", "files", "expected"),
    [
        pytest.param(
            "0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (64, MEMORY), id="free"
        ),
        pytest.param(
            "0::/slurm/job_7/step_0",
            {
                "slurm/cpu.max": "800000 100000",
                "slurm/job_7/cpu.max": "250000 100000",
                "slurm/job_7/memory.max": "5000",
                "slurm/job_7/step_0/cpu.max": "max 100000",
                "slurm/job_7/step_0/memory.max": "max",
                "slurm/job_8/memory.max": "10",
            },
            (3, 5000),
            id="a limit on a parent",
        ),
        pytest.param(
            "4:memory:/jobs/a\n3:cpuset:/b\n2:cpu,cpuacct:/jobs/c\n0::/",
            {
                "memory/jobs/a/memory.limit_in_bytes": "7000",
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
                "cpu/jobs/c/cpu.cfs_quota_us": "200000",
                "cpu/jobs/c/cpu.cfs_period_us": "100000",
            },
            (2, 7000),
            id="version 1",
        ),
        pytest.param(
            "0::/docker/unseen",
            {"cpu.max": "50000 100000", "memory.high": "9000"},
            (1, 9000),
            id="a container's root",
        ),
    ],
)
def test_the_tightest_limit_over_our_cgroups_holds(
    tmp_path, monkeypatch, memberships, files, expected
):
    for name, text in (files | {"own": memberships}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(hardware, "_CGROUPS", tmp_path)
    monkeypatch.setattr(hardware, "_MEMBERSHIPS", tmp_path / "own")
    monkeypatch.setattr(psutil, "Process", lambda: SimpleNamespace(cpu_affinity=lambda: range(64)))
    assert (hardware.usable_cores(), hardware.usable_memory()) == expected

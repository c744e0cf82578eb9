"""What this process may use of the machine."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores left to us by CPU affinity and by a container's quota."""
    affinity = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none.
    cores = len(affinity()) if affinity else os.cpu_count() or 1
    match _cgroup("cpu.max") or _cgroup("cpu/cpu.cfs_quota_us") + _cgroup("cpu/cpu.cfs_period_us"):
        case [quota, period] if quota.isdigit():
            return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def usable_memory() -> int:
    """Bytes of memory in the machine, or in the container if that is less."""
    limits = _cgroup("memory.max") + _cgroup("memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().total, *(int(x) for x in limits if x.isdigit())])


@cache
def cpu_features() -> frozenset[str]:
    """Instruction sets by their LLVM names, such as `avx512vnni`."""
    from llvmlite import binding  # type: ignore[import-untyped]

    with suppress(RuntimeError):
        return frozenset(name for name, has in binding.get_host_cpu_features().items() if has)
    return frozenset()


def _cgroup(name: str) -> list[str]:
    with suppress(OSError):
        return (_CGROUP / name).read_text().split()
    return []

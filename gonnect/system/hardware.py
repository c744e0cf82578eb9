"""What this process may use of the machine."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_CGROUPS, _MEMBERSHIPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def usable_cores() -> int:
    """The cores left to us by CPU affinity, and by the quota of a container or a job."""
    affinity = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none.
    cores = len(affinity()) if affinity else os.cpu_count() or 1
    for group in _cgroups("cpu"):
        match _words(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period] if quota.isdigit():
                cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def usable_memory() -> int:
    """Bytes of memory in the machine, or in the container or the job if that is less."""
    names = "memory.max", "memory.high", "memory.limit_in_bytes"
    limits = (word for group in _cgroups("memory") for word in _words(group, *names))
    return min([psutil.virtual_memory().total, *(int(x) for x in limits if x.isdigit())])


@cache
def cpu_features() -> frozenset[str]:
    """Instruction sets by their LLVM names, such as `avx512vnni`."""
    from llvmlite import binding

    with suppress(RuntimeError):
        return frozenset(name for name, has in binding.get_host_cpu_features().items() if has)
    return frozenset()


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of our cgroups, of both versions, and of all above them: each may set a limit.

    Some need not exist, since a container may see its own group as the root.
    """
    yield from (_CGROUPS, _CGROUPS / controller)
    with suppress(OSError):
        for line in _MEMBERSHIPS.read_text(errors="replace").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                root, own = _CGROUPS / controller if controllers else _CGROUPS, Path(path[1:])
                yield from (root / group for group in (own, *own.parents))


def _words(group: Path, *names: str) -> list[str]:
    """Of those of a cgroup's files that it has."""
    words = []
    for name in names:
        with suppress(OSError):
            words += (group / name).read_text().split()
    return words

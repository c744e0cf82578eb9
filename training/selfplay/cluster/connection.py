"""Joining a Ray cluster, or starting one on this machine."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ray
from ray._private import node, ray_constants

from gonnect.errors import BadInput
from gonnect.system.patching import environment, patched

_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def connected(address: str | None, cpus: int) -> Iterator[None]:
    """A caller's own connection is used as it is."""
    if ray.is_initialized():
        yield
        return
    if address is None:
        with private_ray():
            ray.init("local", num_cpus=cpus, include_dashboard=False, **_QUIET)
    else:
        _join(address)
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray that is started inside listens on loopback, and asks nothing of the outside.

    Even with the dashboard and the usage statistics off, a head starts a server that asks cloud
    providers' metadata addresses where it is running. No option stops that.
    """
    if not (
        hasattr(node.Node, "start_api_server") and hasattr(ray_constants, "ENABLE_RAY_CLUSTER")
    ):
        raise BadInput(f"Ray {ray.__version__} cannot be kept private; install an earlier release")
    with (
        patched(node.Node, "start_api_server", lambda *_, **__: None),
        patched(ray_constants, "ENABLE_RAY_CLUSTER", False),
        environment(**{ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        environment(RAY_worker_niceness="0"),  # Or any other load starves the actors.
    ):
        yield


def _join(address: str) -> None:
    host, _, port = address.rpartition(":")
    try:
        if address != "auto":  # Ray itself would keep trying for minutes.
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, **_QUIET)
    except (OSError, ValueError, OverflowError) as error:
        raise BadInput(
            f"cannot join Ray at cluster.address={address}, which takes HOST:PORT or auto: {error}"
        ) from None

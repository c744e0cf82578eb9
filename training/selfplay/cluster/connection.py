"""Joining a Ray cluster, or starting one on this machine."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import ray
from ray._common.network_utils import build_address
from ray._private import node, ray_constants, services
from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
from ray.exceptions import AuthenticationError

from gonnect.errors import BadInput
from gonnect.system.patching import environment, patched

from . import PORT

_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def connected(address: str | None, cpus: int, gpus: int | None = None) -> Iterator[None]:
    """A caller's own connection is used as it is. By default Ray counts the GPUs itself."""
    if ray.is_initialized():
        yield
        return
    if address is None:
        with private_ray():
            ray.init("local", num_cpus=cpus, num_gpus=gpus, include_dashboard=False, **_QUIET)
    else:
        _join(address)
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray that is started inside asks nothing of the outside, and by default is on loopback.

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
        environment(TPU_VISIBLE_CHIPS=""),  # It would ask a metadata address about them.
    ):
        yield


@contextmanager
def reaching(head: str) -> Iterator[tuple[str, str]]:
    """Around joining a head. Gives this machine's address as the head sees it, and the head's."""
    try:
        named = urlsplit(f"//{head.strip()}")
        if not named.hostname or named.path:
            raise ValueError("an address is HOST or HOST:PORT")
        # Ray itself would keep trying for minutes, both where nothing listens and where
        # another program does.
        with socket.create_connection((named.hostname, named.port or PORT), timeout=10) as trial:
            own, (host, port, *_) = trial.getsockname()[0], trial.getpeername()
        with private_ray(), patched(ray_constants, "NUM_REDIS_GET_RETRIES", 1):
            ensure_token_if_auth_enabled(create_token_if_missing=False)
            yield own, build_address(host, port)
    except AuthenticationError:
        raise BadInput(
            f"the cluster at {head} wants its token; copy the head's to {token_place()} here"
        ) from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).split()).partition(" Last connection error")[0]  # A traceback.
        raise BadInput(f"cannot join a cluster at {head}: {cause}") from None


def token_place() -> str:
    """Where Ray looks for the token, in its own order."""
    if os.environ.get("RAY_AUTH_TOKEN"):
        return "$RAY_AUTH_TOKEN"
    return os.environ.get("RAY_AUTH_TOKEN_PATH") or "~/.ray/auth_token"


def _join(head: str) -> None:
    if head == "auto":
        try:
            head = services.get_ray_address_from_environment(head, None)
        except ConnectionError:
            raise BadInput("cluster.address=auto, but this machine is in no cluster") from None
    with reaching(head) as (_, address):
        if not services.find_node_ids():  # Ray would wait a minute for one.
            raise BadInput(f"this machine must first run `gonnect cluster join {head}`")
        ray.init(address, **_QUIET)

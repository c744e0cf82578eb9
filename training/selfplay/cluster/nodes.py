"""This machine's node of a Ray cluster, which outlives the command that starts it."""

import json
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from platformdirs import user_state_path
from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
from ray._private.node import Node
from ray._private.parameter import RayParams

from gonnect.errors import BadInput, Failure
from gonnect.files import write_atomically

from .connection import private_ray, reaching

_GRACE_SECONDS = 10


def start_head(host: str | None, port: int, cpus: int) -> str:
    """Returns its address. The token is made if there is none."""
    _check_vacant()
    host = host or _only_address()
    try:  # Ray itself would keep trying, or take another head for its own.
        with socket.create_server((host, port)) as trial:
            own = trial.getsockname()[0]
    except (OSError, TypeError) as error:
        raise BadInput(f"cannot listen at {host}:{port}: {error}") from None
    if own == "0.0.0.0":
        raise BadInput(f"--host takes the address at which others reach this machine, not {host}")
    with private_ray():
        ensure_token_if_auth_enabled(create_token_if_missing=True)
        try:
            _start(own, cpus, gcs_server_port=port)
        except RuntimeError as error:
            raise Failure(f"Ray did not start: {' '.join(str(error).split())}") from None
    return f"{own}:{port}"


def join(head: str, cpus: int) -> None:
    _check_vacant()
    with reaching(head) as (own, address):
        _start(own, cpus, gcs_address=address)


def running() -> list[psutil.Process]:
    """What `start_head` or `join` began. A process's number may have passed to another since."""
    found = []
    with suppress(FileNotFoundError, json.JSONDecodeError):
        for number, command in json.loads(_record().read_bytes()):
            with suppress(psutil.Error):
                if (process := psutil.Process(number)).cmdline() == command:
                    found.append(process)
    return found


def stop() -> bool:
    """Returns whether there was a node."""
    processes = running()
    for process in reversed(processes):  # The node signs off before its head goes.
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            process.terminate()
            psutil.wait_procs([process], _GRACE_SECONDS)
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
    _record().unlink(missing_ok=True)
    return bool(processes)


def _start(own: str, cpus: int, **settings: Any) -> None:
    """A start that fails, or is interrupted, leaves nothing behind."""
    settings |= {"node_ip_address": own, "num_cpus": cpus}
    parameters = RayParams(no_monitor=True, include_log_monitor=False, **settings)
    me = psutil.Process()
    others = me.children()
    _record().parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            is_head = "gcs_address" not in settings
            Node(parameters, head=is_head, shutdown_at_exit=False, spawn_reaper=False)
        finally:
            begun = [(child.pid, child.cmdline()) for child in me.children() if child not in others]
            write_atomically(_record(), json.dumps(begun).encode())
    except BaseException:
        stop()
        raise


def _check_vacant() -> None:
    if running():
        raise BadInput("this machine is in a cluster already; `gonnect cluster stop` takes it out")


def _record() -> Path:
    """Machines may share a home folder."""
    return user_state_path("gonnect") / "nodes" / f"{socket.gethostname()}.json"


def _only_address() -> str:
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in working and address.family == socket.AF_INET
        if not address.address.startswith("127.")
    ]
    if len(found) != 1:
        choices = ", ".join(found) or "it has none but 127.0.0.1"
        raise BadInput(
            f"name this machine's address on the cluster's network with --host: {choices}"
        )
    return found[0]

"""Start a Ray cluster for `gonnect train cluster=ray`, add this machine to one, or take it out."""

import time
from argparse import ArgumentParser, Namespace

from gonnect.cli.options import whole_number
from gonnect.errors import Failure
from gonnect.system.hardware import usable_cores
from gonnect.training.selfplay.cluster import PORT


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    start = actions.add_parser("start", help="make this machine the head of a new cluster")
    start.add_argument("--host", help="its address or name, if it is on several networks")
    start.add_argument("--port", type=whole_number(1, 65535), default=PORT, help=f"default: {PORT}")
    join = actions.add_parser("join", help="add this machine to a cluster")
    join.add_argument("head", metavar="HEAD", help="the head's HOST or HOST:PORT")
    join.add_argument("--wait", action="store_true", help="stay, and leave the cluster if stopped")
    for action in start, join:
        action.add_argument("--cpus", type=whole_number(1, 4096), help="cores to use; default: all")
    actions.add_parser("stop", help="end what start or join began on this machine")


def run(arguments: Namespace) -> None:
    from gonnect.training.selfplay.cluster import nodes
    from gonnect.training.selfplay.cluster.connection import token_place

    if arguments.action == "stop":
        print("Stopped." if nodes.stop() else "This machine is in no cluster.")
        return
    cpus = arguments.cpus or usable_cores()
    if arguments.action == "start":
        head = nodes.start_head(arguments.host, arguments.port, cpus)
        print(f"The head is at {head}. Give each other machine its token, {token_place()}, and run")
        print(f"  gonnect cluster join {head}\nTo train:")
        print(f"  gonnect train cluster=ray cluster.address={head}")
        return
    nodes.join(arguments.head, cpus)
    print(f"Joined {arguments.head}.", flush=True)
    if arguments.wait:
        try:
            while nodes.running():
                time.sleep(1)
        finally:
            nodes.stop()
        raise Failure("this machine's node has ended: it was stopped, or has lost its head")

"""Speak the Go Text Protocol on stdin and stdout, for programs such as Sabaki, Lizzie and GoGui."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from gonnect.cli import options
from gonnect.cli.display import announce_compiling


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("player", nargs="?", help=f"{options.PLAYER_HELP} ({options.DEFAULT_HELP})")
    options.add_board(parser, swap=False)
    options.add_running(parser)


def run(arguments: Namespace) -> None:
    from gonnect.play.gtp.engine import NO_LIMIT, Engine
    from gonnect.play.gtp.protocol import converse
    from gonnect.players.specs import written_budget

    if sys.stderr.isatty():  # Then a person reads it, not a client.
        announce_compiling()
    with closing(options.player(arguments.player, arguments)) as player:
        limit = written_budget(arguments.player) if arguments.player else NO_LIMIT
        engine = Engine(
            player, options.game(arguments, [player]), swap=arguments.swap, own_limit=limit
        )
        converse(engine, sys.stdin.buffer, sys.stdout.buffer)

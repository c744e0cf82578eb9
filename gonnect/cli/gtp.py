"""Speak the Go Text Protocol on stdin and stdout, for programs such as Sabaki, Lizzie and GoGui."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from gonnect.cli import options
from gonnect.cli.display import announce_compiling


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("player", nargs="?", default="builtin", help=options.PLAYER_HELP)
    options.add_board(parser, swap=False)
    options.add_running(parser)


def run(arguments: Namespace) -> None:
    from gonnect.play.gtp import converse
    from gonnect.play.gtp_engine import Engine
    from gonnect.players.specs import written_budget

    if sys.stderr.isatty():  # Then a person reads it, not a client.
        announce_compiling()
    with closing(options.player(arguments.player, arguments)) as player:
        game, limit = options.game(arguments, [player]), written_budget(arguments.player)
        engine = Engine(player, game, swap=arguments.swap, own_limit=limit)
        converse(engine, sys.stdin.buffer, sys.stdout.buffer)

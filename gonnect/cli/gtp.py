"""Speak the Go Text Protocol on stdin and stdout, for programs such as Sabaki, Lizzie and GoGui."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from gonnect.cli import options
from gonnect.cli.display import announce_compiling


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("player", nargs="?", help=f"{options.PLAYER_HELP} ({options.DEFAULT_HELP})")
    options.add_board(parser, swap=False)
    parser.add_argument(
        "--first",
        type=str.lower,
        choices=("black", "white"),
        default="black",
        help="the client's name for the opener: white, as to Castro and Morat (default: black)",
    )
    parser.add_argument(
        "--swap-word",
        choices=("swap", "swap-pieces", "swap-sides"),
        help="how to say swap, which turns --swap on; MoHex's tools want swap-pieces",
    )
    parser.add_argument(
        "--ponder", action="store_true", help="think in the opponent's time, for timed games"
    )
    options.add_running(parser)


def run(arguments: Namespace) -> None:
    from gonnect.play.gtp.engine import NO_LIMIT, Engine
    from gonnect.play.gtp.protocol import converse
    from gonnect.players.specs import written_budget

    if sys.stderr.isatty():  # Then a person reads it, not a client.
        announce_compiling()
    if arguments.swap_word:
        arguments.swap = arguments.asks_for_swap = True
    with closing(options.player(arguments.player, arguments)) as player:
        limit = written_budget(arguments.player) if arguments.player else NO_LIMIT
        engine = Engine(
            player,
            options.game(arguments, [player]),
            swap=arguments.swap,
            own_limit=limit,
            first=arguments.first,
            swap_word=arguments.swap_word or "swap",
            ponders=arguments.ponder,
            player_of=None if arguments.player else options.defaults(arguments),
        )
        converse(engine, sys.stdin.buffer, sys.stdout.buffer)

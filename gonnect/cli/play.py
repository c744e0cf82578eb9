"""Play a bot in the terminal. Type a point such as G7, or help for the other commands."""

import io
import random
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from gonnect.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("player", nargs="?", default="builtin", help=options.PLAYER_HELP)
    parser.add_argument(
        "--colour",
        "--color",
        type=str.lower,
        choices=("black", "white", "random"),
        help="your colour; Black moves first (default: the colour to move)",
    )
    parser.add_argument("--load", type=Path, metavar="FILE", help="go on with a saved game")
    options.add_board(parser, swap=True)
    options.add_running(parser)


def run(arguments: Namespace) -> None:
    from gonnect.games import Board
    from gonnect.play.terminal import TerminalGame
    from gonnect.records import read_record

    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console's code page lacks most characters.
    with closing(options.player(arguments.player, arguments)) as opponent:
        game = options.game(arguments, [opponent])
        board = Board(game.size, game.name, arguments.swap)
        if arguments.load:
            record = read_record(arguments.load, size=arguments.size, game=game.name)
            board = record.board
            for notice in record.notices:
                print(notice, file=sys.stderr)
        opponent.check(board.game)
        colour = arguments.colour or board.turn
        if colour == "random":
            colour = random.Random(arguments.seed).choice(["black", "white"])
        TerminalGame(board, opponent, colour).run()

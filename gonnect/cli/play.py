"""Play a bot in the terminal. Type a point such as G7, or help for the other commands."""

import io
import random
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from gonnect.cli import options
from gonnect.cli.board_tables import checked


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("player", nargs="?", help=f"{options.PLAYER_HELP} ({options.DEFAULT_HELP})")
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
    given = None if arguments.player is None else options.player(arguments.player, arguments)
    board, name = None, options.game_name(arguments, [given])
    if arguments.load:
        board = checked(read_record(arguments.load, size=arguments.size, game=name), None).board
        name = board.game.name
    with closing(given or options.player(None, arguments, name)) as opponent:
        if board is None:
            game = options.game(arguments, [opponent])
            board = Board(game.size, game.name, arguments.swap)
        opponent.check(board.game)
        colour = arguments.colour or board.turn
        if colour == "random":
            colour = random.Random(arguments.seed).choice(["black", "white"])
        TerminalGame(board, opponent, colour).run()

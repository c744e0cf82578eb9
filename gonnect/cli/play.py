"""Play a bot in the terminal. Type a point such as G7, or help for the other commands."""

from __future__ import annotations

import io
import random
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from gonnect.cli import options
from gonnect.cli.board_tables import checked

if TYPE_CHECKING:
    from gonnect.records import Record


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

    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console's code page lacks most characters.
    is_late = arguments.load and options.follows_game(arguments.player)
    given = (
        None if arguments.player is None or is_late else options.player(arguments.player, arguments)
    )
    record, name, size = None, options.game_name(arguments, [given]), None
    if arguments.load:
        record = _loaded(arguments, name)
        name, size = record.board.game.name, record.board.size
    with closing(given or options.player(arguments.player, arguments, name, size)) as opponent:
        if record:
            board = record.board.copy()
        else:
            game = options.game(arguments, [opponent])
            board = Board(game.size, game.name, arguments.swap)
        opponent.check(board.game)
        colour = arguments.colour or board.turn
        if colour == "random":
            colour = random.Random(arguments.seed).choice(["black", "white"])
        TerminalGame(board, opponent, colour, loaded=record).run()


def _loaded(arguments: Namespace, game: str | None) -> Record:
    from gonnect.records import read_record

    record = read_record(arguments.load, size=arguments.size, game=game)
    board = record.board
    options.check_swap(arguments, board.game)
    if arguments.size not in (None, board.size):
        record.notices.append(f"--size has no effect: the record is of size {board.size}.")
    if board.took_swap and not arguments.swap:
        record.notices.append("--no-swap has no effect: the record has a swap.")
    board.swap = board.took_swap or (board.swap and arguments.swap)
    return checked(record, None)

"""Map the winning chances of every first move, or of every reply to given moves."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.cli import options
from gonnect.cli.board_tables import board_after, print_map, print_table
from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.evaluation.analysis.openings import Opening, OpeningMap
    from gonnect.games import Board

_LINE_LENGTH = 6


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("player", nargs="?", help=f"a bot, rave@N or uct@N ({options.DEFAULT_HELP})")
    add("--moves", "--after", help='map the replies to these moves, such as C11 or "C11 F8"')
    add("--top", type=options.whole_number(1, 1000), default=5, help="rows a list (%(default)s)")
    add("--plot", type=Path, metavar="FILE", help="write the heat map as .png, .svg or .pdf")
    options.add_board(parser)
    options.add_running(parser, json=True)


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.analysis.openings import map_openings

    options.check_plot(arguments.plot)
    analyst = options.analyst(arguments.player, arguments)
    board = board_after(arguments.moves, options.game(arguments, [analyst]))
    analyst.check(board.game)
    caveat = analyst.caveat(board.game)
    with progress("Moves searched", len(board.distinct_steps())) as advance:
        found = map_openings(analyst, board, advance)
    if arguments.plot:
        from gonnect.evaluation.pictures.boards import board_figure
        from gonnect.evaluation.pictures.saving import save_figure

        title = f"{_title(found)}\n{analyst.name}" + (f": {caveat}" if caveat else "")
        save_figure(board_figure(board, found.chances, title=title, chances=True), arguments.plot)
        note(f"Wrote {arguments.plot}.")
    if arguments.json:
        print(json.dumps(_as_json(found, analyst.name, arguments.top, caveat)))
    else:
        _print(found, analyst.name, arguments.top, caveat)


def _title(found: OpeningMap) -> str:
    moves = found.board.moves
    shown = " ".join(moves if len(moves) <= _LINE_LENGTH else ["...", *moves[-3:]])
    each = f"reply to {shown}" if moves else "first move"
    if found.board.game.longest_turn > 1:
        each = f"way to begin a {each}"
    return f"{found.board.turn.title()}'s winning chances (%) after each {each}"


def _as_json(found: OpeningMap, player: str, top: int, caveat: str | None) -> dict[str, Any]:
    board = found.board
    fairest = [] if board.moves or caveat else found.fairest[:top]
    return {
        **{"game": board.game.name, "size": board.size, "player": player},
        **{"after": board.moves, "turn": board.turn, "chances": found.chances},
        "best": [asdict(opening) for opening in found.openings[:top]],
        "fairest": [asdict(opening) for opening in fairest],
        "caveat": caveat,
    }


def _print(found: OpeningMap, player: str, top: int, caveat: str | None) -> None:
    board, chances = found.board, found.chances
    print(f"{_title(found)}, by {player}:\n")
    print_map(board, {move: f"{100 * share:.0f}" for move, share in chances.items()}, chances)
    best = "Best replies" if board.moves else "Strongest openings"
    _print_list(best, board, found.openings[:top])
    if caveat:  # Its values are then nearly flat, so any move would look fair.
        print(f"\n{caveat} So it cannot tell which openings are fair, or when to swap.")
    elif not board.moves:
        is_for_swap = board.swap and board.game.longest_turn == 1
        fairest = "Fairest openings under swap" if is_for_swap else "Most even openings"
        _print_list(fairest, board, found.fairest[:top])
    elif board.can_swap:
        stays = found.openings[0].chances
        advice = "swap" if stays < 0.5 else "not swap"
        print(f"\nUnder swap the second player should {advice}: Black's seat has {1 - stays:.0%}.")


def _print_list(title: str, board: Board, openings: list[Opening]) -> None:
    print(f"\n{title}:")
    print_table(
        ("move", "chances", "best play after it", "mirror images"),
        (
            (o.moves[0], f"{o.chances:.0%}", _play_after(board, o), " ".join(o.moves[1:]))
            for o in openings
        ),
    )


def _play_after(board: Board, opening: Opening) -> str:
    """What finishes the move's own turn stands after a comma."""
    from gonnect.evaluation.analysis.lines import whole_turns

    turns = whole_turns(board, (opening.moves[0], *opening.line))
    return " ".join(turns[: 1 + _LINE_LENGTH]).removeprefix(opening.moves[0]).strip()

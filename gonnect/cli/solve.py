"""Find the exact value of a position on a small board, or score a player against perfect play."""

from __future__ import annotations

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.cli import options
from gonnect.cli.board_tables import board_after, checked, print_map
from gonnect.cli.display import progress
from gonnect.errors import BadInput

if TYPE_CHECKING:
    from gonnect.evaluation.solver.exact import Solution, Solver
    from gonnect.evaluation.solver.score import Score
    from gonnect.games import Board
    from gonnect.players import Player

USUAL_POINTS = 16
_SHOWN_SLIPS = 5
_LETTERS = {1: "W", 0: "D", -1: "L", None: "?"}
_VERBS = {1: "wins", 0: "draws", -1: "loses", None: "is unknown"}
_REMEDIES = {"time": "; raise --seconds", "memory": "; raise --memory"}


def add_arguments(parser: ArgumentParser) -> None:
    add, whole = parser.add_argument, options.whole_number
    position = parser.add_mutually_exclusive_group()
    position.add_argument("--moves", help='the moves so far, such as "B2 A1"')
    position.add_argument("--record", type=Path, metavar="FILE", help="solve a record's end")
    add("--size", type=int, help="board size (default: the record's, else 4x4 or the like)")
    add("--game", help=f"{options.GAMES_HELP} (default: the bot's or record's, else gonnect)")
    options.add_swap(parser, default=False, text="swap rule (default: off)")
    add("--score", metavar="PLAYER", help=f"a player to score: {options.PLAYER_HELP}")
    add("--positions", type=whole(1, 10**6), default=2000, help="to score on (%(default)s)")
    add("--seconds", type=_seconds, default=120, help="the solver's time (default: %(default)s)")
    add(
        "--memory",
        type=whole(1, 2**20),
        default=1024,
        metavar="MB",
        help="its table's limit (default: %(default)s)",
    )
    add("--guide", metavar="BOT", help="a bot whose network orders the moves, for larger boards")
    add("--proofs", type=Path, metavar="FILE", help="an .npz file to go on from, and to save to")
    options.add_running(parser, json=True)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text[:30]!r} is not a number of seconds above zero")


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.solver.exact import Solver
    from gonnect.evaluation.solver.guided import GuidedSolver
    from gonnect.evaluation.solver.proofs import kept_in
    from gonnect.system.hardware import usable_memory

    specs = [spec for spec in (arguments.score, arguments.guide) if spec is not None]
    early = {
        spec: options.player(spec, arguments) for spec in specs if not options.follows_game(spec)
    }
    board = _position(arguments, options.game_name(arguments, early.values()))
    player, guide = (
        None
        if spec is None
        else early.get(spec) or options.player(spec, arguments, board.game.name)
        for spec in (arguments.score, arguments.guide)
    )
    if player:
        player.check(board.game)
    limits = arguments.seconds, min(arguments.memory, usable_memory() >> 21)
    solver = GuidedSolver(board.game, guide, *limits) if guide else Solver(board.game, *limits)
    with kept_in(arguments.proofs, solver) if arguments.proofs else nullcontext():
        with progress("Positions searched", None) as advance:
            solution = solver.solve(board, advance)
        score = _score(player, solver, board, arguments) if player else None
    if arguments.json:
        scored = {"score": score and _score_json(player, score)} if player else {}
        print(json.dumps(_solution_json(board, solution, solver) | scored))
        return
    _print_solution(board, solution)
    if player:
        _print_score(player, score)
    if solver.limit:
        print(f"The solver reached its {solver.limit} limit{_REMEDIES.get(solver.limit, '')}.")


def _position(arguments: Namespace, game: str | None) -> Board:
    from gonnect.games.registry import DEFAULT_GAME, load_game, size_within
    from gonnect.records import read_record

    name = game or DEFAULT_GAME
    size = size_within(name, USUAL_POINTS) if arguments.size is None else arguments.size
    if arguments.record:
        record = read_record(arguments.record, size=size, game=game)
        board = checked(record, arguments.size).board
    else:
        board = board_after(arguments.moves, load_game(name, size))
    options.check_swap(arguments, board.game)
    if arguments.swap and not board.swap:
        raise BadInput("--swap does not apply: the record is of a game without the swap rule")
    board.swap = arguments.swap or board.took_swap
    return board


def _score(player: Player, solver: Solver, board: Board, arguments: Namespace) -> Score | None:
    from gonnect.evaluation.solver.score import score_player

    with closing(player), progress("Positions scored", arguments.positions) as advance:
        return score_player(player, solver, board, arguments.positions, arguments.seed, advance)


def _solution_json(board: Board, solution: Solution, solver: Solver) -> dict[str, Any]:
    return {
        **{"game": board.game.name, "size": board.size, "turn": board.turn, "swap": board.swap},
        **{"value": solution.value, "moves": solution.moves, "limit": solver.limit},
    }


def _score_json(player: Player, score: Score) -> dict[str, Any]:
    low, high = score.interval
    return {
        **{"player": player.name, "positions": score.positions, "kept": score.kept},
        **{"share": score.share, "share_low": low, "share_high": high},
        "wrong_swaps": score.wrong_swaps,
        "slips": [{"moves": moves, "played": played} for moves, played in score.slips],
    }


def _print_solution(board: Board, solution: Solution) -> None:
    moves, mover = solution.moves, board.turn.title()
    shades = {move: (1 + value) / 2 for move, value in moves.items() if value is not None}
    print_map(board, {move: _LETTERS[value] for move, value in moves.items()}, shades)
    if not moves:
        print(f"The game is over: {mover} {_VERBS[solution.value]}.")
    elif solution.value is None:
        print(f"{mover} is to move, and the value is unknown.")
    else:
        under_swap = board.can_swap or (board.swap and not board.moves)
        who = f"Under swap, the {'second' if board.moves else 'first'} player"
        print(f"{who if under_swap else mover} is to move, and {_VERBS[solution.value]}.")
    for value, kind in (1, "Winning"), (0, "Drawing"), (-1, "Losing"), (None, "Unknown"):
        if found := [move for move in moves if moves[move] == value]:
            print(f"{kind} ({_LETTERS[value]}): {' '.join(found)}")


def _print_score(player: Player, score: Score | None) -> None:
    if score is None:
        print(f"\nThe score of {player.name} is unknown.")
        return
    low, high = score.interval
    print(
        f"\n{player.name} keeps the win in {score.kept} of {score.positions} won positions: "
        f"{score.share:.1%} (95%: {low:.1%} to {high:.1%})."
    )
    slips = sorted({(len(moves), " ".join(moves), played) for moves, played in score.slips})
    for _, moves, played in slips[:_SHOWN_SLIPS]:
        print(f"  After {moves} it lets the win go with {played}.")
    if score.wrong_swaps:
        print(f"It decides swap wrongly after {' '.join(score.wrong_swaps)}.")
    elif score.wrong_swaps is not None:
        print("It decides swap rightly after every first move.")

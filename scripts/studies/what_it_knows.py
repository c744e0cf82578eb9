"""The figures and pictures of docs/what-the-bot-knows.md.

`solved` proves the small boards, `maps` searches the openings of 13x13, and `games` plays some of
them out and describes how those games go.
"""

import argparse
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from game_course import Course, course_of

from gonnect import Board, load_player
from gonnect.evaluation.analysis.openings import map_openings
from gonnect.evaluation.analysis.positions import chances_of
from gonnect.evaluation.matches.statistics import share_interval
from gonnect.evaluation.pictures.boards import board_figure
from gonnect.evaluation.pictures.saving import save_figure
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.guided import GuidedSolver
from gonnect.evaluation.solver.proofs import kept_in
from gonnect.players import Analyst, Player
from gonnect.system.hardware import usable_cores

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
MAPS = {"": ("openings", 5000), "C11": ("replies", 1500)}  # The picture, and the visits a move.
OPENINGS = "G7", "D10", "C11", "B12", "A13", "C11 F8", "C11 G7", "C11 E9"


def board_after(moves: str, size: int = 13) -> Board:
    board = Board(size, swap=False)
    for move in moves.split():
        board.play(move)
    return board


def draw_solved(name: str, board: Board, solver: Solver) -> None:
    values = solver.solve(board).moves
    chances = {move: chances_of(value) for move, value in values.items() if value is not None}
    figure = board_figure(board, chances, title=f"{board.turn.title()} to move", chances=True)
    save_figure(figure, IMAGES / f"solved-{name}.png")


def solved(bot: str, proofs: Path) -> None:
    for name, size, moves in ("3x3", 3, ""), ("4x4", 4, ""), ("4x4-corner", 4, "A1"):
        board = board_after(moves, size)
        draw_solved(name, board, Solver(board.game))
    board = board_after("", 5)
    solver = GuidedSolver(board.game, load_player(bot), seconds=7200, megabytes=2000)
    with kept_in(proofs, solver):
        draw_solved("5x5", board, solver)


def opening_map(bot: str, moves: str) -> str:
    (name, visits), board = MAPS[moves], board_after(moves)
    analyst = load_player(f"{bot}@{visits}", seed=1)
    assert isinstance(analyst, Analyst)
    found = map_openings(analyst, board)
    title = f"{board.turn.title()}'s winning chances (%) after each move, at {visits:,} visits"
    figure = board_figure(board, found.chances, title=title, chances=True)
    save_figure(figure, IMAGES / f"{name}.png")
    return f"{name}: " + ", ".join(f"{o.moves[0]} {o.chances:.1%}" for o in found.openings)


def play_out(player: Player, moves: str, games: int) -> list[Board]:
    boards = [board_after(moves) for _ in range(games)]
    while going := [board for board in boards if not board.is_over]:
        for board, move in zip(going, player.choose_many(going), strict=True):
            board.play(move)
    return boards


def share(count: int, total: int) -> str:
    low, high = share_interval(count, total)
    return f"{count} of {total}, {count / total:.1%} ({low:.1%} to {high:.1%})"


def describe(courses: list[Course]) -> None:
    for kind, count in Counter(course.kind for course in courses).most_common():
        length = statistics.median(course.length for course in courses if course.kind == kind)
        print(f"{kind}: {share(count, len(courses))}; a median of {length:.0f} moves")
    races = [course for course in courses if course.kind == "race"]
    for what, count in {
        "a capture": sum(course.captures > 0 for course in races),
        "a ko": sum(course.has_ko for course in races),
        "a ladder played out": sum(course.longest_ladder >= 3 for course in races),
        "a ladder of five steps or more": sum(course.longest_ladder >= 5 for course in races),
    }.items():
        print(f"Races with {what}: {share(count, len(races))}")


def draw_examples(boards: list[Board], courses: list[Course]) -> None:
    """A game of the median length, for each of the two common kinds."""
    for kind, title in ("race", "Won in the race"), ("eyes", "Won by filling eyes"):
        games = [board for board, c in zip(boards, courses, strict=True) if c.kind == kind]
        if games:
            board = sorted(games, key=lambda board: len(board.moves))[len(games) // 2]
            save_figure(board_figure(board, title=title), IMAGES / f"ending-{kind}.png")


def study_games(player: Player, openings: list[str], games: int, pool: ThreadPoolExecutor) -> None:
    players = [player.fork(seed) for seed in range(len(openings))]
    played = [*pool.map(play_out, players, openings, [games] * len(openings))]
    for moves, boards in zip(openings, played, strict=True):
        wins, distinct = sum(b.winner == "black" for b in boards), {str(b.moves) for b in boards}
        print(f"{moves}: Black wins {share(wins, games)}; {len(distinct)} distinct games")
    boards = [board for boards in played for board in boards]
    courses = [*map(course_of, boards)]
    describe(courses)
    draw_examples(boards, courses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["solved", "maps", "games"])
    parser.add_argument("--bot", default="builtin")
    parser.add_argument("--proofs", type=Path, default=Path("5x5.npz"), help="to resume from")
    parser.add_argument("--openings", nargs="+", default=OPENINGS, metavar="MOVES")
    parser.add_argument("--games", type=int, default=256, help="from each opening")
    parser.add_argument("--visits", type=int, default=16, help="a move, in those games")
    arguments = parser.parse_args()
    with ThreadPoolExecutor(usable_cores()) as pool:
        if arguments.part == "solved":
            solved(arguments.bot, arguments.proofs)
        elif arguments.part == "maps":
            print(*pool.map(opening_map, [arguments.bot] * len(MAPS), MAPS), sep="\n")
        else:
            player = load_player(f"{arguments.bot}@{arguments.visits}")
            study_games(player, arguments.openings, arguments.games, pool)


if __name__ == "__main__":
    main()

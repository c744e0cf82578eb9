"""Rewrite weak_spots.jsonl, with positions whose answers come from the rules and not from a bot.

Ladders are built. Ko fights and eye-filling endgames come from a run's replay and from random
games, and the solver proves the result of every move in them.
"""

import argparse
import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from go_shapes import Shapes, after, ladder_length
from weak_spots import POSITIONS, Position

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import batch, load_game
from gonnect.games.gonnect.planes import KO_PLANE
from gonnect.players.tactics import unanswerable_threat
from gonnect.training.storage.shards import read_shard

SHORTEST_LADDER = 16
EACH, TRIES = 20, 200  # Of a theme on a size: the positions kept, and those given to the solver.
SOLVER_SECONDS = 0.04  # Few endgames that take longer are proved at all.
CROWDED = 146  # Stones on 13x13.

Moves = tuple[list[str], int]  # Of a game, with its board's size.


def ladders() -> Iterator[Position]:
    """A white row cuts Black's left edge in two. Either atari starts a ladder, and one is broken.

    The capture leaves Black two points that connect, so the other ladder wins the game.
    """
    names = np.array(load_game("gonnect", 13).move_names).reshape(13, 13)
    for row, length, side, steps in itertools.product(range(4, 9), (3, 4), (-1, 1), range(3, 9)):
        if not 0 <= row + side * steps < 13:
            continue
        far = np.abs(np.arange(13) - row) >= 4
        walls = names[[row - 1, row + 1], : length - 1].flat
        black = {*names[:, 0], *walls, names[row, length]} - {names[row, 0]}
        breaker = names[row + side * steps, length - 1 + steps]
        board = Board.from_stones(13, black, [*names[row, :length], *names[far, 1], breaker])
        ataris = Shapes(board).liberties(prey := names[row, 0])
        works = {m: n for m in ataris if (n := ladder_length(after(board, m), prey))}
        if len(works) == 1 and min(works.values()) >= SHORTEST_LADDER:
            yield Position.of("ladder", board, [], [*works])


def endgames(games: Iterable[Moves]) -> Iterator[Position]:
    """From the winner's last turns. A game gives the solver one position of each theme."""
    found, tried = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for moves, size in games:
        wanted = {t for t in ("eyes", "ko") if found[t, size] < EACH and tried[t, size] < TRIES}
        if not wanted:
            continue
        boards = list(itertools.accumulate(moves, after, initial=Board(size, swap=False)))
        for number in range(len(moves) - 7, max(len(moves) - 15, 0), -2):
            if (theme := _theme(boards[number], boards[number + 1])) in wanted:
                wanted.remove(theme)
                tried[theme, size] += 1
                if right := _proven_answers(boards[number]):
                    found[theme, size] += 1
                    yield Position.of(theme, boards[number - 1], [moves[number - 1]], right)


def crowded_kos() -> Iterator[Position]:
    """On 13x13 the solver proves a ko only on a nearly full board, which random games reach."""
    for moves, _ in random_games([13], 1000):
        board = Board(13, swap=False)
        for move, reply in itertools.pairwise(moves):
            if len(board.moves) >= CROWDED and _stone_count(board) >= CROWDED:
                now = after(board, move)
                if _theme(now, after(now, reply)) == "ko" and (right := _proven_answers(now)):
                    yield Position.of("crowded ko", board, [move], right)
                    break
            board.play(move)


def games_of_run(run: Path) -> Iterator[Moves]:
    for path in sorted(run.glob("replay/*.npz"), reverse=True):
        games = read_shard(path, "gonnect")
        names = load_game("gonnect", games.size).move_names
        for moves in np.split(games.moves, games.lengths.cumsum()[:-1]):
            if games.size > 4 and len(moves) > games.size**2 / 2:
                yield [names[move] for move in moves], games.size


def random_games(sizes: Iterable[int] = (7, 9, 13), count: int = 500) -> Iterator[Moves]:
    """They fill the board far more often than a bot's, and have many more kos."""
    player = load_player("random")
    for size in sizes:
        match = play_match(player, player, load_game("gonnect", size), count, seed=1)
        yield from ((game.board.moves, size) for game in match.games)


def _stone_count(board: Board) -> int:
    return len(board.stones("black")) + len(board.stones("white"))


def _theme(board: Board, next_board: Board) -> str:
    states = np.array([board.state(), next_board.state()])
    if batch.observations(board.game, states, KO_PLANE + 1)[:, KO_PLANE].any():
        return "ko"
    if len(moves := board.legal_moves()) > board.size:
        return ""
    shapes = Shapes(board)
    return "eyes" if any(shapes.is_eye(move, board.turn) for move in moves) else ""


def _proven_answers(board: Board) -> list[str]:
    """The moves that win, if none does so quickly and a quarter or more are proven to lose."""
    game, state = board.game, board.state()
    for short_win in batch.winning_move, unanswerable_threat:
        if short_win(game.rules, state, game.move_count) >= 0:
            return []
    values = Solver(game, SOLVER_SECONDS, megabytes=8).solve(board).moves
    wins = [move for move, value in values.items() if value == 1]
    return wins if {*values.values()} == {1, -1} and len(wins) <= 0.75 * len(values) else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", type=Path)
    found = *endgames(games_of_run(parser.parse_args().run)), *endgames(random_games())
    positions = [*ladders(), *sorted(found, key=lambda p: (p.theme, len(p.rows))), *crowded_kos()]
    POSITIONS.write_text("".join(f"{json.dumps(asdict(position))}\n" for position in positions))
    print(Counter((position.theme, len(position.rows)) for position in positions))


if __name__ == "__main__":
    main()

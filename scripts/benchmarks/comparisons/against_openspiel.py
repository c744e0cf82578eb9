"""Train Hex, Y and Havannah, and play each bot against OpenSpiel's rollout search.

A run that is already in the folder is not trained again. It needs the `peers` extra.
"""

import argparse
from pathlib import Path

import pyspiel
from timed_runs import train

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.players import Budget, Player

SIZES = {"hex": 7, "y": 9, "havannah": 4}
ROLLOUTS, VISITS = 10_000, 64


class OpenSpielPlayer(Player):
    """Its C++ UCT, with the settings of its own example: c = 2, and the solver on."""

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        game = pyspiel.load_game(board.game.name, {"board_size": board.size})
        state, seed = game.new_initial_state(), int(self._random.integers(2**31))
        for move in board.moves:
            state.apply_action(board.game.parse_move(move))
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(game, rollouts, 2, ROLLOUTS, 1000, True, seed, False)
        return board.game.move_names[bot.step(state)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(SIZES), help="the games (default: all)")
    parser.add_argument("--folder", type=Path, default=Path("runs", "against-openspiel"))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--games", type=int, default=100)
    arguments = parser.parse_args()
    for name in arguments.names:
        game = load_game(name, SIZES[name])
        run = train(arguments.folder / name, arguments.minutes, f"game={name}", f"size={game.size}")
        players = load_player(f"{run}@{VISITS}"), OpenSpielPlayer("openspiel")
        match = play_match(*players, game, arguments.games, seed=1)
        print(f"{game}: {match.tally}, {match.elo}", flush=True)


if __name__ == "__main__":
    main()

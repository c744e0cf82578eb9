"""The player who only copies, which ruins a game if it wins."""

from contextlib import suppress

import numpy as np

from gonnect.errors import IllegalMove
from gonnect.games import Board, Game
from gonnect.games.batch import winning_move
from gonnect.games.kit import GraphGame
from gonnect.players import Budget, Player
from gonnect.players.player import RandomPlayer


class Mirror(RandomPlayer):
    """It takes a win in one, opens on the mirror's axis, and moves at random if it cannot copy."""

    def __init__(self, game: Game, mapping: np.ndarray) -> None:
        self._images = dict(zip(game.move_names, np.take(game.move_names, mapping), strict=True))
        points = [game.move_names[point] for point in np.flatnonzero(game.on_board)]
        self._axis = [point for point in points if self._images[point] == point]
        first = next(point for point in points if point not in self._axis)
        kind = "half turn" if _is_turn(game, mapping) else "mirror"
        super().__init__(f"the {kind} that answers {first} with {self._images[first]}")

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        game = board.game
        wishes = [",".join(map(self._images.__getitem__, board.last_steps))]
        if not board.moves:
            wishes = self._axis[len(self._axis) // 2 :]
        if (win := winning_move(game.rules, board.state(), game.move_count)) >= 0:
            wishes = [game.move_names[win]]
        for wish in wishes:
            with suppress(IllegalMove):
                board.copy().play(wish)
                return wish
        return super().choose(board)


def mirrors_of(game: Game) -> list[Player]:
    """One of each kind, among them those that exchange the players' sides."""
    found: dict[bytes, np.ndarray] = {}
    symmetries, points = game.symmetries.astype(int), np.flatnonzero(game.on_board)
    for mapping in _motions(game):
        if (mapping[mapping[points]] == points).all() and (mapping[points] != points).any():
            alike = (each[mapping[each.argsort()]][points].tobytes() for each in symmetries)
            found.setdefault(min(alike), mapping)
    return [Mirror(game, mapping) for mapping in found.values()]


def _motions(game: Game) -> list[np.ndarray]:
    if not isinstance(game, GraphGame):
        return [*game.symmetries.astype(int)]
    graph, found = game.graph, []
    for motion in graph.motions():
        found.append(mapping := np.arange(game.move_count))
        mapping[[*map(graph.point, graph.names)]] = [graph.point(motion[at]) for at in graph.names]
    return found


def _is_turn(game: Game, mapping: np.ndarray) -> bool:
    """A half turn takes each point straight across the centre."""
    spots = np.zeros(game.move_count, complex)
    for (row, column), spot in game.geometry.spots.items():
        spots[row * game.shape[1] + column] = complex(*spot)
    middles = (spots + spots[mapping])[np.flatnonzero(game.on_board)]
    return bool(abs(middles - middles.mean()).max() < 1)

"""Random Gonnect openings that hang on a long ladder, which a bot's own games seldom hold.

They set the question and leave the answer to self-play: the ladder may work or be broken.
"""

import numpy as np

from gonnect.games.batch import observations, try_move
from gonnect.games.contract import BLACK, ONGOING, WHITE, Game, result
from gonnect.games.gonnect_planes import DISTANCE_PLANES, LADDER_PLANES

SMALLEST_BOARD = 9
_LONGEST_PREY, _MOST_SPARE_STONES = 4, 4
_SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)

Place = tuple[int, int]


def ladder_drill(game: Game, random: np.random.Generator) -> list[int]:
    """Moves from the empty board, after which the mover can start to chase a group."""
    while True:
        prey, hunters, near = _hunt(game, random)
        far = [point for point in range(game.point_count) if point not in near]
        each = len(hunters) + int(random.integers(_MOST_SPARE_STONES + 1))
        # It is long if far stones can break it. Others are played, or it would never work.
        tried, played = (random.permutation(far).tolist() for _ in range(2))
        alone = _working_ataris(game, prey, hunters)
        if not alone or _working_ataris(game, prey + tried[:each], hunters) >= alone:
            continue
        if moves := _in_turns(game, prey + played, hunters + played[::-1], each, random):
            return moves


def _hunt(game: Game, random: np.random.Generator) -> tuple[list[int], list[int], set[int]]:
    """A group, the stones that leave it two liberties, and all the points at or beside those."""
    row, column = random.integers(2, game.size - 2, 2).tolist()
    prey = {(row, column)}
    for _ in range(random.integers(_LONGEST_PREY)):
        prey |= _some(_beside(game, prey), 1, random)
    air = _beside(game, prey)
    liberties = _some(air, 2, random)
    flanks = _beside(game, liberties) - prey - air
    hunters = air - liberties | _some(flanks, int(random.integers(3)), random)
    near = prey | air | hunters | _beside(game, air | hunters)
    return _points(game, prey), _points(game, hunters), {*_points(game, near)}


def _working_ataris(game: Game, prey: list[int], hunters: list[int]) -> set[int]:
    stones = np.zeros(game.point_count, np.int8)
    stones[prey], stones[hunters] = WHITE, BLACK
    planes = observations(game, game.new_state(stones)[None], DISTANCE_PLANES)[0]
    return {*np.flatnonzero(planes[LADDER_PLANES + 1]).tolist()}


def _in_turns(
    game: Game, prey: list[int], hunters: list[int], each: int, random: np.random.Generator
) -> list[int]:
    """So many moves from each list, with hunters of either colour, or none if play stops."""
    if random.random() < 0.5:
        moves = np.ravel([hunters[:each], prey[:each]], "F").tolist()
    else:
        moves = [*np.ravel([prey[:each], hunters[:each]], "F").tolist(), prey[each]]
    state = game.new_state()
    is_legal = all(try_move(game.rules, state, move, game.move_count) for move in moves)
    return moves if is_legal and result(game.rules, state) == ONGOING else []


def _beside(game: Game, places: set[Place]) -> set[Place]:
    around = {(row + down, column + right) for row, column in places for down, right in _SIDES}
    return {place for place in around - places if min(place) >= 0 and max(place) < game.size}


def _some(places: set[Place], count: int, random: np.random.Generator) -> set[Place]:
    ordered = sorted(places)
    return {ordered[index] for index in random.permutation(len(ordered))[:count]}


def _points(game: Game, places: set[Place]) -> list[int]:
    return sorted(row * game.size + column for row, column in places)

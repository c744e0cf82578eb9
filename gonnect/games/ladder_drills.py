"""Random Gonnect openings that hang on a long ladder, which a bot's own games seldom hold.

They set the question and leave the answer to self-play: the ladder may work or be broken. Most
begin in mid-chase, where the stakes are high and the end is near enough to learn from.
"""

import numpy as np

from gonnect.games.batch import observations, try_move
from gonnect.games.contract import BLACK, ONGOING, WHITE, Game, result
from gonnect.games.gonnect_planes import DISTANCE_PLANES, LADDER_PLANES

SMALLEST_BOARD = 9
_LONGEST_PREY = _MOST_SPARE_STONES = 4
_SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)

Points = set[int]


def ladder_drill(game: Game, random: np.random.Generator) -> list[int]:
    """Moves from the empty board, after which the mover can chase a group."""
    while True:
        prey, hunters = _hunt(game, random)
        for _ in range(random.integers(game.size // 2)):
            prey, hunters = _chase(game, prey, hunters, random)
        if moves := _with_far_stones(game, prey, hunters, random):
            return moves


def _hunt(game: Game, random: np.random.Generator) -> tuple[Points, Points]:
    """A group, and stones that leave it two liberties."""
    row, column = random.integers(2, game.size - 2, 2).tolist()
    prey = {row * game.size + column}
    for _ in range(random.integers(_LONGEST_PREY)):
        prey |= _some(_beside(game, prey), 1, random)
    air = _beside(game, prey)
    liberties = _some(air, 2, random)
    flanks = _some(_beside(game, liberties) - prey - air, int(random.integers(3)), random)
    return prey, air - liberties | flanks


def _chase(
    game: Game, prey: Points, hunters: Points, random: np.random.Generator
) -> tuple[Points, Points]:
    """One step of a ladder that works, unless there is none or the step would end it."""
    atari = _some(_working_ataris(game, prey, hunters), 1, random)
    longer = prey | _beside(game, prey) - hunters - atari
    goes_on = atari and len(_beside(game, longer) - hunters - atari) == 2
    return (longer, hunters | atari) if goes_on else (prey, hunters)


def _with_far_stones(
    game: Game, prey: Points, hunters: Points, random: np.random.Generator
) -> list[int]:
    """Moves that add scattered stones, or none unless some such stones can break the ladder."""
    near = prey | hunters | _beside(game, prey | hunters | _beside(game, prey))
    far = sorted({*range(game.point_count)} - near)
    each = max(len(hunters), len(prey)) + int(random.integers(_MOST_SPARE_STONES + 1))
    breaking, others = (random.permutation(far).tolist() for _ in range(2))
    alone = _working_ataris(game, prey, hunters)
    if _working_ataris(game, {*prey, *breaking[: each - len(prey)]}, hunters) >= alone:
        return []
    scatter = breaking if random.random() < 0.5 else others
    return _in_turns(game, [*prey, *scatter], [*hunters, *scatter[::-1]], each, random)


def _working_ataris(game: Game, prey: Points, hunters: Points) -> Points:
    stones = np.zeros(game.point_count, np.int8)
    stones[[*prey]], stones[[*hunters]] = WHITE, BLACK
    planes = observations(game, game.new_state(stones)[None], DISTANCE_PLANES)[0]
    return {*np.flatnonzero(planes[LADDER_PLANES + 1]).tolist()} & _beside(game, prey)


def _in_turns(
    game: Game, prey: list[int], hunters: list[int], each: int, random: np.random.Generator
) -> list[int]:
    """So many moves from each list, with hunters of either colour, or none if play stops."""
    turns = [move for pair in zip(hunters[:each], prey, strict=False) for move in pair]
    moves = turns if random.random() < 0.5 else prey[each : each + 1] + turns
    state = game.new_state()
    is_legal = all(try_move(game.rules, state, move, game.move_count) for move in moves)
    return moves if is_legal and result(game.rules, state) == ONGOING else []


def _beside(game: Game, points: Points) -> Points:
    size = game.size
    places = ((p // size + down, p % size + right) for p in points for down, right in _SIDES)
    return {r * size + c for r, c in places if 0 <= r < size and 0 <= c < size} - points


def _some(points: Points, count: int, random: np.random.Generator) -> Points:
    return {*random.permutation(sorted(points))[:count].tolist()}

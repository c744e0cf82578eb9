"""Random Gonnect openings that hang on a long ladder, which a bot's own games seldom hold.

A capture alone is worth little, so the hunted group cuts the hunters' way across the board. Its
ladder may work or be broken: a drill sets the question, and self-play finds the answer.
"""

import numpy as np

from gonnect.errors import BadInput
from gonnect.games.batch import observations, try_move
from gonnect.games.contract import BLACK, ONGOING, WHITE, Game, result
from gonnect.games.gonnect.planes import DISTANCE_PLANES, LADDER_PLANES

SMALLEST_BOARD = 9
_SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)

Points = set[int]


def ladder_drill(game: Game, random: np.random.Generator) -> list[int]:
    """Moves from the empty board, after which the mover can chase a group."""
    while True:
        prey, hunters = _hunt(game, random)
        for _ in range(random.integers(1, 4) * (random.random() < 0.2)):
            prey, hunters = _chase(game, prey, hunters, random)
        hunters |= _arms(game, prey, hunters, random)
        if moves := _with_far_stones(game, prey, hunters, random):
            return moves


def _hunt(game: Game, random: np.random.Generator) -> tuple[Points, Points]:
    """A group that reaches in from the left, and stones that leave it two liberties at its head."""
    size = game.size
    start, bend = int(random.integers(3, size - 3)) * size, random.choice([-size, size])
    steps = random.permutation([1] * (size - 4) + [bend] * 2)[: random.integers(size // 2 - 1)]
    *body, head = np.cumsum([start, 1, *steps]).tolist()
    prey = {*body, head}
    air = _beside(game, prey)
    # Blocked in front, it can be chased either way, and the choice is the hardest lesson.
    front = {2 * head - body[-1]} if random.random() < 0.6 else set()
    liberties = _some(_beside(game, {head}) - prey - front, 2, random)
    flanks = _some(_beside(game, liberties) - prey - air, int(random.integers(2)), random)
    return prey, air - liberties | flanks


def _chase(
    game: Game, prey: Points, hunters: Points, random: np.random.Generator
) -> tuple[Points, Points]:
    """One step of a ladder that works, unless there is none or the step would end it."""
    atari = _some(_working_ataris(game, prey, hunters), 1, random)
    longer = prey | _beside(game, prey) - hunters - atari
    goes_on = atari and len(_beside(game, longer) - hunters - atari) == 2
    return (longer, hunters | atari) if goes_on else (prey, hunters)


def _arms(game: Game, prey: Points, hunters: Points, random: np.random.Generator) -> Points:
    """Lines from the hunters to the top and to the bottom, with up to two gaps."""
    up, down = random.choice(sorted(p for p in prey if p + 1 in prey), 2)
    arms = {*range(up, -1, -game.size), *range(down, game.point_count, game.size)}
    arms -= prey | hunters | _beside(game, prey)
    return arms - _some(arms, int(random.integers(3)), random)


def _with_far_stones(
    game: Game, prey: Points, hunters: Points, random: np.random.Generator
) -> list[int]:
    """Moves that scatter the prey's other stones, or none unless one can break the ladder."""
    if not (alone := _working_ataris(game, prey, hunters)):
        return []
    near = prey | hunters | _beside(game, prey)
    far = {*range(game.point_count)} - near - _beside(game, near)
    breakers = {point for point in far if _working_ataris(game, prey | {point}, hunters) < alone}
    if not breakers:
        return []
    scatter = [*_some(breakers, int(random.random() < 0.8), random)]
    scatter += random.permutation(sorted(far - breakers)).tolist()
    return _in_turns(game, [*prey, *scatter], [*hunters], random)


def _working_ataris(game: Game, prey: Points, hunters: Points) -> Points:
    stones = np.zeros(game.point_count, np.int8)
    stones[[*prey]], stones[[*hunters]] = WHITE, BLACK
    try:
        planes = observations(game, game.new_state(stones)[None], DISTANCE_PLANES)[0]
    except BadInput:  # The chase has left a hunter with no liberty.
        return set()
    return {*np.flatnonzero(planes[LADDER_PLANES + 1]).tolist()} & _beside(game, prey)


def _in_turns(
    game: Game, prey: list[int], hunters: list[int], random: np.random.Generator
) -> list[int]:
    """Moves until the hunters, of either colour, are all placed, or none if play stops before."""
    turns = [move for pair in zip(hunters, prey, strict=False) for move in pair]
    moves = turns if random.random() < 0.5 else prey[len(hunters) :][:1] + turns
    state = game.new_state()
    is_legal = all(try_move(game.rules, state, move, game.move_count) for move in moves)
    return moves if is_legal and result(game.rules, state) == ONGOING else []


def _beside(game: Game, points: Points) -> Points:
    size = game.size
    places = ((p // size + down, p % size + right) for p in points for down, right in _SIDES)
    return {r * size + c for r, c in places if 0 <= r < size and 0 <= c < size} - points


def _some(points: Points, count: int, random: np.random.Generator) -> Points:
    return {*random.permutation(sorted(points))[:count].tolist()}

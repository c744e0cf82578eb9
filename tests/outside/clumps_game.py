"""Clumps: a game from another package, with a pass, a score, and two moves to a turn."""

import numpy as np

from gonnect.compiled import kernel
from gonnect.games.contract import BLACK, DRAWN, EMPTY, ON, ONGOING, WHITE, Game, Wording, other
from gonnect.randomness import below

# The state is these fields, and then each point's colour.
SIZE, MOVER, IS_LAST_OF_TURN, HAS_PASSED, RESULT, POINTS = range(6)


@kernel
def black_lead(state):
    """A stone costs one point, and each pair of friends that touch earns two."""
    size, stones, lead = state[SIZE], state[POINTS:], 0
    for point, colour in enumerate(stones):
        pairs = 0
        pairs += point % size > 0 and stones[point - 1] == colour
        pairs += point >= size and stones[point - size] == colour
        lead += (2 * pairs - 1) * (1 if colour == BLACK else -1 if colour == WHITE else 0)
    return lead


@kernel
def start(state, size, stones, turn, cap):
    state[SIZE], state[MOVER], state[IS_LAST_OF_TURN] = size, turn, True
    for point, colour in enumerate(stones):
        state[POINTS + point] = colour
    return True


@kernel
def play(state, move):
    is_pass = move == state[SIZE] ** 2
    if not is_pass:
        state[POINTS + move] = state[MOVER]
    elif state[HAS_PASSED]:
        lead = black_lead(state)
        state[RESULT] = BLACK if lead > 0 else WHITE if lead < 0 else DRAWN
    ends_turn = is_pass or state[IS_LAST_OF_TURN] != 0
    state[HAS_PASSED], state[IS_LAST_OF_TURN] = is_pass, not ends_turn
    if ends_turn:
        state[MOVER] = other(state[MOVER])


@kernel
def legal(state, moves):
    count, passing = 0, state[SIZE] ** 2
    for move in range(passing + 1 if state[RESULT] == ONGOING else 0):
        if move == passing or state[POINTS + move] == EMPTY:
            moves[count] = move
            count += 1
    return count


@kernel
def mover(state):
    return state[MOVER]


@kernel
def result(state):
    return state[RESULT]


@kernel
def ending(state):
    return 0


@kernel
def observe(state, planes):
    planes[0] = ON
    for point, colour in enumerate(state[POINTS:]):
        planes[1, point] = ON * (colour == state[MOVER])
        planes[2, point] = ON * (colour == other(state[MOVER]))
    planes[3] = ON * state[IS_LAST_OF_TURN]
    planes[4] = ON * state[HAS_PASSED]
    if len(planes) > 5:
        lead = black_lead(state) * (1 if state[MOVER] == BLACK else -1)
        planes[5] = min(max(128 + 20 * lead, 0), ON)


@kernel
def survey(state, stones, chain):
    for point, colour in enumerate(state[POINTS:]):
        stones[point], chain[point] = colour, False


@kernel
def rollout_move(state, rng):
    passing = state[SIZE] ** 2
    move = below(rng, passing + 1)
    while move != passing and state[POINTS + move] != EMPTY:
        move = below(rng, passing + 1)
    return move


class Clumps(Game):
    name = "clumps"
    sizes = range(3, 8)
    standard_size = 4
    extra_moves = ("pass",)
    endings = ("score",)
    planes = ("board", "own", "opponent", "last_of_turn", "passed", "lead")
    feature_sets = {"stones": 5, "all": 6}  # noqa: RUF012
    kernels = (start, play, legal, mover, result, ending, observe, survey, rollout_move)
    wording = Wording(
        goal="Keep your stones together.",
        rules={
            "Turns": "Black places one stone. After that a turn is two stones, or ends in a pass.",
            "Score": "A stone costs one point, and each pair of yours that touch earns two.",
        },
        endings={"score": "Both players passed, and the score decides."},
    )

    @property
    def on_board(self):
        return np.ones((self.size, self.size), bool)

    @property
    def state_length(self):
        return POINTS + self.area

    @property
    def move_cap(self):
        return 2 * self.area + 2  # Each stone can follow one pass, and then come two more.

    @property
    def symmetries(self):
        points = np.arange(self.area).reshape(self.shape)
        images = [np.rot90(grid, turns) for grid in (points, points.T) for turns in range(4)]
        return np.array([[*image.flat, self.area] for image in images], np.int16)

    @property
    def column_names(self):
        return "ABCDEFG"[: self.size]

    @property
    def row_names(self):
        return [str(row) for row in range(self.size, 0, -1)]

    def why_illegal(self, state, move):
        return "the point is occupied"

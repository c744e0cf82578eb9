"""The one test that every game must pass: all that search, training and records assume of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gonnect.games import batch, contract
from gonnect.games.board import Board
from gonnect.games.contract import (
    BLACK,
    CAPPED,
    DRAWN,
    GREY,
    ON,
    ONGOING,
    STONE_NAMES,
    WHITE,
    Game,
    Rules,
)
from gonnect.games.registry import load_game, name_of
from gonnect.games.repetition import hidden_history
from gonnect.games.trial import BrokenGame
from gonnect.randomness import new_rng


def check_game(
    name: str | Path | type[Game], size: int | None = None, games: int = 3, seed: int = 0
) -> None:
    """Play random games, and raise `AssertionError` with the first promise that is broken.

    It takes a game's name, file or class. Without a `size`, it tries the two smallest boards and
    the standard one.
    """
    standard = load_game(name := name_of(name))
    for each in [size] if size else sorted({*standard.sizes[:2], standard.size}):
        game, random = load_game(name, each), np.random.default_rng(seed)
        _check_description(game)
        _check_symmetries(game)
        for _ in range(games):
            for board in _random_game(game, random):
                _check_moves(board, random)
                _check_planes(board)
                _check_mirror_images(board)
                _check_stones(board)
        moves = hidden_history(game, seed)
        promise = "the `stones` planes tell different positions apart, so repetition cannot matter"
        _require(moves is None, f"{game} after {moves}", promise)


def _require(holds: object, subject: Game | Board | str, promise: str) -> None:
    if not holds:
        where = repr(subject) if isinstance(subject, Board) else subject
        raise BrokenGame(f"It must hold that {promise}. It does not in {where}.")


def _check_description(game: Game) -> None:
    names = {function.__name__ for function in game.kernels}
    needed = [name for name in Rules._fields if name not in contract.OPTIONAL_KERNELS]
    _require({*needed} <= names <= {*Rules._fields}, game, f"the kernels are {', '.join(needed)}")
    _require(game.shape[0] == game.shape[1], game, "the grid is square")
    lengths = len(game.row_names), len(game.column_names)
    _require(lengths == game.shape, game, "each row and each column has a name")
    _require(game.row_shift in (0, 0.5, -0.5), game, "row_shift is 0 or ±0.5")
    _require(set(game.wording.endings) == set(game.endings), game, "each ending has its sentence")
    sets = game.feature_sets
    _require("stones" in sets, game, "there is a feature set `stones`")
    _require(sets.get("all") == len(game.planes), game, "the feature set `all` has every plane")
    _require(game.training_features in sets, game, "`training_features` names a feature set")
    for move in [*np.flatnonzero(game.on_board), *range(game.point_count, game.move_count)]:
        found = game.parse_move(f" {game.move_names[move].lower()} ")
        _require(found == move, game, "each move has a name of its own")


def _check_symmetries(game: Game) -> None:
    table, moves = game.symmetries, np.arange(game.move_count)
    is_table = table.dtype == np.int16 and table.shape[1:] == moves.shape
    _require(
        is_table and (np.sort(table) == moves).all(), game, "symmetries are int16 permutations"
    )
    _require((table[0] == moves).all(), game, "the first symmetry is the identity")
    _require(len(np.unique(table, axis=0)) == len(table), game, "the symmetries are distinct")


def _random_game(game: Game, random: np.random.Generator) -> Iterator[Board]:
    board = Board(game.size, game.name, swap=False)
    yield board
    while not board.is_over:
        _require(len(board.steps) < game.move_cap, board, "a game ends within its cap")
        board.step(random.choice(board.legal_steps()))
        yield board


def _check_moves(board: Board, random: np.random.Generator) -> None:
    game, state = board.game, board.state()
    moves = np.empty(game.move_count, np.int16)
    legal = moves[: contract.legal(game.rules, state, moves)].tolist()
    outcome, mover = contract.result(game.rules, state), contract.mover(game.rules, state)
    _require(outcome in (ONGOING, BLACK, WHITE, DRAWN, CAPPED), board, "the result is a known one")
    _require(mover in (BLACK, WHITE), board, "Black or White is the mover, even at the end")
    if len(board.moves) < 2:
        _require(mover == BLACK + len(board.moves), board, "Black opens, and White answers")
    _check_turn(board, state)
    _require(bool(legal) == (outcome == ONGOING), board, "there are moves exactly until the end")
    _require(len(set(legal)) == len(legal), board, "no legal move is listed twice")
    on_grid = [move for move in legal if move < game.point_count]
    _require(game.on_board.flat[on_grid].all(), board, "legal points are on the board")
    if legal:
        before, move = _seen(game, state), contract.rollout_move(game.rules, state, new_rng(random))
        _require(move in legal, board, "a rollout's move is legal")
        win = contract.forced_win(game.rules, state)
        _require(win in (-1, batch.NOBODY_WINS, *legal), board, "a forced win is legal, -1 or -2")
        _require((_seen(game, state) == before).all(), board, "choosing a move changes nothing")
    else:
        is_known = 0 <= contract.ending(game.rules, state) < len(game.endings)
        _require(is_known, board, "the ending is one of `endings`")


def _check_turn(board: Board, state: np.ndarray) -> None:
    game = board.game
    is_open = contract.is_mid_turn(game.rules, state)
    fits = len(board.last_steps) < game.longest_turn and not board.is_over
    _require(fits or not is_open, board, "a turn ends with the game, and within `longest_turn`")
    is_reversed = contract.is_reversed(game.rules, state)
    _require(not (is_reversed and game.has_swap), board, "a game with swap keeps its seats")


def _seen(game: Game, state: np.ndarray, count: int | None = None, stale: int = 0) -> np.ndarray:
    planes = np.full((count or game.plane_count("stones"), game.point_count), stale, np.uint8)
    contract.observe(game.rules, state, planes)
    return planes


def _check_planes(board: Board) -> None:
    game, state = board.game, board.state()
    if board.is_over:
        return
    whole = _seen(game, state, len(game.planes) + len(game.extra_planes))
    _require((state == board.state()).all(), board, "observing leaves the state alone")
    _require((whole[0] == ON * game.on_board.ravel()).all(), board, "plane 0 marks the board")
    for count in game.feature_sets.values():
        same = (_seen(game, state, count, stale=77) == whole[:count]).all()
        _require(same, board, "each feature set fills all its planes, with a prefix of `all`")
    stones = whole[: game.plane_count("stones")]
    _require(np.isin(stones, (0, ON)).all(), board, "the `stones` planes hold only 0 and ON")


def _check_mirror_images(board: Board) -> None:
    game = board.game
    states = np.array([board.state(number) for number in range(len(game.symmetries))])
    legal = np.empty((len(states), game.move_count), bool)
    batch.mark_legal(game.rules, states, legal)
    points = np.flatnonzero(game.on_board)
    images = zip(states, legal, game.symmetries, game.plane_symmetries, strict=True)
    for state, moves, mapping, planes in images:
        _require((moves[mapping] == legal[0]).all(), board, "symmetries keep moves legal")
        same = contract.result(game.rules, state) == contract.result(game.rules, states[0])
        _require(same, board, "symmetries keep the result")
        same = _seen(game, state)[planes][:, mapping[points]] == _seen(game, states[0])[:, points]
        _require(same.all(), board, "they mirror the `stones` planes")


def _check_stones(board: Board) -> None:
    game = board.game
    stones, chain = np.zeros(game.point_count, np.int8), np.zeros(game.point_count, bool)
    contract.survey(game.rules, board.state(), stones, chain)
    colours = [name for colour, name in STONE_NAMES.items() if colour != GREY or game.has_grey]
    _require(np.isin(stones, range(len(colours) + 1)).all(), board, "a survey gives colours")
    _require(not stones[~game.on_board.ravel()].any(), board, "no stone is off the board")
    _require(stones[chain].all(), board, "a winning chain is made of stones")
    if not board.is_mid_turn:
        held: dict[str, Any] = {colour: board.stones(colour) for colour in colours}
        again = Board.from_stones(game.size, turn=board.turn, game=game.name, **held)
        same = all(again.stones(colour) == held[colour] for colour in colours)
        promise = "`start` sets up the stones and the turn that it is given"
        _require(same and again.turn == board.turn, board, promise)

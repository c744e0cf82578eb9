"""Boards and games as the page needs them, so that it can show them without knowing the rules."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from gonnect.games import Board, Game, load_game
from gonnect.games.contract import COLOUR_NAMES
from gonnect.games.drawing import layout, svg
from gonnect.play.web.levels import Level
from gonnect.records import MAX_BYTES

View = dict[str, Any]

_SWAP_RULE = (
    "In place of a first move, the second player may take over Black and its stone. "
    "The player who opened goes on as White."
)


def config(game: Game, levels: Sequence[Level], offers: Mapping[str, bool], *, swap: bool) -> View:
    """`offers` says, of each game that the page may choose, whether a trained bot plays it."""
    return {
        "game": game.name,
        "size": game.size,
        "sizes": list(game.sizes),
        "size_names": {size: load_game(game.name, size).size_name for size in game.sizes},
        "extra_moves": game.extra_moves,
        "about": about(game),
        "swap": swap,
        "levels": [{"key": level.key, "name": level.name} for level in levels],
        "max_record_bytes": MAX_BYTES,
        "games": [
            {"name": name, "title": name.title(), "has_bot": offers[name]}
            for name in sorted(offers, key=lambda name: not offers[name])
        ],
    }


def about(game: Game) -> View:
    """The game in words."""
    words = game.wording
    rules = {**words.rules, "Swap": _SWAP_RULE}
    return {
        "title": game.name.title(),
        "goal": words.goal,
        "rules": rules,
        "endings": {**words.endings},
    }


def geometry(game: Game) -> View:
    """Where everything is drawn. One unit is the distance between two neighbouring points."""
    # Labels keep their size on the screen as the grid gets finer.
    margin = 0.64 + 0.035 * game.shape[1] + 0.55 * game.is_hexagonal
    gap = 1.05 if game.is_hexagonal else (0.45 + margin) / 2
    points = layout.points(game)

    def at(spot: layout.Spot) -> View:
        return {"x": spot[0], "y": spot[1]}

    return {
        "box": layout.box(game, margin),
        "hexagonal": game.is_hexagonal,
        "rows": [
            [{"name": points[place], **at(layout.spot(game, place))} for place in row]
            for _, row in groupby(points, itemgetter(0))
        ],
        "cell": layout.outline(game, (0, 0)),
        "links": [(points[one], points[two]) for one, two in layout.links(game)],
        "grid": svg.path(layout.grid_lines(game)),
        "borders": {colour: svg.path(lines) for colour, lines in layout.borders(game).items()},
        "labels": [
            {"text": label.text, **at(layout.label_spot(game, label, gap))}
            for label in layout.labels(game, all_round=True)
        ],
        "stars": [] if game.is_hexagonal else [points[p] for p in _stars(game.size) if p in points],
    }


def _stars(size: int) -> list[tuple[int, int]]:
    """The landmarks of a Go board."""
    near = 3 if size >= 12 else 2
    lines = (near, size - 1 - near) if size >= 8 else ()
    centre = [(size // 2, size // 2)] if size % 2 and size >= 5 else []
    return [(x, y) for x in lines for y in lines] + centre


def whole_game(board: Board) -> View:
    """The game as `read_board` reads it, its board's geometry, and a step for each position."""
    start = board.initial()
    setup = {colour: start.stones(colour) for colour in COLOUR_NAMES.values()}
    return {
        "game": {
            "game": board.game.name,
            "size": board.size,
            "swap": board.swap,
            "setup": setup | {"turn": start.turn},
            "moves": board.moves,
        },
        "geometry": geometry(board.game),
        "steps": [first_step(start), *steps(start, board.moves)],
    }


def first_step(start: Board) -> View:
    return _step(start, {}, _stones(start))


def steps(start: Board, moves: Iterable[str]) -> list[View]:
    """What each of these moves does, played in turn from `start`."""
    board, before, found = start.copy(), _stones(start), []
    for move in moves:
        colour = board.turn
        board.play(move)
        after = _stones(board)
        found.append({"move": board.moves[-1], "colour": colour} | _step(board, before, after))
        before = after
    return found


def _stones(board: Board) -> dict[str, str]:
    return {point: colour for colour in COLOUR_NAMES.values() for point in board.stones(colour)}


def _step(board: Board, before: dict[str, str], after: dict[str, str]) -> View:
    step: View = {
        "placed": {point: colour for point, colour in after.items() if before.get(point) != colour},
        "captured": [point for point in before if point not in after],
        "turn": board.turn,
        "can_swap": board.can_swap,
        "swapped": board.swapped,
    }
    if board.is_over:
        step |= {"ending": board.ending, "winner": board.winner, "chain": board.winning_chain()}
    return step

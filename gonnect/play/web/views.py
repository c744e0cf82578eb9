"""Boards and games as the page needs them, so that it can show them without knowing the rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gonnect.games import Board, Game, load_game
from gonnect.games.contract import COLOUR_NAMES, STONE_NAMES
from gonnect.games.drawing.scene import Scene
from gonnect.games.kit import GraphGame
from gonnect.inference.bot_file import BotFile
from gonnect.play.web import gallery
from gonnect.play.web.levels import Level
from gonnect.play.web.shapes import geometry
from gonnect.records import MAX_BYTES

View = dict[str, Any]

_SWAP_RULE = (
    "In place of a first move, the second player may take over Black and its move. "
    "The player who opened goes on as White."
)


def config(
    game: Game,
    levels: Sequence[Level],
    offers: Mapping[str, bool],
    *,
    swap: bool,
    bot: BotFile | None = None,
) -> View:
    """`offers` says, of each game that the page may choose, whether a trained bot plays it."""
    return {
        "game": game.name,
        "size": game.size,
        "sizes": list(game.sizes),
        "size_names": {size: load_game(game.name, size).size_name for size in game.sizes},
        "extra_moves": game.extra_moves,
        "longest_turn": game.longest_turn,
        "has_grey": game.has_grey,
        "has_swap": game.has_swap,
        "has_handicap": _has_handicap(game),
        "has_contract": "contract_open" in game.planes,
        "about": about(game),
        "swap": swap,
        "levels": [{"key": level.key, "name": level.name} for level in levels],
        "caveats": {size: text for size in game.sizes if bot and (text := bot.info.caveat(size))},
        "max_record_bytes": MAX_BYTES,
        "games": [gallery.entry(name) | {"has_bot": has_bot} for name, has_bot in offers.items()],
    }


def _has_handicap(game: Game) -> bool:
    """A game without swap has its own way to be fair. In a misère game, stones are a burden."""
    goals = game.goals if isinstance(game, GraphGame) else ()
    is_misere = bool(goals) and all(goal.loses for goal in goals)
    return game.has_swap and game.longest_turn == 1 and not is_misere


def about(game: Game) -> View:
    """The game in words."""
    words = game.wording
    rules = {**words.rules, "Swap": _SWAP_RULE} if game.has_swap else {**words.rules}
    return {
        "title": game.title,
        "goal": words.goal,
        "rules": rules,
        "endings": {**words.endings},
    }


def whole_game(board: Board) -> View:
    """The game as `read_board` reads it, its board's geometry, and a step for each position."""
    start = board.initial()
    colours = STONE_NAMES if board.game.has_grey else COLOUR_NAMES
    setup = {colour: start.stones(colour) for colour in colours.values()}
    if start.setup_order:
        setup["order"] = [*start.setup_order]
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
    scene = Scene.of(start)
    return _step(start, replace(scene, stones={}, links=[]), scene)


def steps(start: Board, moves: Iterable[str]) -> list[View]:
    """What each of these turns does, played in order. The first finishes any that is under way."""
    board, before, found = start.copy(), _before_turn(start), []
    for move in moves:
        colour = board.turn
        board.play(move)
        after = Scene.of(board)
        found.append({"move": board.moves[-1], "colour": colour} | _step(board, before, after))
        before = after
    return found


def picked(start: Board, pick: str) -> View:
    """After one more pick of a turn: its `step` if that finishes it, or else what is `begun`."""
    board = start.copy()
    board.step(pick)
    step = _step(board, _before_turn(start), Scene.of(board))
    if not board.is_mid_turn:
        return {"step": {"move": board.moves[-1], "colour": start.turn} | step}
    return {"begun": step | {"picks": board.last_steps, "legal": board.legal_steps()}}


def _before_turn(board: Board) -> Scene:
    if board.is_mid_turn:
        board = board.copy()
        board.undo()
    return Scene.of(board)


def _step(board: Board, before: Scene, after: Scene) -> View:
    were, stones = before.stones, after.stones
    step: View = {
        "placed": {point: colour for point, colour in stones.items() if were.get(point) != colour},
        "captured": [point for point in were if point not in stones],
        "turn": board.turn,
        "can_swap": board.can_swap,
        "swapped": board.swapped,
    }
    old, new = ({tuple(sorted(link)) for link in scene.links} for scene in (before, after))
    parts = {"linked": sorted(new - old), "unlinked": sorted(old - new), "score": after.scores}
    step |= {name: part for name, part in parts.items() if part}
    if board.is_over:
        return step | {"ending": board.ending, "winner": board.winner, "chain": after.chain}
    if board.game.extra_moves or board.game.longest_turn > 1:
        step |= _choices(board, after)
    return step


def _choices(board: Board, scene: Scene) -> View:
    """The `extras` that are legal, and the colour that an empty point would get, if any."""
    legal, hand = set(board.legal_steps()), None
    empty = (point for point in scene.layout.spots if point in legal and point not in scene.stones)
    if point := next(empty, None):
        (after := board.copy()).step(point)
        hand = after[point]
    return {"extras": [move for move in board.game.extra_moves if move in legal], "hand": hand}

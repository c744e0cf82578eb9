"""All that the engine of an exported page is given: the game, the bot and the kernels."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from gonnect.evaluation.analysis.review import VERDICTS
from gonnect.games import Game, load_game
from gonnect.games.board import sets_up_in_order
from gonnect.games.kit.state import RECORD
from gonnect.play.standalone.credits import page_credits
from gonnect.play.standalone.record_tables import naming, sgf_tables
from gonnect.play.standalone.wasm import modules
from gonnect.play.standalone.weights import page_layers
from gonnect.play.web import study, views
from gonnect.play.web.levels import Level
from gonnect.play.web.shapes import geometry
from gonnect.players.bot import Bot
from gonnect.players.player import FAIR_MARGIN
from gonnect.search.tree import node_bytes


def page_contents(
    bot: Bot, name: str, game: Game, levels: Sequence[Level], announce: modules.Announce
) -> dict[str, Any]:
    """`game`'s size and the first of `levels` are what the page starts with."""
    layers = page_layers(bot.file, game, name)  # Any refusal comes before the wait to compile.
    compiled = {
        "layers": modules.layers_module(),
        "rules": modules.rules_module(game, announce),
        "search": modules.search_module(bot.search_settings(game), announce),
    }
    config = views.config(game, levels, {game.name: True}, swap=True, bot=bot.file)
    return {
        "config": config | page_credits(bot.file, game, name),
        "game": {
            "name": game.name,
            "standardSize": game.standard_size,
            "endings": game.endings,
            "whyNoSetup": game.wording.setup,
            "title": game.title,
            "hasSwap": game.has_swap,
            "hasGrey": game.has_grey,
            "setsUpInOrder": sets_up_in_order(game),
            "longestTurn": game.longest_turn,
            "extraMoves": game.extra_moves,
            "planeCount": len(bot.file.info.planes),
        },
        "boards": _packed({size: _board(load_game(game.name, size)) for size in game.sizes}),
        "levels": {level.key: asdict(level) for level in levels},
        "hint": asdict(study.HINT),
        "review": {
            "level": asdict(study.REVIEW),
            "positions": study.POSITIONS_PER_REVIEW,
            "verdicts": VERDICTS,
        },
        "style": {
            "variety": bot.style.variety,
            "temperature": bot.style.temperature,
            "fairMargin": FAIR_MARGIN,
        },
        "sgf": sgf_tables(game),
        "layers": layers,
        "modules": {part: b64encode(code).decode() for part, code in compiled.items()},
    }


def _packed(value: object) -> str:
    """As JSON, deflated, in base 64."""
    return b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 9)).decode()


def _differences(state: np.ndarray) -> dict[str, Any]:
    """Each number less the one `lag` before it. The kit's tables then repeat, and pack well."""
    differences = state.astype(int)
    differences[RECORD:] -= state[:-RECORD]
    return {"lag": RECORD, "differences": differences.tolist()}


def _board(game: Game) -> dict[str, Any]:
    """A place of the grid that is not on the board has no name."""
    exists = [*game.on_board.flat, *(True for _ in game.extra_moves)]
    return {
        "size": game.size,
        "shape": game.shape,
        "blank": _differences(game.blank_state),
        "openingStones": game.opening_stones.tolist(),
        "moveCap": int(game.move_cap),
        "moveNames": [name if exists[move] else None for move, name in enumerate(game.move_names)],
        "columnNames": list(game.column_names),
        "rowNames": list(game.row_names),
        "symmetries": game.symmetries.tolist(),
        "colourSymmetries": game.colour_symmetries.tolist(),
        "nodeBytes": node_bytes(game.move_count),
        "geometry": geometry(game),
        "naming": naming(game),
    }

"""All that the engine of an exported page is given: the game, the bot and the kernels."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from string import ascii_lowercase
from typing import Any

import numpy as np

from gonnect.evaluation.analysis.review import VERDICTS
from gonnect.games import Game, load_game
from gonnect.games.kit.state import RECORD
from gonnect.play.standalone.credits import page_credits
from gonnect.play.standalone.wasm import modules
from gonnect.play.standalone.weights import page_layers
from gonnect.play.web import study, trees, views
from gonnect.play.web.levels import Level
from gonnect.play.web.shapes import geometry
from gonnect.players.bot import Bot
from gonnect.players.player import FAIR_MARGIN
from gonnect.records import game_names, sgf_names
from gonnect.records.points import ABSTRACT_PLAY, Points
from gonnect.records.sgf_writer import APPLICATION
from gonnect.search.tree import node_bytes


def page_contents(
    bot: Bot, name: str, game: Game, levels: Sequence[Level], announce: modules.Announce
) -> dict[str, Any]:
    """`game`'s size and the first of `levels` are what the page starts with."""
    layers = page_layers(bot.file, game, name)  # Any refusal comes before the wait to compile.
    compiled = {
        "layers": modules.layers_module(),
        "rules": modules.rules_module(game, announce),
        "search": modules.search_module(bot.style.search_settings(), announce),
    }
    config = views.config(game, levels, {game.name: True}, swap=True)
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
        "sgf": {
            "application": APPLICATION,
            "gameNumbers": game_names.GAME_NUMBERS,
            "knownGames": sorted(game_names.known_games()),
            "header": sgf_names.HEADER,
            "pointProperties": sgf_names.POINTS,
            "noSwap": sgf_names.NO_SWAP,
            "maxNodes": trees.MAX_NODES,
        },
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
        "abstractPlay": _abstract_play_names(game),
    }


def _abstract_play_names(game: Game) -> dict[str, str]:
    """Our name for each point, under the one that it has at that site."""
    points, (rows, columns) = Points(game, ABSTRACT_PLAY), game.shape
    written = (f"{letter}{row + 1}" for letter in ascii_lowercase[:columns] for row in range(rows))
    return {name: ours for name in written if (ours := points.name_or_text(name)) != name}

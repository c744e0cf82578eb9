"""All that the engine of an exported page or module is given: the game, the bot and the kernels."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from gonnect.evaluation.analysis.review import VERDICTS
from gonnect.games import Game, load_game
from gonnect.games.board import sets_up_in_order
from gonnect.games.kit.state import RECORD
from gonnect.games.registry import in_words
from gonnect.play.standalone.credits import page_credits
from gonnect.play.standalone.record_tables import naming, refusals, sgf_tables
from gonnect.play.standalone.trial import try_engine
from gonnect.play.standalone.wasm import modules
from gonnect.play.standalone.weights import page_layers
from gonnect.play.web import study, views
from gonnect.play.web.levels import Level, levels_of
from gonnect.play.web.shapes import geometry
from gonnect.players.bot import Bot
from gonnect.players.locate import is_builtin
from gonnect.players.player import FAIR_SHARE
from gonnect.players.specs import load_bot, split_spec
from gonnect.search.tree import node_bytes


@dataclass(frozen=True)
class Exported:
    bot: Bot
    name: str
    game: Game
    """On the board that it starts with."""
    levels: tuple[Level, ...]

    @classmethod
    def of(cls, spec: str) -> Self:
        bot = load_bot(spec)
        name = Path(split_spec(spec)[0]).name  # Its folders are nobody else's business.
        game = load_game(bot.file.info.own_game(replaces=False), bot.usual_size)
        return cls(bot, name or "The bot", game, levels_of(bot, spec))

    @property
    def title(self) -> str:
        return self.game.title if is_builtin(self.name) else f"{self.game.title}: {self.name}"


def page_contents(exported: Exported, announce: modules.Announce) -> dict[str, Any]:
    """The engine's, with what the page needs to draw boards, study games and read records."""
    file, game = exported.bot.file, exported.game
    config = views.config(game, exported.levels, {game.name: True}, swap=True, bot=file)
    return {
        **engine_contents(exported, announce, _drawing_and_names),
        "config": config | page_credits(file, game, exported.name),
        "hint": asdict(study.HINT),
        "review": {
            "level": asdict(study.REVIEW),
            "positions": study.POSITIONS_PER_REVIEW,
            "verdicts": VERDICTS,
        },
        "sgf": sgf_tables(game),
    }


def engine_contents(
    exported: Exported,
    announce: modules.Announce,
    more: Callable[[Game], dict[str, Any]] = lambda game: {},
) -> dict[str, Any]:
    """They have passed their trial. `more` adds to the facts of each board."""
    bot, game = exported.bot, exported.game
    layers = page_layers(bot.file, game, exported.name)  # Any refusal comes before the wait.
    compiled = {
        "layers": modules.layers_module(fused=False),
        "fusedLayers": modules.layers_module(fused=True),
        "rules": modules.rules_module(game, announce),
        "search": modules.search_module(bot.search_settings(game), announce),
    }
    games = [load_game(game.name, size) for size in game.sizes]
    boards = {each.size: _board(each) for each in games}
    contents = {
        "size": game.size,
        "game": {
            "name": game.name,
            "sizes": in_words(game.sizes),
            "standardSize": game.standard_size,
            "endings": game.endings,
            "refusals": refusals(game.name),
            "whyNoSetup": game.wording.setup,
            "title": game.title,
            "hasSwap": game.has_swap,
            "hasGrey": game.has_grey,
            "setsUpInOrder": sets_up_in_order(game),
            "longestTurn": game.longest_turn,
            "extraMoves": game.extra_moves,
            "planeCount": len(bot.file.info.planes),
        },
        "levels": {level.key: asdict(level) for level in exported.levels},
        "budget": {"visits": bot.budget.visits, "seconds": bot.budget.seconds},
        "style": {
            "variety": bot.style.variety,
            "temperature": bot.style.temperature,
            "fairShare": FAIR_SHARE,
        },
        "layers": layers,
        "areaCap": bot.file.info.architecture.get("area_cap"),
        "modules": {part: b64encode(code).decode() for part, code in compiled.items()},
    }
    try_engine(contents | {"boards": boards}, bot.file, game)
    return contents | {"boards": _packed({g.size: boards[g.size] | more(g) for g in games})}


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
    }


def _drawing_and_names(game: Game) -> dict[str, Any]:
    return {"geometry": geometry(game), "naming": naming(game)}

"""What the page's reader and writer of records are told, so that they need know no game."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import compress
from string import ascii_lowercase
from types import ModuleType
from typing import Any

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Board, Game, load_game
from gonnect.games.contract import STONE_NAMES
from gonnect.play.web import trees
from gonnect.records import game_names, points, sgf_names
from gonnect.records.formats import (
    abstract_play,
    json_records,
    links,
    list_games,
    list_words,
    move_list,
    sgf,
    sgf_dialects,
    t1,
)
from gonnect.records.sgf_writer import APPLICATION, game_number
from gonnect.records.transcripts import guessing, handicaps, transcript

# Their public constants reach the page as they are, so their patterns must suit JavaScript too.
_SHARED = (
    *(abstract_play, json_records, links, list_games, list_words, move_list, sgf, sgf_dialects),
    *(t1, guessing, handicaps, transcript),
)
_TRIAL_GAMES = 20


def sgf_tables(game: Game) -> dict[str, Any]:
    """Those that serve every size."""
    known = sorted(game_names.known_games())
    counts = range(1, game.longest_turn + 1) if points.has_starred_turns(game) else ()
    return {
        **{module.__name__.rpartition(".")[2]: _constants(module) for module in _SHARED},
        "sizes": list(game.sizes),
        "application": APPLICATION,
        "gameNumbers": game_names.GAME_NUMBERS,
        "knownGames": {"".join(game_names.plain_words(name)): name for name in known},
        "commonWords": list(filter(game_names.is_common_word, known)),
        "header": sgf_names.HEADER,
        "pointProperties": sgf_names.POINTS,
        "otherColours": sgf_names.OTHER_COLOURS,
        "whiteOpens": sgf_names.WHITE_OPENS,
        "noSwap": sgf_names.NO_SWAP,
        "maxNodes": trees.MAX_NODES,
        "game": game.name,
        "number": game_number(game),
        "setup": sgf_names.setup_of(game),
        "steps": points.step_pattern(load_game(game.name)),
        # For each length of a turn that is written with a star, the order in which it is played.
        "starred": {n: game.steps_in("*" + ",".join(map(str, range(n)))) for n in counts},
    }


def naming(game: Game) -> dict[str, Any]:
    """How records name the points of one board."""
    return {
        "hasCoordinates": game.geometry.has_coordinates,
        "isLikeGo": points.is_like_go(game),
        "isSymmetric": points.mirror_is_a_symmetry(game),
        "sharesGoals": points.shares_goals(game),
        "abstractPlay": _abstract_play_names(game) if points.has_letterings(game) else None,
    }


def _constants(module: ModuleType) -> dict[str, Any]:
    """A pattern becomes its source and its flags."""
    values = {name: v for name, v in vars(module).items() if name.isupper() and name[0] != "_"}
    return {
        name: [value.pattern, "i" * bool(value.flags & re.IGNORECASE)]
        if isinstance(value, re.Pattern)
        else value
        for name, value in values.items()
    }


@cache
def refusals(name: str) -> dict[str, str]:
    """Why a step is illegal, for each kind of illegal step that has one reason in random games."""
    size, random = load_game(name).sizes[0], np.random.default_rng(0)
    found: dict[str, set[str]] = {}
    for _ in range(_TRIAL_GAMES):
        board = Board(size, name, swap=False)
        while not board.is_over:
            for kind, step in _illegal_steps(board):
                reason = board.game.why_illegal(board.state(), board.game.parse_move(step))
                found.setdefault(kind, set()).add(reason)
            board.step(random.choice(board.legal_steps()))
    return {kind: reasons.pop() for kind, reasons in found.items() if len(reasons) == 1}


def _illegal_steps(board: Board) -> Iterator[tuple[str, str]]:
    """One of each kind. That of `history` is legal where the same stones are set up by hand."""
    game, (black, white, grey) = board.game, map(board.stones, STONE_NAMES.values())
    illegal = set(compress(game.move_names, game.on_board.flat)) - set(board.legal_steps())
    held, by_hand = {*black, *white, *grey}, set()
    with suppress(BadInput):
        by_hand = {
            *Board.from_stones(game.size, black, white, board.turn, game.name, grey).legal_steps()
        }
    empty = illegal - held
    kinds = {"held": illegal & held, "history": empty & by_hand, "empty": empty - by_hand}
    return ((kind, min(steps)) for kind, steps in kinds.items() if steps)


def _abstract_play_names(game: Game) -> dict[str, str]:
    """Our name for each point, under the one that it has at that site."""
    theirs, (rows, columns) = points.Points(game, points.ABSTRACT_PLAY), game.shape
    written = (f"{letter}{row + 1}" for letter in ascii_lowercase[:columns] for row in range(rows))
    return {name: ours for name in written if (ours := theirs.name_or_text(name)) != name}

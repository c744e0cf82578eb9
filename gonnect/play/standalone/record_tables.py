"""What the page's reader and writer of records are told, so that they need know no game."""

from string import ascii_lowercase
from typing import Any

from gonnect.games import Game, load_game
from gonnect.play.web import trees
from gonnect.records import game_names, points, sgf_names
from gonnect.records.sgf_writer import APPLICATION, game_number


def sgf_tables(game: Game) -> dict[str, Any]:
    """Those that serve every size."""
    known = sorted(game_names.known_games())
    counts = range(1, game.longest_turn + 1) if points.has_starred_turns(game) else ()
    return {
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


def _abstract_play_names(game: Game) -> dict[str, str]:
    """Our name for each point, under the one that it has at that site."""
    theirs, (rows, columns) = points.Points(game, points.ABSTRACT_PLAY), game.shape
    written = (f"{letter}{row + 1}" for letter in ascii_lowercase[:columns] for row in range(rows))
    return {name: ours for name in written if (ours := theirs.name_or_text(name)) != name}

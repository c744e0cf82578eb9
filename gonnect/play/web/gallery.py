"""What New game shows of each game: its family, its goal and a picture."""

from functools import cache
from itertools import pairwise

import numpy as np

from gonnect.games import Game, load_game
from gonnect.games.contract import COLOUR_NAMES, STONE_NAMES
from gonnect.games.drawing import svg
from gonnect.games.drawing.layout import layout_of
from gonnect.games.drawing.scene import Scene
from gonnect.games.registry import is_ours, size_within

_FAMILIES = {  # By their homes in `gonnect.games`.
    **dict.fromkeys(("gonnect", "twixt", "square"), "On squares"),
    "hex": "Hex and its kin",
    "y": "Y and its kin",
    "hexagon": "Shapes on a hexagon",
    "star": "Star and its kin",
}
_OUTSIDERS = "Your own"
_MOST_POINTS, _CHAIN_STONES = 50, 6


def entry(name: str) -> dict[str, str]:
    try:
        game = load_game(name)
    except Exception:  # Another package's code can raise anything. Choosing its game says what.
        return {"name": name, "title": name.title(), "goal": "", "family": _OUTSIDERS}
    modules = (kind.__module__.removeprefix("gonnect.games.") for kind in type(game).__mro__)
    families = (_FAMILIES.get(module.partition(".")[0]) for module in modules)
    family = next(filter(None, families), "Others") if is_ours(name) else _OUTSIDERS
    return {"name": name, "title": game.title, "goal": game.wording.goal, "family": family}


@cache
def picture(name: str) -> str:
    """A small board, as SVG. Its stones are not played, for that would compile the rules."""
    game = load_game(name, load_game(name).small_size or size_within(name, _MOST_POINTS))
    layout, random = layout_of(game), np.random.default_rng(list(name.encode()))
    opening = zip(game.move_names, game.opening_stones, strict=False)
    stones = {point: STONE_NAMES[colour] for point, colour in opening if colour}
    links = list[tuple[str, str]]()
    for colour in (STONE_NAMES if game.has_grey else COLOUR_NAMES).values():
        chain = _chain(game, stones, 2 if colour == "grey" else _CHAIN_STONES, random)
        stones |= dict.fromkeys(chain, colour)
        links += pairwise(chain if game.geometry.look == "holes" else ())
    return svg.draw(Scene(layout, stones, links, scores={}, last=(), chain=()))


def _chain(game: Game, stones: dict[str, str], most: int, random: np.random.Generator) -> list[str]:
    """Free points that wander away from the first, each joined to the last."""
    layout = layout_of(game)
    edges = [ends for edge in layout.edges or layout.claims for ends in (edge, edge[::-1])]
    chain, choices = list[str](), [point for point in layout.spots if point not in stones]
    while choices and len(chain) < most:
        chain.append(choices[random.integers(len(choices))])
        barred = {*stones, *chain, *(two for one, two in edges if one in chain[:-1])}
        choices = [two for one, two in edges if one == chain[-1] and two not in barred]
    return chain

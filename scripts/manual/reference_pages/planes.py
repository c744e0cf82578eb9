"""The input planes, in the words of planes.yaml."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from gonnect.games import Game, load_game
from gonnect.games.registry import game_names, is_ours

from .markdown import table

PLANES = Path(__file__).with_name("planes.yaml")
IN_PLANE_NAMES = {
    "SIDE": "(own|opponent)",
    "GOAL": "[a-z]+",
    "EDGE": "(top|bottom|left|right)",
    "AXIS": "(down|across)",
    "N": r"\d",
}


def planes() -> Iterator[str]:
    yield "# Input planes"
    yield (
        "`SIDE` is `own` or `opponent`. A point holds 0 unless its plane says otherwise, and never "
        "less.\n[The bot file](../bot-file.md#planes) defines the terms, such as nearness and goal."
    )
    gonnect, *others = (load_game(name) for name in game_names() if is_ours(name))
    yield from ("## Gonnect", plane_meanings("gonnect", [gonnect]))
    yield from ("## The other games", plane_meanings("kit", others))
    yield "## The order in each game"
    yield "A value of `features` takes the planes of its own row, and of the rows above."
    alike: dict[str, list[str]] = {}
    for game in gonnect, *others:
        order = table(("`features`", "Indices", "Planes"), feature_sets(game))
        alike.setdefault(order, []).append(game.name)
    for order, names in alike.items():
        yield from (f"### {', '.join(names)}", order)


def plane_meanings(section: str, games: Iterable[Game]) -> str:
    texts = yaml.safe_load(PLANES.read_text("utf-8"))[section]
    known = re.sub("[A-Z]+", lambda word: IN_PLANE_NAMES[word[0]], "|".join(texts))
    names = {name for game in games for key in game.feature_sets for name in game.plane_names(key)}
    if unknown := sorted(name for name in names if not re.fullmatch(known, name)):
        raise ValueError(f"{PLANES} must say what these planes hold: {unknown}")
    return table(("Plane", "A point holds"), ((f"`{key}`", str(texts[key])) for key in texts))


def feature_sets(game: Game) -> Iterator[tuple[str, str, str]]:
    first = 0
    for features, end in game.feature_sets.items():
        names = " ".join(game.plane_names(features)[first:])
        yield f"`{features}`", f"{first} to {end - 1}", f"`{names}`"
        first = end

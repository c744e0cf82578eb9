"""What an exported page says that it holds, and under which licences."""

from importlib.metadata import Distribution, distribution, entry_points
from pathlib import Path

from gonnect.games import Game
from gonnect.games.registry import ENTRY_POINTS
from gonnect.inference.bot_file import BotFile

_LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING")


def page_credits(bot: BotFile, game: Game, name: str) -> dict[str, dict[str, str]]:
    """`holds` and `licences`, each a text under a heading."""
    ours, numba = distribution("gonnect-zero"), distribution("numba")
    offers = entry_points(group=ENTRY_POINTS)
    plugins = [offer.dist for offer in offers if offer.name.lower() == game.name and offer.dist]
    sizes = ", ".join(map(str, sorted(set(bot.info.sizes))))
    return {
        "holds": {
            "The game": f"{game.title}, with the rules of {_title([*plugins, ours][0])}.",
            "The bot": f"{name}, trained on size {sizes}. Its checksum starts {bot.checksum[:16]}. "
            "The built-in bots have the program's licence; any other is its trainer's to license.",
            "The program": f"{_title(ours)}, with code that {_title(numba)} compiled in. "
            "All of it is in this file, and nothing is sent anywhere.",
        },
        "licences": {_title(package): _licence(package) for package in (ours, numba, *plugins)},
    }


def _title(package: Distribution) -> str:
    return f"{package.name} {package.version}"


def _licence(package: Distribution) -> str:
    """Its text, or failing that its name."""
    for file in package.files or []:
        is_own = file.parts[0].endswith(".dist-info") or len(file.parts) == 1  # Or in a checkout.
        if is_own and file.stem.upper() in _LICENCE_FILES and Path(str(file.locate())).is_file():
            return file.read_binary().decode(errors="replace").strip()
    stated = (package.metadata.get_all(field, []) for field in ("License-Expression", "License"))
    return next((name for names in stated for name in names), "The package states no licence.")

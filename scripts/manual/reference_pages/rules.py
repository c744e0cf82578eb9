"""Each game's rules, in the words that it shows to its players."""

from collections.abc import Iterator
from pathlib import Path

from gonnect.games import Game, load_game
from gonnect.games.registry import BUILT_IN, in_words

from .markdown import table

PICTURES = Path(__file__).parents[3] / "docs" / "images" / "games"


def rules() -> Iterator[str]:
    games = [load_game(name) for name in BUILT_IN]
    yield "# Rules"
    yield (
        "These are the rules that the web page and the terminal show. [The games](../games.md) "
        "explains swap, and has each game's inventor, its notation and our rulings."
    )
    heads = "Game", "Name", "Sizes", "Standard", "For learning", "Swap", "Endings"
    yield table(heads, map(row, games))
    for game in games:
        yield from section(game)


def heading(game: Game) -> str:
    return game.title.replace("*", r"\*") + f" ({game.name})" * ("*" in game.title)


def row(game: Game) -> tuple[str, ...]:
    anchor = "".join(c for c in heading(game).lower() if c.isalnum() or c in " -").replace(" ", "-")
    return (
        f"[{heading(game)}](#{anchor})",
        f"`{game.name}`",
        in_words(game.sizes),
        str(game.standard_size),
        str(game.small_size or ""),
        "Yes" if game.has_swap else "No",
        ", ".join(f"`{ending}`" for ending in game.endings),
    )


def section(game: Game) -> Iterator[str]:
    yield f"## {heading(game)}"
    if (PICTURES / f"{game.name}.svg").exists():
        yield f'<img src="../images/games/{game.name}.svg" alt="{game.title}" height="260">'
    yield game.wording.goal
    yield "\n".join(f"- **{title}.** {text}" for title, text in game.wording.rules.items())

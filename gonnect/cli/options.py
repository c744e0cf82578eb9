"""Options that several commands share, and what they turn into."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.errors import BadInput

if TYPE_CHECKING:
    from gonnect.games import Game
    from gonnect.players import Analyst, Player
    from gonnect.players.specs import Network

PLAYER_HELP = "random, uct@N, rave@N, builtin[:GAME]@N, PATH@N (run, checkpoint, bot), gtp:COMMAND"
GAMES_HELP = "gonnect, hex, y, havannah, any other in docs/games.md, or a .yaml or .py file"
DEFAULT_HELP = "default: builtin, or rave@10000 where no shipped bot beats it"


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or len(text) > 30 or not least <= int(text) <= most:
            raise ArgumentTypeError(f"{text[:30]!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def positive_number(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1e9:
            return float(text)
    raise ArgumentTypeError(f"{text[:30]!r} is not a number above zero")


class _Swap(BooleanOptionalAction):
    """It notes what was typed, since a default is no fault in a game that has no swap."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None
    ) -> None:
        super().__call__(parser, namespace, values, option)
        namespace.asks_for_swap = namespace.swap


def add_swap(parser: ArgumentParser, *, default: bool | None, text: str = "swap rule") -> None:
    parser.add_argument("--swap", action=_Swap, default=default, help=text)


def check_swap(arguments: Namespace, game: Game) -> None:
    if getattr(arguments, "asks_for_swap", False) and not game.has_swap:
        raise BadInput(f"--swap does not apply: {game.title} has no swap rule")


def add_board(parser: ArgumentParser, *, swap: bool | None = None) -> None:
    """--size and --game; and --swap, with this default, unless it is None."""
    parser.add_argument("--size", type=int, help="board size (default: the bot's, else the usual)")
    parser.add_argument("--game", help=f"{GAMES_HELP} (default: the bot's, else gonnect)")
    if swap is not None:
        add_swap(parser, default=swap)


def add_running(parser: ArgumentParser, *, json: bool = False) -> None:
    """--seed and --device, and --json if asked."""
    parser.add_argument("--seed", type=whole_number(0, 2**63), help="seed for random choices")
    parser.add_argument("--device", default="cpu", help="where bots run: cpu, cuda, mps or auto")
    if json:
        parser.add_argument("--json", action="store_true", help="print one JSON object")


def player(
    spec: str | None, arguments: Namespace, game: str | None = None, size: int | None = None
) -> Player:
    """With no `spec`, the default player of `game` and `size`, or else of --game and --size."""
    from gonnect.games import load_game
    from gonnect.games.registry import DEFAULT_GAME
    from gonnect.players import default_player, load_player

    game = game or arguments.game
    if spec is None:
        spec = default_player(load_game(game or DEFAULT_GAME).name, size or arguments.size)
    return load_player(spec, game=game, seed=arguments.seed, network=network(arguments.device))


def follows_game(spec: str | None) -> bool:
    """Whether it names no game's bot in particular, and so waits for a record to name the game."""
    return spec is None or spec.partition("@")[0].strip().lower() == "builtin"


def network(device: str) -> Network | None:
    """What puts bots on that device. None for the CPU, which needs no torch."""
    if device.lower() == "cpu":
        return None
    from gonnect.inference.cpu import CpuEvaluators
    from gonnect.training.network.backends import evaluators_on

    return None if (found := evaluators_on(device)) is CpuEvaluators else found


def check_plot(path: Path | None) -> None:
    if path:  # matplotlib is slow to import.
        from gonnect.evaluation.pictures.saving import PLOT
        from gonnect.outputs import check_output

        check_output(path, PLOT)


def analyst(
    spec: str | None, arguments: Namespace, game: str | None = None, size: int | None = None
) -> Analyst:
    from gonnect.players import Analyst

    loaded = player(spec, arguments, game, size)
    if not isinstance(loaded, Analyst):
        raise BadInput(f"{spec} does not evaluate positions; use a bot, rave@N or uct@N")
    return loaded


def defaults(arguments: Namespace) -> Callable[[Game], Analyst]:
    """Gives the default player of any board. Each is loaded once."""
    from gonnect.players import default_player

    load = cache(lambda spec, name: analyst(spec, arguments, name))
    return lambda game: load(default_player(game.name, game.size), game.name)


def game_name(arguments: Namespace, players: Iterable[Player | None]) -> str | None:
    """That of --game, else the first bot's."""
    from gonnect.evaluation.matches.sides import game_name_for

    return game_name_for(players, arguments.game)


def game(arguments: Namespace, players: Sequence[Player | None] = ()) -> Game:
    """The game to play: by default on the board that its first bot was last trained on."""
    from gonnect.evaluation.matches.sides import game_for

    chosen = game_for(players, arguments.game, arguments.size)
    check_swap(arguments, chosen)
    return chosen

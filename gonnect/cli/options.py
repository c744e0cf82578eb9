"""Options that several commands share, and what they turn into."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from gonnect.errors import BadInput

if TYPE_CHECKING:
    from gonnect.games import Game
    from gonnect.players import Analyst, Player

PLAYER_HELP = "random, uct@N, rave@N, builtin@N, PATH@N (a run, checkpoint or bot), or gtp:COMMAND"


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


def add_board(parser: ArgumentParser, *, swap: bool | None = None) -> None:
    """--size and --game; and --swap, with this default, unless it is None."""
    parser.add_argument("--size", type=int, help="board size (default: the bot's, else 13)")
    parser.add_argument("--game", default="gonnect", help="the game (default: %(default)s)")
    if swap is not None:
        parser.add_argument("--swap", action=BooleanOptionalAction, default=swap, help="swap rule")


def add_running(parser: ArgumentParser, *, json: bool = False) -> None:
    """--seed and --device, and --json if asked."""
    parser.add_argument("--seed", type=whole_number(0, 2**63), help="seed for random choices")
    parser.add_argument("--device", default="cpu", help="where bots run: cpu, cuda, mps or auto")
    if json:
        parser.add_argument("--json", action="store_true", help="print one JSON object")


def player(spec: str, arguments: Namespace) -> Player:
    from gonnect.players import load_player

    if arguments.device.lower() == "cpu":
        return load_player(spec, seed=arguments.seed)
    from gonnect.training.torch_inference import networks_on

    return load_player(spec, seed=arguments.seed, network=networks_on(arguments.device))


def analyst(spec: str, arguments: Namespace) -> Analyst:
    from gonnect.players import Analyst

    loaded = player(spec, arguments)
    if not isinstance(loaded, Analyst):
        raise BadInput(f"{spec} does not evaluate positions; use a bot, rave@N or uct@N")
    return loaded


def game(arguments: Namespace, players: Iterable[Player] = ()) -> Game:
    """The game to play: by default on the board that the first bot was last trained on."""
    from gonnect.games import load_game
    from gonnect.players.bot import Bot

    trained = (p.file.info.sizes[-1] for p in players if isinstance(p, Bot) and p.file.info.sizes)
    return load_game(
        arguments.game, next(trained, None) if arguments.size is None else arguments.size
    )

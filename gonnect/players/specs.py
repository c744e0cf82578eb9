"""Players by their written names, such as `rave@1000` or `runs/a:best@200,c=1.5`."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.games import Game
from gonnect.inference.bot_file import BotFile
from gonnect.inference.cpu import EvaluatorFactory
from gonnect.players.bot import Bot
from gonnect.players.gtp import GtpPlayer
from gonnect.players.locate import BEST, BUILTIN, is_builtin, locate_bot
from gonnect.players.player import Budget, Player, RandomPlayer
from gonnect.players.rollouts import RolloutPlayer
from gonnect.players.style import Style
from gonnect.randomness import Seed
from gonnect.runs import Run
from gonnect.search import Evaluator

DEFAULT_VISITS = 200
DEFAULT_ROLLOUTS = 1000
MAX_VISITS = 10_000_000
MAX_SECONDS = 86_400
BOTS_ON_DEVICE = 4
_ROLLOUTS = "uct", "rave"
_ENGINE = re.compile(r"gtp(?:,(?P<setting>[^:]*))?:(?P<command>.*)", re.IGNORECASE | re.DOTALL)

Network = Callable[[BotFile], EvaluatorFactory]
"""Puts a bot's network on a device."""


def load_player(
    spec: str | Path = BUILTIN,
    *,
    game: str | None = None,
    seed: Seed = None,
    network: Network | None = None,
) -> Player:
    """The player that `spec` names. A bare `builtin` is the bot of `game`, or else Gonnect's."""
    spec = str(spec).strip()
    if engine := _ENGINE.fullmatch(spec):
        return _engine(spec, engine["command"].strip(), engine["setting"])
    name, options = split_spec(spec)
    budget, settings = _split_options(options)
    if name.lower() == "random":
        if options:
            raise BadInput(f"{spec}: the random player takes no budget or settings")
        return RandomPlayer("random", seed)
    if name.lower() in _ROLLOUTS:
        if settings:
            raise BadInput(f"{spec}: {name} is a fixed yardstick, and takes no settings")
        return RolloutPlayer(name.lower(), _budget(spec, budget, DEFAULT_ROLLOUTS), seed)
    return load_bot(spec, game=game, seed=seed, network=network)


def load_bot(
    spec: str | Path = BUILTIN,
    *,
    game: str | None = None,
    seed: Seed = None,
    network: Network | None = None,
) -> Bot:
    """As `load_player`, where only a network will do."""
    name, options = split_spec(spec := str(spec).strip())
    if _ENGINE.fullmatch(spec) or name.lower() in ("random", *_ROLLOUTS):
        raise BadInput(f"{spec} has no network; name a run, a checkpoint, a bot or builtin")
    budget, settings = _split_options(options)
    limits, style = _budget(spec, budget, DEFAULT_VISITS), _style(spec, settings)
    with _naming_a_player(name):
        file = BotFile.read(locate_bot(name, game))
    full_name = ",".join([f"{name}@{limits}", *settings])
    evaluators = partial(_evaluator, partial(network, file)) if network else None
    bot = Bot(full_name, file, limits, style, evaluators=evaluators, seed=seed)
    if is_builtin(name):
        bot.usual_size = None
    elif name.lower().endswith(BEST):  # It was chosen on the board that its run has reached.
        newest = Run(home_expanded(name[: -len(BEST)])).checkpoints()[-1]
        bot.usual_size = load_bot(newest).usual_size
    return bot


def _evaluator(load: Callable[[], EvaluatorFactory], game: Game, batch: int) -> Evaluator:
    return _on_device(load)(game, batch)


@lru_cache(BOTS_ON_DEVICE)
def _on_device(load: Callable[[], EvaluatorFactory]) -> EvaluatorFactory:
    """Only the bots that played last stay there, or rating a sweep would fill the card."""
    return load()


def split_spec(spec: str) -> tuple[str, str]:
    """What comes before the `@`, and what after. A path may hold an `@` of its own."""
    if _ENGINE.fullmatch(spec):
        return spec, ""
    name, at, options = spec.rpartition("@")
    if not spec.strip("@") or (at and not name):
        raise BadInput(
            f"{spec!r} names no player; try random, rave@1000, builtin or a run's folder"
        )
    is_path = "/" in options or "\\" in options or _exists(spec.removesuffix(BEST))
    return (spec, "") if not at or is_path else (name, options)


def written_budget(spec: str) -> Budget:
    """The budget that a spec spells out. One that leaves it to the default sets no limit."""
    budget, _ = _split_options(split_spec(spec.strip())[1])
    return _budget(spec, budget, DEFAULT_VISITS) if budget.strip() else Budget()


def _split_options(options: str) -> tuple[str, list[str]]:
    first, *rest = options.split(",")
    return ("", [first, *rest]) if "=" in first else (first, rest)


def _engine(spec: str, command: str, setting: str | None) -> GtpPlayer:
    if not command:
        raise BadInput(f"{spec}: after the colon comes the command that starts the engine")
    settings: dict[str, Any] = {}
    for part in [] if setting is None else setting.replace(" ", "").lower().split(","):
        timeout = re.fullmatch(r"timeout=([0-9]*+(?:\.[0-9]++)?)(?<=[0-9])s?", part)
        if timeout and 0 < float(timeout[1]) <= MAX_SECONDS:
            settings["timeout"] = float(timeout[1])
        elif part in ("first=black", "first=white"):
            settings["first"] = part.removeprefix("first=")
        else:
            raise BadInput(
                f"{spec}: an engine's settings are a time in seconds and the colour that opens: "
                "gtp,timeout=90,first=white:COMMAND"
            )
    return GtpPlayer(command, **settings)


def _exists(path: str) -> bool:
    with _naming_a_player(path):
        return home_expanded(path, strict=False).exists()


@contextmanager
def _naming_a_player(path: str) -> Iterator[None]:
    """The system refuses even to look for some paths, such as one that is too long."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path[:60]!r} names no player: {error.strerror}") from None


def _budget(spec: str, text: str, default: int) -> Budget:
    text = text.strip().lower()
    try:
        if text.endswith("s"):
            if 0 < float(text[:-1]) <= MAX_SECONDS:
                return Budget(seconds=float(text[:-1]))
        elif 1 <= int(text or default) <= MAX_VISITS:
            return Budget(visits=int(text or default))
    except ValueError:
        pass
    raise BadInput(
        f"{spec}: after @ come 1 to {MAX_VISITS} visits, as in @200, or up to a day, as in @2s"
    )


def _style(spec: str, settings: list[str]) -> Style:
    known = {key: type(default) for key, default in vars(Style()).items()}
    values: dict[str, Any] = {}
    for setting in settings:
        key, _, text = (part.strip().lower() for part in setting.partition("="))
        if key not in known:
            raise BadInput(f"{spec}: there is no setting {key!r}; there are: {', '.join(known)}")
        try:
            number = float({"true": "1", "false": "0"}.get(text, text))
        except ValueError:
            number = math.nan
        if not 0 <= number <= 100:
            raise BadInput(f"{spec}: {key} takes a number from 0 to 100, not {text!r}")
        if known[key] is int and number % 1:
            raise BadInput(f"{spec}: {key} takes a whole number, not {text!r}")
        values[key] = known[key](number)
    return Style(**values)

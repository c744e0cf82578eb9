"""Where a bot's file is, given a run, a checkpoint or a name."""

from importlib.resources import files
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.games.registry import DEFAULT_GAME, is_ours, load_game
from gonnect.inference.bot_file import BotFile
from gonnect.runs.folder import BOT, Run

BUILTIN = "builtin"
BEST = ":best"


def locate_bot(name: str, game: str | None = None) -> Path:
    """The file for a bot, a checkpoint, a run, `RUN:best` or `builtin:GAME`.

    A bare `builtin` is the bot of `game`, or else Gonnect's.
    """
    if is_builtin(name):
        game = load_game(name.partition(":")[2].strip() or game or DEFAULT_GAME).name
        if not has_shipped_bot(game):
            raise BadInput(f"no bot comes with {game}; to make one: gonnect train game={game}")
        return shipped_bot(game)
    if name.lower().endswith(BEST):
        run = home_expanded(name[: -len(BEST)])
        if not run.is_dir():
            raise BadInput(f"there is no run at {run}")
        best = Run(run).best_checkpoint()
        if best is None:
            raise BadInput(f"{run} has no rated checkpoint; first run: gonnect rate {run}")
        name = str(best)
    path = home_expanded(name, strict=False)
    if path.is_dir() and not (path / BOT).is_file():
        raise BadInput(f"{path} holds no {BOT}: it is not a run or checkpoint, or has none yet")
    if not path.exists():
        raise BadInput(f"there is no bot, checkpoint or run at {path}")
    return path / BOT if path.is_dir() else path


def recall_game(folder: Path, *, is_named: bool) -> None:
    """Make the game of a run or checkpoint known, or refuse one that `is_named` and has changed."""
    for each in folder, *reversed(Run(folder).checkpoints()):
        try:
            bot = BotFile.read(each / BOT)
        except BadInput:
            continue
        if bot.info.version:
            bot.check(load_game(bot.info.own_game(replaces=not is_named)), str(folder))
        return


def is_builtin(name: str) -> bool:
    return name.lower().partition(":")[0] == BUILTIN and not name.lower().endswith(BEST)


def has_shipped_bot(game: str) -> bool:
    return is_ours(game) and shipped_bot(game).is_file()


def shipped_bot(game: str) -> Path:
    """Where the package holds a game's bot, if it has one."""
    return Path(str(files("gonnect.models") / "pretrained" / f"{game}.onnx"))

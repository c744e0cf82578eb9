"""The `gonnect` command. Each subcommand is a module, imported only when it is run."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from gonnect.cli.display import warnings_as_notes
from gonnect.errors import BadInput, Failure
from gonnect.system.stopping import discard_output, stoppable

COMMANDS = {
    "train": "train a bot by self-play",
    "plan": "say what a run would be and what it should buy, without training",
    "report": "say how strong a run is, whether to go on, and what limits its speed",
    "cluster": "start, join or stop a cluster of machines for training",
    "export": "write a run's or checkpoint's bot to one ONNX file, web page or ES module",
    "games": "count the games that a run has kept, or write them as SGF",
    "match": "play two players against each other",
    "rate": "rate checkpoints and players on one Elo scale",
    "solve": "find the exact value of a position on a small board",
    "openings": "map the winning chances of every first move",
    "analyze": "review a game record, or sum many up by player",
    "playtest": "find out how balanced and deep a game is, by training bots for it",
    "play": "play in the terminal",
    "serve": "play in a browser",
    "gtp": "speak the Go Text Protocol, for Go programs",
    "bench": "measure this machine's speed",
}
_HYDRA_COMMANDS = ("train", "plan", "bench")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Returns 0 when done, 2 for bad input, and 1 for any other failure."""
    argv = list(sys.argv[1:] if argv is None else argv)
    is_gtp = argv[:1] == ["gtp"]  # Its client may close stderr.
    return reporting_errors(lambda: _dispatch(argv), by_closed_pipe=not is_gtp)


def reporting_errors(command: Callable[[], None], *, by_closed_pipe: bool = True) -> int:
    try:
        with stoppable(by_closed_pipe=by_closed_pipe), warnings_as_notes():
            command()
            print(end="", flush=True)
    except BrokenPipeError:
        discard_output(1)  # Else it fails at exit.
        return 1
    except (BadInput, Failure, OSError) as error:
        print(f"gonnect: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except ModuleNotFoundError as error:  # As in an install that only plays.
        print(f"gonnect: {error.name} is not installed, and this command needs it", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        with suppress(OSError):  # The terminal may be gone.
            print("gonnect: interrupted", file=sys.stderr)
        return 1
    return 0


def _dispatch(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="gonnect",
        usage="gonnect COMMAND [ARGUMENTS]",
        description="Train, evaluate and play Gonnect bots. Each command has its own --help.",
        epilog="commands:\n" + "\n".join(f"  {n:<10}{text}" for n, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    name = parser.parse_args(argv[:1] or ["--help"]).command
    command = import_module(f"gonnect.cli.{name}")
    if name in _HYDRA_COMMANDS:
        command.main(argv[1:])
        return
    parser = argparse.ArgumentParser(prog=f"gonnect {name}", description=command.__doc__)
    command.add_arguments(parser)
    arguments = parser.parse_args(_joined_negatives(argv[1:]))
    if name != "gtp":  # Some clients read its stderr as if it were answers.
        import_module("gonnect.cli.display").announce_compiling()
    if getattr(arguments, "game", None):  # A file is read once, before any bot or record.
        arguments.game = import_module("gonnect.games.registry").name_of(arguments.game)
    command.run(arguments)


def _joined_negatives(argv: list[str]) -> list[str]:
    """argparse would take the value in `--sprt -10,10` for an option."""
    joined: list[str] = []
    for word in argv:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]+,", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined

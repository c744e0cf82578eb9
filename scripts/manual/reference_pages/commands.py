"""Every command, in the words of its help."""

import argparse
import inspect
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from gonnect.cli import COMMANDS

from .markdown import table


def commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`gonnect COMMAND --help` prints the same. The exit status is 0 when done, 2 for bad "
        "input, and 1 for any other failure.\n[Players](../players.md) says how one is named."
    )
    yield table(("Command", "To"), ((f"[`{n}`](#gonnect-{n})", to) for n, to in COMMANDS.items()))
    for name in COMMANDS:
        module, parser = import_module(f"gonnect.cli.{name}"), argparse.ArgumentParser()
        module.add_arguments(parser)
        yield from (f"## gonnect {name}", inspect.getdoc(module) or "")
        yield table(("Argument", "Meaning"), arguments(parser))


def arguments(parser: argparse.ArgumentParser, prefix: str = "") -> Iterator[tuple[str, str]]:
    """From its actions, since argparse's own layout varies with the terminal and with Python."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for choice in action._choices_actions:
                yield f"`{choice.dest}`", choice.help or ""
                yield from arguments(action.choices[choice.dest], f"{choice.dest} ")
        elif action.dest != "help" and action.help != argparse.SUPPRESS:
            text, default = action.help or "", action.default
            if isinstance(action, argparse.BooleanOptionalAction) and default is not None:
                text, default = text.removesuffix(" (default: %(default)s)"), ("off", "on")[default]
            if default and "default" not in text:
                text += f" (default: {default})"
            yield f"`{prefix}{usage(action)}`", text % vars(action)


def usage(action: argparse.Action) -> str:
    value = "|".join(action.choices or ()) or str(action.metavar or action.dest.upper())
    if action.option_strings:
        return ", ".join(action.option_strings) + f" {value}" * (action.nargs != 0)
    forms: dict[Any, str] = {"?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}
    return forms.get(action.nargs, value)

"""Rewrite docs/reference/ from the source: the settings, commands, Python names and input planes.

    make reference

Its words are the comments of configs/, the commands' help texts, docstrings, and planes.yaml.
"""

import argparse
import ast
import inspect
import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from importlib import import_module
from itertools import takewhile, zip_longest
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path
from typing import Any

import yaml
from pydantic import TypeAdapter

from gonnect.cli import COMMANDS
from gonnect.files.yaml_files import flattened
from gonnect.games import Game, load_game
from gonnect.games.registry import game_names, is_ours
from gonnect.players.style import Style
from gonnect.search.settings import Dirichlet, Gumbel, Pace, Puct
from gonnect.training import load_config
from gonnect.training.plan.request import OPEN
from gonnect.training.stage import Stage

ROOT = Path(__file__).parents[2]
FOLDER, CONFIGS = ROOT / "docs" / "reference", ROOT / "configs"
NOTICE = "<!-- Written by `make reference`. Change the source, and not this file. -->"
GROUPS = {"search": "gumbel", "model": "planned", "optimizer": "muon", "cluster": "local"}
"""With the choice whose file has the defaults."""

# Each public name, with the public members of a class. `*` is all of its fields.
PUBLIC = {
    "gonnect": {
        "Board": "from_stones play undo legal_moves moves __getitem__ stones size turn swapped "
        "can_swap seat_of is_over winner ending winning_chain score links copy initial planes "
        "step legal_steps steps is_mid_turn",
        "VectorEnv": "reset observe legal_mask random_moves step",
        **dict.fromkeys(("load_player", "match", "rate", "read_games"), ""),
        **dict.fromkeys(("BadInput", "IllegalMove"), ""),
    },
    "gonnect.errors": {"UnknownBoard": ""},
    "gonnect.players": dict.fromkeys(("Budget", "Analysis", "Candidate"), "*"),
    "gonnect.records": {
        **dict.fromkeys(("read_record", "parse_record", "list_games"), ""),
        "Record": "board result comments marks variations details",
        **dict.fromkeys(("to_sgf", "to_json", "from_json"), ""),
    },
    "gonnect.training": dict.fromkeys(("load_config", "train", "load_network", "save_bot"), ""),
    "gonnect.training.events": dict.fromkeys(
        ("Started", "Progressed", "Evaluating", "Measured", "Noted", "Ended", "Counters"), "*"
    ),
    "gonnect.models.prediction": {"Prediction": "*"},
    "gonnect.pettingzoo": {"env": ""},
    "gonnect.games.conformance": {"check_game": ""},
}
# Classes that users are given, and need not import.
RETURNED = {
    "Any player": ("gonnect.players.Player", "choose choose_many fork close"),
    "A bot, `rave` or `uct`": ("gonnect.players.Analyst", "analyse analyse_many"),
    "A bot": ("gonnect.players.bot.Bot", "evaluate"),
    "The answer of `evaluate`": ("gonnect.players.answers.Answer", "*"),
    "The result of `match`": ("gonnect.evaluation.matches.result.MatchResult", "*"),
    "A row of `rate`": ("gonnect.evaluation.calls.Rating", "*"),
    "A game of `read_games`": (
        "gonnect.training.storage.archive.StoredGame",
        "board size moves values policies has_policy",
    ),
}
PRIVATE_KEYWORDS = "network", "usual_preset"
UNTYPED = {"": "a mapping", "model": "integer", "optimizer": "number"}
"""By section, what the keys take that a `Stage` leaves to others."""
PLANES = Path(__file__).with_name("planes.yaml")
IN_PLANE_NAMES = {
    "SIDE": "(own|opponent)",
    "GOAL": "[a-z]+",
    "EDGE": "(top|bottom|left|right)",
    "AXIS": "(down|across)",
    "N": r"\d",
}


def pages() -> dict[Path, str]:
    parts = {"settings": settings(), "commands": commands(), "python": python_names()}
    parts["planes"] = planes()
    parts["rules"] = run_path(str(Path(__file__).with_name("rules.py")))["paragraphs"]()
    return {FOLDER / f"{name}.md": "\n\n".join([NOTICE, *parts[name]]) + "\n" for name in parts}


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = heads, ["---"] * len(heads), *rows
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def settings() -> Iterator[str]:
    yield "# Settings"
    yield (
        "The settings of `gonnect train`, `plan` and `bench`, which are named as in "
        "`gonnect train size=7 replay.keep=all`.\n"
        f"A default of `{OPEN}` is chosen by [the plan](../plan.md#the-rule). The defaults are "
        "those of Gonnect on a CPU; [a preset](#preset) changes some.\n"
        "[Methods](../methods.md) has the formulas, and a player has "
        "[settings of its own](#a-bots-settings)."
    )
    defaults: dict[str, Any] = {"schedule": {}, **load_config(usual_preset="cpu").all}
    types, reasons = dict(types_of(Stage)), comments(CONFIGS / "train.yaml")
    for kind in Pace, Puct, Dirichlet, Gumbel:
        reasons |= {f"search.{key}": text for key, text in member_docs(kind).items()}
    for group, usual in GROUPS.items():
        for key, text in comments(CONFIGS / group / f"{usual}.yaml").items():
            reasons[f"{group}.{key}"] = f"{reasons.get(f'{group}.{key}', '')} {text}"
    keys = [key for key in reasons if key in defaults and not key.endswith("_target_")]
    for section in dict.fromkeys(["", "preset", *(key.rpartition(".")[0] for key in keys)]):
        yield f"## {section or 'The run'}"
        if section in ("preset", *GROUPS):
            yield table(("Choice", "For", "Sets"), choices(section))
        rows = [
            (f"`{key}`", types.get(key) or UNTYPED[section], shown(defaults[key]), reasons[key])
            for key in keys
            if key.rpartition(".")[0] == section
        ]
        if rows:
            yield table(("Setting", "Takes", "Default", "Meaning and reason"), rows)
    yield "## A bot's settings"
    yield "They follow a [player](../players.md)'s budget, as in `builtin@400,c=1.5,variety=0`."
    docs = member_docs(Style)
    styles = ((f"`{key}`", shown(value), docs[key]) for key, value in vars(Style()).items())
    yield table(("Setting", "Default", "Meaning"), styles)


def choices(group: str) -> Iterator[tuple[str, str, str]]:
    for path in sorted((CONFIGS / group).glob("*.yaml")):
        lines = path.read_text("utf-8").splitlines()
        header = [line for line in takewhile(is_comment, lines) if "@package" not in line]
        values, reasons = yaml.safe_load("\n".join(lines)), comments(path)
        sets: list[str] = []
        for included in values.pop("defaults", []):
            for key, name in included.items() if isinstance(included, dict) else ():
                sets.append(f"`{key.removeprefix('override /')}={name}`")
        sets += (f"`{key}={spelled(v)}` {reasons[key]}".strip() for key, v in flattened(values))
        text = "The defaults below" if path.stem == GROUPS.get(group) else "<br>".join(sets)
        yield f"`{group}={path.stem}`", uncommented(header), text


def comments(path: Path) -> dict[str, str]:
    """By dotted key: the comment above it and the one beside it, but not the file's header."""
    lines = path.read_text("utf-8").splitlines()
    first = len(list(takewhile(is_comment, lines)))

    def below(node: Any, prefix: str) -> Iterator[tuple[str, str]]:
        for key, value in node.value:
            if isinstance(value, yaml.MappingNode) and value.value:
                yield from below(value, f"{prefix}{key.value}.")
            else:
                at = key.start_mark.line
                above = list(takewhile(is_comment, reversed(lines[first:at])))
                yield prefix + key.value, uncommented([*above[::-1], *lines[at].split("  # ")[1:]])

    return dict(below(yaml.compose("\n".join(lines)), ""))


def is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def uncommented(lines: Iterable[str]) -> str:
    return " ".join(line.lstrip("# ") for line in lines)


def spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def shown(value: Any) -> str:
    return f"`{spelled(value)}`"


def types_of(section: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    for item in fields(section):
        kind: Any = item.type
        if is_dataclass(kind):
            yield from types_of(kind, f"{item.name}.")
        else:
            yield prefix + item.name, type_in_words(TypeAdapter(kind).json_schema())


def type_in_words(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return ", or ".join(sorted(map(type_in_words, schema["anyOf"]), key="`null`".__eq__))
    if "enum" in schema:
        return ", ".join(map(shown, schema["enum"]))
    words = {"boolean": "`true`, `false`", "null": "`null`", "string": "text", "array": "a list"}
    kind = words.get(schema["type"], schema["type"])
    if "minimum" not in schema:
        return kind
    least, most = (f"{schema[end]:,.12g}" for end in ("minimum", "maximum"))
    return f"{kind} from {least}" + f" to {most}" * (schema["maximum"] < 10**15)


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


def python_names() -> Iterator[str]:
    yield "# Python names"
    yield (
        "These names are public, as are those of [the kit](../kit.md) and "
        "[the contract](../contract.md) for writing games. All others are private.\n"
        "[The Python API](../python.md) has examples."
    )
    for module, names in PUBLIC.items():
        yield f"## {module}"
        for name, members in names.items():
            thing = getattr(import_module(module), name)
            yield f"### {name}"
            if inspect.isfunction(thing) or members not in ("", "*"):
                yield f"`{name}{parameters(thing)}`"
            yield from filter(None, [ast.get_docstring(definition(thing))])
            if members:
                yield member_table(thing, members)
    yield "## What the calls return"
    for title, (path, members) in RETURNED.items():
        yield f"### {title}"
        if members == "*":
            yield from filter(None, [ast.get_docstring(definition(resolve_name(path)))])
        yield member_table(resolve_name(path), members)


def member_table(kind: type, members: str) -> str:
    docs = member_docs(kind)
    if members == "*":
        declared = (node for node in definition(kind).body if isinstance(node, ast.AnnAssign))
        types = {ast.unparse(node.target): ast.unparse(node.annotation) for node in declared}
        return table(
            ("Field", "Type", "Meaning"), ((f"`{n}`", f"`{types[n]}`", docs[n]) for n in types)
        )

    def used(name: str) -> str:
        member = getattr(kind, name, None)
        call = parameters(member) if inspect.isfunction(member) or inspect.ismethod(member) else ""
        return f"`[{call[1:-1]}]`" if name == "__getitem__" else f"`{name}{call}`"

    return table(("Member", "Meaning"), ((used(name), docs[name]) for name in members.split()))


def parameters(function: Any) -> str:
    """Without annotations, which each version of Python prints otherwise."""
    public = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
        and not (each.kind is each.KEYWORD_ONLY and each.name in PRIVATE_KEYWORDS)
    ]
    return str(inspect.Signature(public))


def definition(thing: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def member_docs(kind: type) -> dict[str, str]:
    """Of its methods, and of its attributes, whose docstrings are found only in the source."""
    body = definition(kind).body
    made = [line for node in body if getattr(node, "name", "") == "__init__" for line in node.body]
    docs: dict[str, str] = {}
    for nodes in body, made:
        for node, after in zip_longest(nodes, nodes[1:]):
            if isinstance(node, ast.FunctionDef):
                docs.setdefault(node.name, ast.get_docstring(node) or "")
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                has_text = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
                name = ast.unparse(target).removeprefix("self.")
                docs.setdefault(name, after.value.value if has_text else "")
    return docs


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


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8", newline="\n")

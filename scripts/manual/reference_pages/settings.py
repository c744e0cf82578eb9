"""Every setting, in the words of the comments of configs/."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from gonnect.files.yaml_files import flattened
from gonnect.players.style import Style
from gonnect.search.settings import Dirichlet, Gumbel, Pace, Puct
from gonnect.training import load_config
from gonnect.training.plan.request import OPEN
from gonnect.training.stage import Stage

from .markdown import table
from .names import member_docs

CONFIGS = Path(__file__).parents[3] / "configs"
GROUPS = {"search": "gumbel", "model": "planned", "optimizer": "muon", "cluster": "local"}
"""With the choice whose file has the defaults."""

UNTYPED = {"": "a mapping", "model": "integer", "optimizer": "number"}
"""By section, what the keys take that a `Stage` leaves to others."""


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

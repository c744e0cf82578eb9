"""What a YAML file may say of a game, and reading one so that a mistake is named by its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from gonnect.errors import BadInput
from gonnect.files.yaml_files import read_yaml_text

MOST_POINTS, MOST_WIDTH = 500, 32
GAME_NAME = "[a-z][a-z0-9-]{0,39}"
_TAKEN_NAMES = "pass", "swap", "end", "resign", "black", "white", "tt"

Where = tuple[str | int, ...]
"""The keys and indices that lead to a part of a file."""


class Mistake(BadInput):
    def __init__(self, where: Where, problem: str) -> None:
        super().__init__(problem)
        self.where = where


def _point_name(name: str) -> str:
    """A bare number would pass for a move's number in a record."""
    name = f"p{name}" if name.isdecimal() else name
    if not re.fullmatch("[A-Za-z][A-Za-z0-9]{0,5}", name) or name.lower() in _TAKEN_NAMES:
        raise ValueError(f"{name[:20]!r} cannot name a point: use up to six letters and digits")
    return name


def _game_name(name: str) -> str:
    name = re.sub(r"[\s_]+", "-", name.strip().lower())
    if not re.fullmatch(GAME_NAME, name):
        raise ValueError("a game's `name` is a letter, then up to 39 letters, digits and hyphens")
    return name


def _lower_keys(value: Any) -> Any:
    return {key.lower(): part for key, part in value.items()} if isinstance(value, dict) else value


def _split(pattern: str) -> BeforeValidator:
    return BeforeValidator(lambda v: re.findall(pattern, v) if isinstance(v, str) else v)


Name = Annotated[str, AfterValidator(_point_name)]
GameName = Annotated[str, AfterValidator(_game_name)]
Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Index = Annotated[int, Field(ge=0, lt=MOST_WIDTH)]
Edge = Annotated[tuple[Name, Name], _split(r"[^\s,;-]+")]
Names = Annotated[list[Name], _split(r"[^\s,;]+")]


class Design(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: GameName
    like: GameName
    """The game whose rules apply."""
    board: GameName | None = None
    """Without `points`, the game whose board it is, if not `like`."""
    size: int | None = None
    points: dict[Name, Annotated[tuple[Number, Number], _split(r"[^\s,;()]+")]] = Field(
        {}, max_length=MOST_POINTS
    )
    edges: Annotated[list[Edge], _split(r"[^\s,;]+")] = []
    sides: list[Annotated[Names, Field(min_length=1)]] = []
    opening: Annotated[dict[Literal["black", "white"], Names], BeforeValidator(_lower_keys)] = {}
    grid: dict[Name, tuple[Index, Index]] = {}
    """Each point's row and column in the network's input. By default we work them out."""

    def as_text(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


@contextmanager
def reading(path: Path) -> Iterator[Design]:
    """Inside, a `Mistake` gets its line."""
    text = read_yaml_text(path)
    tree = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(tree, yaml.MappingNode):
        raise BadInput(f"{path} should hold `key: value` lines, such as `like: hex`")
    try:  # As plain text, or YAML would take the game `y` for true, and a point `1e3` for 1000.
        values = yaml.BaseLoader("").construct_document(tree)
        yield _validated({"name": path.stem} | _lower_keys(values))
    except Mistake as mistake:
        raise BadInput(f"{path}, line {_line_of(tree, mistake.where)}: {mistake}") from None


def _validated(values: dict[str, Any]) -> Design:
    try:
        return Design.model_validate(values)
    except ValidationError as errors:
        first = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        where, key = first["loc"], str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            problem = f"there is no key {key[:20]!r}; there are: {', '.join(Design.model_fields)}"
        elif first["type"] == "value_error":
            problem = first["msg"].removeprefix("Value error, ")
        elif where == ("points",) and first["type"] == "too_long":
            problem = f"a board has at most {MOST_POINTS} points"
        else:
            problem = f"write `{key}` as in `{key}: {_EXAMPLES[key]}`"
        raise Mistake(where, problem) from None


_EXAMPLES = {
    **{"name": "my-game", "like": "hex", "board": "havannah", "size": "7"},
    **{"points": "{a: [0, 0], b: [1, 0.5]}", "edges": "[[a, b], [b, c]]", "grid": "{a: [0, 3]}"},
    **{"sides": "[[a, b], [b, c], [c, a]]", "opening": "{black: [a], white: [b, c]}"},
}


def _line_of(node: yaml.Node, where: Where) -> int:
    """That of the deepest part that is there."""
    line = node.start_mark.line
    for step in where:
        parts = {}
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                parts[key.value.lower()] = parts[f"p{key.value}"] = key, value
        elif isinstance(node, yaml.SequenceNode):
            parts = {str(index): (item, item) for index, item in enumerate(node.value)}
        if str(step).lower() not in parts:
            break
        start, node = parts[str(step).lower()]
        line = start.start_mark.line
    return line + 1

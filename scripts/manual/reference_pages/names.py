"""The public Python names, in the words of their docstrings."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from itertools import zip_longest
from pkgutil import resolve_name
from typing import Any

from .markdown import table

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

"""The game of a design: a subclass of the game that it is `like`, on its own board."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ValidationError

from gonnect.errors import BadInput
from gonnect.games import registry
from gonnect.games.contract import BLACK, EMPTY, WHITE, Game, kernels_of
from gonnect.games.files import maps
from gonnect.games.files.design import Design, Mistake, reading
from gonnect.games.files.maps import found_in, map_of
from gonnect.games.geometry import Place
from gonnect.games.kit import Graph, GraphGame, reaching
from gonnect.games.kit.planes.bridges import NEIGHBOUR_FACTS
from gonnect.games.kit.planes.position import for_both
from gonnect.games.trial import BrokenGame, course
from gonnect.games.y import poly_y

_FULL_BOARD = "full-board"
_ON_A_MAP = {reaching.observe: maps.observe, poly_y.observe: poly_y.observe}
"""For a kernel of planes, the one that adds those of bridges."""


class Designed(GraphGame):
    own_graph: ClassVar[Graph]
    own_opening: ClassVar[Mapping[Place, int] | None]

    def board(self) -> Graph:
        return self.own_graph

    def opening(self) -> Mapping[Place, int]:
        return super().opening() if self.own_opening is None else self.own_opening

    @cached_property
    def size_name(self) -> str:
        return super().size_name if self.graph.columns else f"{self.area} points"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.design,)


def _unpickled(design: str) -> Game:
    return registry.load_game(registry.register(_game_of(design)))


def read_game(path: Path, *, is_shipped: bool = False) -> type[Game]:
    with reading(path) as design:
        if design.points and not design.grid:
            design.grid = {name: place for place, name in map_of(design).names.items()}
        kind = _game_of(design.as_text())
        if not is_shipped:
            _try_out(kind)
        return kind


@cache
def carried_game(name: str, design: str) -> type[Game]:
    """From the `design` of a bot."""
    try:
        if (kind := _game_of(design)).name != name:
            raise BadInput(f"it is called {kind.name}")
        _try_out(kind)
    except (BadInput, ValidationError) as error:
        cause = error if isinstance(error, BadInput) else "it cannot be read"
        raise BadInput(f"the game {name} that the bot carries is damaged: {cause}") from None
    return kind


def _try_out(kind: type[Game]) -> None:
    if registry.is_ours(kind.name) and registry.load_game(kind.name).design != kind.design:
        raise Mistake(("name",), f"{kind.name} is one of our games; give yours another `name`")
    try:
        course(kind(kind.standard_size))
    except BrokenGame as error:
        raise Mistake(("like",), str(error)) from None
    except BadInput as error:
        raise Mistake(("opening",), str(error)) from None


@cache
def _game_of(text: str) -> type[Game]:
    design = Design.model_validate_json(text)
    model = _kit_game("like", design.like, None if design.points or design.board else design.size)
    graph, size = _board(design, model)
    places = {name.upper(): place for place, name in graph.names.items()}
    traits: dict[str, Any] = {}
    if design.sides or design.points or design.board:
        graph = _with_sides(design, model, graph, places)
        traits = _on_any_board(model, graph)
    traits |= {
        **{"name": design.name, "title": design.name.replace("-", " ").title(), "design": text},
        **{"sizes": (size,), "standard_size": size, "small_size": size},
        **{"own_graph": graph, "own_opening": _opening(design, places)},
    }
    return type(Designed.__name__, (Designed, type(model)), traits | {"__module__": __name__})


def _kit_game(key: str, name: str, size: int | None) -> GraphGame:
    if name not in registry.BUILT_IN:
        raise Mistake(
            (key,), f"there is no game {name!r}; there are: {', '.join(registry.BUILT_IN)}"
        )
    try:
        game = registry.load_game(name, size)
    except BadInput as error:
        raise Mistake(("size",), str(error)) from None
    if not isinstance(game, GraphGame):
        raise Mistake((key,), f"{name} is not made from the kit, so a file cannot build on it")
    return game


def _board(design: Design, model: GraphGame) -> tuple[Graph, int]:
    """With its size, which for a map is the length of its longest side."""
    for key in ("board", "size") if design.points else ("edges", "grid"):
        if getattr(design, key):
            raise Mistake(
                (key,), f"`{key}` {'cannot go with' if design.points else 'needs'} `points`"
            )
    if design.points:
        return map_of(design), min(max(map(len, design.sides), default=0), 19)
    game = _kit_game("board", design.board, design.size) if design.board else model
    if game is not model and (type(game.graph) is not Graph or game.graph.fixed):
        raise Mistake(("board",), f"the board of {game.name} serves only its own rules")
    return game.graph, game.size


def _with_sides(
    design: Design, model: GraphGame, graph: Graph, places: Mapping[str, Place]
) -> Graph:
    if not model.side_counts:
        raise Mistake(
            ("like",),
            f"the rules of {model.name} need its own board and sides; those that fit any are: "
            + ", ".join(
                name
                for name in registry.BUILT_IN
                if getattr(registry.load_game(name), "side_counts", ())
            ),
        )
    given = [found_in(places, names, "sides", n) for n, names in enumerate(design.sides)]
    sides = given or graph.sides
    if len(sides) not in model.side_counts:
        counts = registry.in_words(model.side_counts, "or")
        raise Mistake(("sides",), f"{model.name} takes {counts} `sides`, not {len(sides)}")
    owners = [side.owner for side in model.geometry.sides if side.owner]
    return graph.with_sides(sides, owners or [EMPTY] * len(sides))


def _on_any_board(model: GraphGame, graph: Graph) -> dict[str, Any]:
    """Planes for an irregular board, and a draw for a board that can fill with no winner."""
    traits: dict[str, Any] = {"landmarks": ("seam",) * bool(graph.landmarks.get("seam"))}
    is_irregular = not (graph.row_shift or graph.geometry.has_coordinates)
    observe = kernels_of(type(model))["observe"]
    if is_irregular and observe in _ON_A_MAP:
        safe = replace(model.goals[0], name="safe").planes
        own, theirs = safe[: len(safe) // 2], safe[len(safe) // 2 :]
        near = for_both(*NEIGHBOUR_FACTS)
        traits["last_planes"] = *near[:2], *own, *near[2:], *theirs
        traits["kernels"] = *model.kernels, _ON_A_MAP[observe]
    if _FULL_BOARD not in model.endings:
        endings = {**model.wording.endings, _FULL_BOARD: "The board is full, and it is a draw."}
        rules = {title: text for title, text in model.wording.rules.items() if title != "No draws"}
        wording = replace(model.wording, rules=rules, endings=endings)
        traits |= {"endings": (*model.endings, _FULL_BOARD), "wording": wording}
    return traits


def _opening(design: Design, places: Mapping[str, Place]) -> dict[Place, int] | None:
    stones: dict[Place, int] = {}
    for key, names in design.opening.items():
        colour = BLACK if key == "black" else WHITE
        for index, place in enumerate(found_in(places, names, "opening", key)):
            if stones.setdefault(place, colour) != colour:
                raise Mistake(("opening", key, index), f"{names[index]} has a stone of each colour")
    return stones if design.opening else None

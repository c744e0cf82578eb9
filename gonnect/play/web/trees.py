"""Whole records, as the page opens and saves them."""

from collections.abc import Mapping, Sequence

from gonnect.errors import BadInput
from gonnect.games import Board, Game
from gonnect.play.web import views
from gonnect.play.web.messages import Message, check_game, whole_number
from gonnect.play.web.shapes import geometry
from gonnect.play.web.views import View
from gonnect.records import from_json, list_games, parse_record, to_json, to_sgf

MAX_NODES = 20_000


def open_record(data: bytes, options: Mapping[str, str], offered: Sequence[str]) -> View:
    """Its tree, with a step for the root and each move; or else what must be asked first."""
    assumed = options.get("assume") if options.get("assume") in offered else None
    number, games = whole_number(options, "number"), list_games(data, assumed)
    if number is None and len(games) > 1:
        return {"games": games}
    summary = next((each for each in games if each["number"] == (number or 1)), {})
    game = summary.get("game") or assumed
    if not game and summary.get("moves") and len(offered) > 1:
        return {"is_unnamed": True}
    if game not in offered:  # The reader then refuses a record of another game by its name.
        game = next(name for name in (options.get("game"), *offered) if name in offered)
    size = whole_number(options, "size")
    given = {name: options.get(name) or None for name in ("lettering", "swap_kind")}
    record = parse_record(data, game=game, size=size, number=number, **given)
    tree, start = to_json(record), record.board.initial()
    if len(tree["nodes"]) > MAX_NODES:
        raise BadInput(f"the record has over {MAX_NODES:,} nodes, which is the page's limit")
    _add_steps(tree["nodes"], start)
    return {"record": tree, "geometry": geometry(start.game), "notices": record.notices}


def write_record(message: Message, served: Game) -> View:
    check_game(message.part("game"), served)
    return {"sgf": to_sgf(from_json(message.get("game", dict)))}


def _add_steps(nodes: list[View], start: Board) -> None:
    nodes[0]["step"], boards = views.first_step(start), [start]
    for node in nodes[1:]:
        board = boards[node["parent"]]
        if node["move"]:
            (node["step"],), board = views.steps(board, [node["move"]]), board.copy()
            board.play(node["move"])
        boards.append(board)

"""Whole records, as the page opens and saves them."""

from collections.abc import Mapping

from gonnect.errors import BadInput
from gonnect.games import Board, Game
from gonnect.play.web import views
from gonnect.play.web.messages import Message, whole_number
from gonnect.play.web.shapes import geometry
from gonnect.play.web.views import View
from gonnect.records import from_json, list_games, parse_record, to_json, to_sgf

MAX_NODES = 20_000


def open_record(data: bytes, options: Mapping[str, str], served: Game) -> View:
    """Its tree, with a step for the root and each move; or the file's games, to choose from."""
    number = whole_number(options, "number")
    if number is None and len(games := list_games(data)) > 1:
        return {"games": games}
    size, lettering = whole_number(options, "size"), options.get("lettering") or None
    record = parse_record(data, game=served.name, size=size, lettering=lettering, number=number)
    tree, start = to_json(record), record.board.initial()
    if len(tree["nodes"]) > MAX_NODES:
        raise BadInput(f"the record has over {MAX_NODES:,} nodes, which is the page's limit")
    _add_steps(tree["nodes"], start)
    return {"record": tree, "geometry": geometry(start.game), "notices": record.notices}


def write_record(message: Message) -> View:
    return {"sgf": to_sgf(from_json(message.get("game", dict)))}


def _add_steps(nodes: list[View], start: Board) -> None:
    nodes[0]["step"], boards = views.first_step(start), [start]
    for node in nodes[1:]:
        board = boards[node["parent"]]
        if node["move"]:
            (node["step"],), board = views.steps(board, [node["move"]]), board.copy()
            board.play(node["move"])
        boards.append(board)

"""The routes `load` and `save`: a record as its main line, and the lines that leave it."""

from collections.abc import Mapping

from gonnect.errors import BadInput
from gonnect.games import Board, Game
from gonnect.play.web import views
from gonnect.play.web.messages import Message, read_board, whole_number
from gonnect.play.web.views import View
from gonnect.records import Record, parse_record, to_sgf
from gonnect.records.record import Variation
from gonnect.records.sgf_names import DETAILS, MARKS

MAX_VARIATION_MOVES = 10_000


def load(data: bytes, options: Mapping[str, str], served: Game) -> View:
    record = parse_record(
        data,
        game=served.name,
        size=whole_number(options, "size"),
        lettering=options.get("lettering") or None,
    )
    view, variations = views.whole_game(record.board), _variations(record)
    for field, texts in ("comment", record.comments), ("mark", record.marks):
        for made, text in texts.items():
            view["steps"][made][field] = text
    notices = record.notices.copy()
    if len(variations) < sum(map(len, record.variations.values())):
        notices.append(f"Variations past the first {MAX_VARIATION_MOVES:,} moves are left out.")
    facts = "black", "white", "result", "details"
    return (
        view
        | {"variations": variations, "notices": notices}
        | {fact: getattr(record, fact) for fact in facts}
    )


def save(message: Message, served: Game) -> View:
    record = Record(read_board(message, served), result=message.get("result", str, "") or None)
    record.black, record.white = message.get("black", str, ""), message.get("white", str, "")
    details = Message(message.get("details", dict, {}))
    record.details = {name: details.get(name, str) for name in DETAILS if name in details}
    record.comments = dict(enumerate(message.texts("comments")))
    record.marks = {made: mark for made, mark in enumerate(message.texts("marks")) if mark in MARKS}
    room = MAX_VARIATION_MOVES
    for part in message.parts("variations"):
        variation = Variation(tuple(part.texts("moves")), part.get("comment", str, ""))
        record.variations.setdefault(part.get("after", int), []).append(variation)
        if (room := room - len(variation.moves)) < 0:
            raise BadInput(f"the variations hold over {MAX_VARIATION_MOVES:,} moves, the limit")
    return {"sgf": to_sgf(record)}


def _variations(record: Record) -> list[View]:
    board: Board = record.board.initial()
    found: list[View] = []
    room = MAX_VARIATION_MOVES
    for made, move in enumerate(record.board.moves):
        for variation in record.variations.get(made, []):
            if (room := room - len(variation.moves)) < 0:
                return found
            first, *rest = views.steps(board, variation.moves)
            found.append({"after": made, "steps": [first | {"comment": variation.comment}, *rest]})
        board.play(move)
    return found

"""What `solve`, `openings` and `analyze` share: positions from arguments, and printed results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from gonnect.cli.display import note
from gonnect.errors import BadInput

if TYPE_CHECKING:
    from gonnect.games import Board, Game
    from gonnect.records import Record


def board_after(moves: str | None, game: Game) -> Board:
    """The position after moves that were typed as an argument, in our own lettering."""
    from gonnect.games import Board
    from gonnect.records import parse_record

    if not moves or not moves.strip():
        return Board(game.size, game.name)
    record = parse_record(
        moves, size=game.size, game=game.name, lettering="standard", swap_kind="sides"
    )
    return checked(record, game.size).board


def checked(record: Record, size: int | None) -> Record:
    """Refuse a record that contradicts --size, and pass its notices on."""
    if size not in (None, record.board.size):
        raise BadInput(f"the record is of size {record.board.size}, not {size}")
    for notice in record.notices:
        note(notice)
    return record


def with_swap(record: Record, swap: bool | None) -> Record:
    """Under --swap or --no-swap, if either is given."""
    if swap is False and record.board.took_swap:
        raise BadInput("move 2: swap is illegal with --no-swap")
    if swap is not None:
        record.board.swap = swap
    return record


def print_map(board: Board, labels: Mapping[str, str], chances: Mapping[str, float]) -> None:
    """The board with a label on some points, shaded from red to blue by their chances."""
    from rich.console import Console
    from rich.text import Text

    from gonnect.games.drawing import svg, text
    from gonnect.games.drawing.scene import Scene

    scene = Scene.of(board)
    shades = {point: f"black on {svg.shade(share)}" for point, share in chances.items()}

    def cell(point: str) -> str:
        return f"{labels.get(point) or text.sign(scene, point):>3} "

    console = Console(highlight=False, soft_wrap=True)
    for line in text.pieces(scene.layout, 4, cell):
        console.print(Text.assemble(*((p.text, shades.get(p.point or "", "")) for p in line)))
    if labels.keys() & scene.layout.spots and not board.game.geometry.has_coordinates:
        console.print(Text(f"The points are named:\n{text.plain(scene)}"))
    else:
        for line_of_words in text.notes(scene):
            console.print(Text(line_of_words))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of numbers are aligned right, and the others left."""
    lines = [list(heading), *([str(cell) for cell in row] for row in rows)]
    columns = list(zip(*lines, strict=True))
    widths = [max(map(len, column)) for column in columns]
    sides = [">" if any(cell[:1].isdigit() for cell in column) else "<" for column in columns]
    for line in lines:
        cells = zip(line, sides, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())

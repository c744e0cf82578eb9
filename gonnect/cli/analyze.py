"""Review a game record move by move, or sum many up by player."""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.cli import options
from gonnect.cli.board_tables import checked, print_table, with_swap
from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.evaluation.analysis.review import Review, ReviewedMove
    from gonnect.records import Record

_BAR = 20
_LETTERINGS = ("standard", "with-i", "abstract-play")
_NAME_LENGTH = 40


def add_arguments(parser: ArgumentParser) -> None:
    add, whole = parser.add_argument, options.whole_number
    add(
        "files",
        nargs="+",
        metavar="FILE_OR_FOLDER",
        help="SGF, JSON, T1, a link or a list of moves; - reads standard input",
    )
    add("--player", help=f"a bot, rave@N or uct@N ({options.DEFAULT_HELP})")
    add("--plot", type=Path, metavar="FILE", help="write the graph as .png, .svg or .pdf")
    add(
        "--sgf",
        type=Path,
        metavar="FILE_OR_DIR",
        help="write the game with comments and better lines; for several games, name a folder",
    )
    add("--puzzles", type=Path, metavar="FILE", help="collect the clearest mistakes, as SGF")
    add("--top", type=whole(1, 10_000), default=5, help="mistakes to list (default: %(default)s)")
    add("--size", type=int, help="board size, for a record that gives none")
    add("--game", help=f"{options.GAMES_HELP} (default: the bot's or record's, else gonnect)")
    options.add_swap(parser, default=None, text="whether the players had the swap rule")
    add("--lettering", choices=_LETTERINGS, help="how points are named (default: as they fit)")
    add(
        "--swap-kind",
        choices=("sides", "pieces"),
        help="whether a bare `swap` leaves the first stone or mirrors it (default: as it fits)",
    )
    add("--all", action="store_true", help="review every game of a file that holds several")
    add(
        "--number",
        type=whole(1, 10**6),
        help="which game of a file that holds several (default: 1)",
    )
    options.add_running(parser, json=True)


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.analysis.review import review_game

    spec = None if options.follows_game(arguments.player) else arguments.player
    given = options.analyst(spec, arguments) if spec is not None else None
    is_many = len(arguments.files) > 1 or arguments.all or arguments.puzzles
    if is_many or os.path.isdir(arguments.files[0]):  # noqa: PTH112 (Path's raises.)
        from gonnect.cli import analyze_many

        analyze_many.run(arguments, given)
        return
    (arguments.file,) = arguments.files
    record = _read(arguments, options.game_name(arguments, [given]))
    _check_outputs(arguments)
    game = record.board.game
    analyst = given or options.analyst(arguments.player, arguments, game.name, game.size)
    analyst.check(game)
    with progress("Positions searched", len(record.board.moves) + 1) as advance:
        review = review_game(analyst, record.board, advance)
    _write_outputs(record, review, arguments)
    if arguments.json:
        print(json.dumps(_as_json(record, review, arguments.top)))
    else:
        _print(record, review, arguments.top)


def _read(arguments: Namespace, game: str | None) -> Record:
    from gonnect.records import MAX_BYTES, parse_record, read_record

    choices = {key: getattr(arguments, key) for key in ("size", "lettering", "swap_kind", "number")}
    if arguments.file == "-":
        record = parse_record(sys.stdin.buffer.read(MAX_BYTES + 1), game=game, **choices)
    else:
        record = read_record(arguments.file, game=game, **choices)
    options.check_swap(arguments, record.board.game)
    return checked(with_swap(record, arguments.swap), arguments.size)


def _check_outputs(arguments: Namespace) -> None:
    from gonnect.evaluation.analysis.saving import REVIEW
    from gonnect.outputs import check_output

    options.check_plot(arguments.plot)
    if arguments.sgf:
        check_output(arguments.sgf, REVIEW, Path(arguments.file), arguments.plot)


def _write_outputs(record: Record, review: Review, arguments: Namespace) -> None:
    from gonnect.evaluation.analysis.saving import save_review

    if arguments.sgf:
        save_review(record, review, arguments.sgf)
        note(f"Wrote {arguments.sgf}.")
    if arguments.plot:
        from gonnect.evaluation.pictures.reviews import if_drawable, review_figure
        from gonnect.evaluation.pictures.saving import save_figure

        save_figure(review_figure(review, _title(record, if_drawable)), arguments.plot)
        note(f"Wrote {arguments.plot}.")


def _title(record: Record, shown: Callable[[str], str]) -> str:
    """`shown` makes the record's own words fit for where they are going."""
    from gonnect.files.text import printable

    texts = record.black, record.white, record.result or ""
    black, white, result = (shown(printable(text[:_NAME_LENGTH])) for text in texts)
    sides = f"{black} (Black)" if black else "Black", f"{white} (White)" if white else "White"
    game = record.board.game
    title = f"{' against '.join(sides)}, {game.title} on size {game.size}"
    return f"{title}: {result}" if result else title


def _as_json(record: Record, review: Review, top: int) -> dict[str, Any]:
    return {
        **{"game": record.board.game.name, "size": record.board.size, "player": review.analyst},
        **{"black": record.black, "white": record.white, "result": record.result},
        "moves": [asdict(move) for move in review.moves],
        "mistakes": [asdict(move) for move in review.mistakes[:top]],
        "notices": record.notices,
    }


def _print(record: Record, review: Review, top: int) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(_title(record, lambda text: text.encode(encoding, "replace").decode(encoding)))
    print(f"Reviewed by {review.analyst}. Black starts with {review.black_chances[0]:.0%}.\n")
    print_table(("", "", "move", "Black", "", "best", ""), map(_row, review.moves))
    if not review.mistakes:
        print("\nNo move costs a tenth of the winning chances.")
        return
    print("\nThe worst mistakes:")
    print_table(
        ("", "", "move", "costs", "better"),
        (
            (move.number, move.colour, move.move, f"{move.loss:.0%}", " ".join(move.best_line))
            for move in review.mistakes[:top]
        ),
    )


def _row(move: ReviewedMove) -> tuple[object, ...]:
    bar = ("#" * round(_BAR * move.black_chances)).ljust(_BAR, ".")
    best = "" if move.best == move.move else move.best
    chances = f"{move.black_chances:.0%}"
    return move.number, move.colour, move.move, chances, bar, best, move.verdict or ""

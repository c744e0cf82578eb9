"""Train a bot for each game and size, and compare their balance, draws, depth and flaws."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gonnect.cli import options
from gonnect.cli.board_tables import print_map, print_table
from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.playtest.figures import Report

USUAL_MINUTES, USUAL_POINTS = 10, 64


def add_arguments(parser: ArgumentParser) -> None:
    add, whole = parser.add_argument, options.whole_number
    add("names", nargs="+", metavar="GAME", help=options.GAMES_HELP)
    add("--sizes", "--size", type=_sizes, metavar="7,9", help="default: a small board of each game")
    add(
        "--minutes",
        type=options.positive_number,
        help=f"of training for each board, which measuring adds half to (default: {USUAL_MINUTES})",
    )
    add("--samples", type=whole(1, 10**12), help="the training of each board, in samples")
    add("--games", type=whole(4, 10**5), default=400, help="the most for a figure (%(default)s)")
    add("--html", type=Path, metavar="FILE", help="write the report as one page")
    add("--json", action="store_true", help="print a JSON list")
    add("--folder", type=Path, default="playtests", help="where work is kept (%(default)s)")
    add("--threads", type=whole(1, 1024), help="default: every core")
    add("--seed", type=whole(0, 2**31), default=1, help="default: %(default)s")


def _sizes(text: str) -> list[int]:
    words = text.replace(",", " ").split() or [text]
    return [*dict.fromkeys(map(options.whole_number(1, 99), words))]


def run(arguments: Namespace) -> None:
    from gonnect.games import load_game
    from gonnect.games.registry import is_game_file
    from gonnect.outputs import check_output, output_folder, write_output
    from gonnect.playtest.figures import Report
    from gonnect.playtest.page import PLAYTEST_PAGE, page_of

    if arguments.html:
        check_output(arguments.html, PLAYTEST_PAGE)
    names = dict.fromkeys(arguments.names)
    boards = [(name, size) for name in names for size in _checked_sizes(name, arguments.sizes)]
    from gonnect.playtest.trials import Limits, playtest

    minutes = arguments.minutes or (None if arguments.samples else USUAL_MINUTES)
    limits = Limits(minutes, arguments.samples, arguments.games, arguments.threads, arguments.seed)
    folder, reports = output_folder(arguments.folder), []
    note(f"The work is kept in {folder}. Ctrl-C stops, and the same command goes on.")
    for name, size in boards:
        game = load_game(name, size)  # Again, since two files may give their games one name.
        bot, evidence = playtest(game, folder, limits, progress)
        label = f"{name if is_game_file(name) else game.title}, {game.size_name}"
        reports.append(Report(label, game, bot.info, evidence))
        if arguments.html:
            write_output(arguments.html, PLAYTEST_PAGE, page_of(reports).encode())
    if arguments.json:
        print(json.dumps([report.as_json() for report in reports]))
    else:
        _print(reports)
    if arguments.html:
        note(f"Wrote {arguments.html}.")


def _checked_sizes(name: str, asked: list[int] | None) -> list[int]:
    """A game with only one board plays that. Bad input ends here, before hours of work."""
    from gonnect.games import load_game
    from gonnect.games.conformance import check_game
    from gonnect.games.registry import is_ours, size_within

    game = load_game(name)
    if not asked or len(game.sizes) == 1:
        asked = [game.small_size or size_within(game.name, USUAL_POINTS)]
    sizes = [load_game(name, size).size for size in asked]
    if not is_ours(game.name):
        check_game(name, min(sizes), games=1)
    return sizes


def _print(reports: Sequence[Report]) -> None:
    from gonnect.games import Board
    from gonnect.playtest.figures import side_by_side

    for report in reports:
        print(f"{report.label}\n\nThe opener's chances (%) after each first move, without swap:")
        chances = report.evidence.first_moves
        labels = {move: f"{100 * share:.0f}" for move, share in chances.items()}
        print_map(Board(game=report.game), labels, chances)
        print(f"\nA typical game: {report.typical[0].moves}\n")
        for figure in report.figures:
            if figure.sentence:
                print(f"- {'FLAW: ' * figure.is_flaw}{figure.sentence}")
        print(*(f"- DOUBT: {doubt}\n" for doubt in report.doubts), sep="")
    rows = side_by_side(reports).items()
    print_table(
        ["With 95% intervals", *(report.label for report in reports)],
        ([label, *(figure.shown if figure else "" for figure in row)] for label, row in rows),
    )

"""`gonnect analyze` on several files or a folder: a line for each player."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from functools import cache

from gonnect.cli import options
from gonnect.cli.board_tables import print_table, with_swap
from gonnect.cli.display import note, progress
from gonnect.errors import BadInput
from gonnect.evaluation.analysis.review import review_game
from gonnect.evaluation.analysis.summary import PlayerSummary, Summary
from gonnect.evaluation.collection import Collection
from gonnect.files.text import printable
from gonnect.players import Analyst
from gonnect.records import Record

_HEADING = "player", "games", "won", "moves", "best", "doubtful", "mistakes", "blunders", "lost"
_NAME_LENGTH = 40


def run(arguments: Namespace, given: Analyst | None) -> None:
    for flag in "plot", "sgf", "number":
        if getattr(arguments, flag):
            raise BadInput(f"--{flag} is for one game, and not for several files or a folder")

    @cache
    def judge(name: str) -> Analyst:
        return given or options.analyst(None, arguments, name)

    def checked(record: Record) -> Record:
        if arguments.size not in (None, record.board.size):
            raise BadInput(f"it is of size {record.board.size}, not {arguments.size}")
        options.check_swap(arguments, record.board.game)
        return with_swap(record, arguments.swap)

    collection, summary, games = Collection(arguments.files, note), Summary(), []
    choices = {"size": arguments.size, "lettering": arguments.lettering}
    records = collection.read(checked, game=options.game_name(arguments, [given]), **choices)
    with progress("Games reviewed", None) as advance:
        for name, record in records:
            for notice in record.notices:
                note(printable(f"{name}: {notice}"))
            review = review_game(judge(record.board.game.name), record.board)
            summary.add(record, review)
            about = {"file": name, "black": record.black, "white": record.white}
            worst = [asdict(move) for move in review.mistakes[: arguments.top]]
            games.append(about | {"player": review.analyst, "mistakes": worst})
            advance(1)
    collection.tell(len(games))
    if arguments.json:
        players = [asdict(player) for player in summary.players]
        counts = {"passed_over": collection.passed_over}
        print(json.dumps({"players": players, "games": games} | counts))
    else:
        print_table(_HEADING, map(_row, summary.players))


def _row(player: PlayerSummary) -> tuple[object, ...]:
    encoding, moves = sys.stdout.encoding or "utf-8", max(player.moves, 1)
    name = printable(player.name[:_NAME_LENGTH]).encode(encoding, "replace").decode(encoding)
    return (
        *(name, player.games, player.wins, player.moves, f"{player.best_moves / moves:.0%}"),
        *(player.doubtful, player.mistakes, player.blunders, f"{player.loss / moves:.1%}"),
    )

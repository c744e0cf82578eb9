"""`gonnect analyze` on several files or a folder: a line for each player."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from functools import cache
from pathlib import Path

from gonnect.cli import options
from gonnect.cli.board_tables import print_table, with_swap
from gonnect.cli.display import note, progress
from gonnect.errors import BadInput
from gonnect.evaluation.analysis.puzzles import PUZZLES, Puzzles
from gonnect.evaluation.analysis.review import review_game
from gonnect.evaluation.analysis.saving import ReviewFolder
from gonnect.evaluation.analysis.summary import PlayerSummary, Summary
from gonnect.evaluation.collection import Collection
from gonnect.files.text import printable
from gonnect.games import Game
from gonnect.outputs import check_output
from gonnect.players import Analyst
from gonnect.records import Record

_HEADING = (
    "player",
    "games",
    "won",
    "moves",
    "best",
    "doubtful",
    "mistakes",
    "blunders",
    "lost",
    "most in",
)
_NAME_LENGTH = 40


def run(arguments: Namespace, given: Analyst | None) -> None:
    collection = Collection(arguments.files, note)
    _check(arguments, collection)

    @cache
    def judge(game: Game) -> Analyst:
        analyst = given or options.analyst(arguments.player, arguments, game.name, game.size)
        analyst.check(game)
        return analyst

    def checked(record: Record) -> Record:
        if arguments.size not in (None, record.board.size):
            raise BadInput(f"it is of size {record.board.size}, not {arguments.size}")
        options.check_swap(arguments, record.board.game)
        judge(record.board.game)
        return with_swap(record, arguments.swap)

    summary, puzzles, games, folder = Summary(), Puzzles(), [], None
    choices = {key: getattr(arguments, key) for key in ("size", "lettering", "swap_kind")}
    records = collection.read(checked, game=options.game_name(arguments, [given]), **choices)
    with progress("Games reviewed", None) as advance:
        for place, record in records:
            if arguments.sgf and not folder:  # Only now, so that bad input leaves none behind.
                others = filter(None, [*collection.files, arguments.puzzles])
                folder = ReviewFolder(arguments.sgf, others)
            review = review_game(judge(record.board.game), record.board)
            summary.add(record, review)
            if arguments.puzzles:
                puzzles.add(record, review, str(place._replace(file=Path(place.file.name))))
            about = {"file": str(place), "black": record.black, "white": record.white}
            worst = [asdict(move) for move in review.mistakes[: arguments.top]]
            saved = str(folder.save(record, review, place)) if folder else None
            found = {"mistakes": worst, "notices": record.notices, "sgf": saved}
            games.append(about | {"player": review.analyst} | found)
            advance(1)
    collection.tell(len(games))
    if folder:
        note(f"Wrote {len(games):,} review(s) to {arguments.sgf}.")
    if puzzles:
        puzzles.save(arguments.puzzles)
        note(f"Wrote {len(puzzles):,} puzzle(s) to {arguments.puzzles}.")
    elif arguments.puzzles:
        note(f"No mistake is clear enough for a puzzle, so {arguments.puzzles} was not written.")
    if arguments.json:
        players = [asdict(one) | {"worst_phase": one.worst_phase} for one in summary.players]
        counts = {"passed_over": collection.passed_over, "puzzles": len(puzzles)}
        print(json.dumps({"players": players, "games": games} | counts))
    else:
        print_table(_HEADING, map(_row, summary.players))


def _check(arguments: Namespace, collection: Collection) -> None:
    for flag in "plot", "number":
        if getattr(arguments, flag):
            raise BadInput(f"--{flag} is for one game, and not for several files or a folder")
    if arguments.sgf and arguments.sgf.suffix.lower() == ".sgf":
        raise BadInput("--sgf takes a folder for several games, and a file only for one game")
    if arguments.puzzles and (arguments.puzzles.parent != arguments.sgf or arguments.sgf.exists()):
        check_output(arguments.puzzles, PUZZLES, *collection.files)


def _row(player: PlayerSummary) -> tuple[object, ...]:
    encoding, moves = sys.stdout.encoding or "utf-8", max(player.moves, 1)
    name = printable(player.name[:_NAME_LENGTH]).encode(encoding, "replace").decode(encoding)
    return (
        *(name, player.games, player.wins, player.moves, f"{player.best_moves / moves:.0%}"),
        *(player.doubtful, player.mistakes, player.blunders, f"{player.loss / moves:.1%}"),
        player.worst_phase or "",
    )

"""Count the games that a run has kept, and write them as SGF with what the search made of them."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.records import Record
    from gonnect.training.storage.archive import StoredGame

_LEAST_SHARE = 0.005  # Of a policy, for a move to be listed.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder")
    parser.add_argument("--sgf", type=Path, metavar="DIR", help="write each game to this folder")
    parser.add_argument("--game", metavar="FILE", help="the .py file of the run's game")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.matches.records import RecordFolder
    from gonnect.training.storage.archive import Archive

    archive = Archive(arguments.run, note)
    folder = RecordFolder(arguments.sgf) if arguments.sgf else None
    games = positions = 0
    with progress("games", None) as advance:
        for game in archive.games():
            if folder:
                folder.add(games, _record(game))
            games, positions = games + 1, positions + int(game.has_policy.sum())
            advance(1)
    if not archive.has_its_start:
        note("The run has deleted its older games. With replay.keep=all it would keep them.")
    if archive.passed_over:
        note(f"Passed over {archive.passed_over:,} of {len(archive.files):,} shards.")
    if arguments.json:
        print(
            json.dumps({"games": games, "positions": positions, "passed_over": archive.passed_over})
        )
    else:
        where = f", written to {arguments.sgf}" if folder else ""
        print(f"{games:,} games of {archive.game_name}, with {positions:,} positions{where}.")


def _record(game: StoredGame) -> Record:
    """A turn's comment has a line for each of its steps that was searched."""
    from gonnect.records import Record

    board, comments = game.board.initial(), dict[int, str]()
    names, turn = board.game.move_names, 1
    for move, value, policy in zip(game.moves, game.values.tolist(), game.policies, strict=True):
        best = (-policy).argsort(kind="stable")[: (policy >= _LEAST_SHARE).sum()]
        shares = ", ".join(f"{names[other]} {policy[other]:.2f}" for other in best)
        if shares or value:
            line = f"value {value:+.2f}; policy {shares}" if shares else f"value {value:+.2f}"
            comments[turn] = f"{comments.get(turn, '')}\n{line}".lstrip()
        board.step(names[move])
        turn += not board.is_mid_turn
    return Record(board, comments=comments)

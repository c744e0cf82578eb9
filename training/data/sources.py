"""The games of `data=`, from a run or from records."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.collection import Collection, board_of
from gonnect.files import home_expanded
from gonnect.games import SWAP, Board, Game, contract
from gonnect.games.contract import CAPPED, DRAWN, ON
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import locate_bot
from gonnect.records import Record
from gonnect.records.results import winner_in
from gonnect.runs import Run

from ..replay.games import Games, each_game, unsearched, value_targets
from ..storage.archive import Archive

_LOOKED_AT = 50  # Records, for their board.
_FLAG = re.compile(r"--(game|size)\b")  # Here they are settings.
_MANY_FILES = 1000  # They take long enough to look like a hang.


def usual_board(path: str, game: str | None, size: int | None) -> tuple[str, int] | None:
    """The game and size that a run has reached, or that most of the first records have."""
    with suppress(BadInput):  # It is refused when the games are read.
        if Run(home_expanded(path)).exists:
            info = BotFile.read(locate_bot(path)).info
            return (info.game, info.sizes[-1]) if info.sizes else None
        seen = _boards(path, game=game, size=size)
        ((name, _), _), *_ = seen.most_common()
        sizes = [each for other, each in seen if other == name]
        if len(sizes) > 1:  # Records that give no size may be on that which the others show.
            sizes.sort(key=lambda n: -_boards(path, game=name, size=n, is_assumed=True)[name, n])
        return name, sizes[0]
    return None


def _boards(path: str, **given: Any) -> Counter[tuple[str, int]]:
    found = Collection([path], lambda _: None).read(lambda record: record.board, **given)
    return Counter((board.game.name, board.size) for _, board in islice(found, _LOOKED_AT))


def games_in(
    path: str, game: Game, warn: Callable[[str], None], *, has_teacher: bool
) -> Generator[Games, None, None]:
    """One at a time: a run's newest first, and records in the order of their names."""
    if Run(home_expanded(path)).exists:
        yield from _played(Archive(path, warn), game, warn)
        return
    collection, count = Collection([path], lambda text: warn(_FLAG.sub(r"\1=", text))), 0
    if len(collection.files) > _MANY_FILES:
        warn(f"Reading {len(collection.files):,} files.")
    take = partial(_recorded, game=game, has_teacher=has_teacher)
    try:
        for _, one in collection.read(take, game=game.name, size=game.size, is_assumed=True):
            count += 1
            yield one
    finally:
        collection.tell(count)


def steps_of(board: Board) -> np.ndarray:
    """int16: what the kernels would play to reach a board that was not set up."""
    return np.array([board.game.parse_move(s) for s in board.steps if s != SWAP], np.int16)


def _played(archive: Archive, game: Game, warn: Callable[[str], None]) -> Iterator[Games]:
    if archive.game_name != game.name:
        raise BadInput(f"data={archive.path} holds games of {archive.game_name}, not {game.name}")
    others = 0
    for games in archive.shards(newest_first=True):
        if games.size == game.size:
            yield from reversed([*each_game(games)])
        else:
            others += len(games.lengths)
    if others:
        warn(f"Left out {others:,} games on other boards than {game.size_name}.")
    if archive.passed_over:
        warn(f"Passed over {archive.passed_over:,} of {len(archive.files):,} shards.")


def _recorded(record: Record, game: Game, has_teacher: bool) -> Games:
    """Each move is its own policy target, and the result is every value."""
    board = board_of(record, game)
    if board.is_set_up:
        raise BadInput("it starts from a set-up position, and the replay holds only moves")
    if not len(moves := steps_of(board)):
        raise BadInput("it has no moves")
    if (result := _result(record)) is None and not has_teacher:
        raise BadInput("it has no result, which only a teacher= can stand in for")
    one = unsearched(game, moves, CAPPED if result is None else result)
    policies = np.zeros((len(moves), game.move_count), np.uint8)
    policies[np.arange(len(moves)), moves] = ON
    values = value_targets(game.rules, game.new_state(), one, 1.0, 1.0)
    return one._replace(values=values, has_policy=~one.has_policy, policies=policies)


def _result(record: Record) -> int | None:
    """As the kernels would give it. They know seats, and a record names a colour."""
    board, rules = record.board, record.board.game.rules
    if board.is_over:
        return contract.result(rules, board.state())
    if winner := winner_in(record.result):
        mover = contract.mover(rules, board.state())
        return mover if winner == board.turn else contract.other(mover)
    return DRAWN if (record.result or "").lower() in ("0", "draw") else None

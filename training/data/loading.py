"""From `data=` and `teacher=` to a full `Dataset`."""

import zlib
from collections.abc import Callable
from contextlib import closing

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import load_game

from ..replay.dataset import Dataset
from ..replay.games import Games, joined
from ..sizing import Sizing
from ..stage import Stage
from .sources import games_in
from .teacher import Teacher

HELD_OUT_SHARE = 0.05
_PART_GAMES = 8  # A teacher holds every state of a part at once.


def load_data(config: Stage, sizing: Sizing, note: Callable[[str], None]) -> list[Dataset]:
    """The games to learn from, and those that are held out."""
    game = load_game(config.game, config.size)
    teacher = Teacher(config.teacher, game, sizing) if config.teacher else None
    games = _first_games(config, note)
    is_held_out = _held_out(games, config)
    if teacher:
        note(f"Labelling {len(games):,} games by {config.teacher}.")
    datasets = [Dataset(config.game, config.features, config.replay) for _ in range(2)]
    for dataset, chosen in zip(datasets, (~is_held_out, is_held_out), strict=True):
        parts = _take(games, chosen)
        if teacher:
            teacher.label(parts)
        while parts:
            dataset.add(parts.pop())
    taught, held_out = (~is_held_out).sum(), is_held_out.sum()
    note(f"Learning from {taught:,} games, {len(datasets[0]):,} positions; {held_out:,} held out.")
    return datasets


def _first_games(config: Stage, note: Callable[[str], None]) -> dict[int, Games]:
    """As many as fit in `replay.max_positions`. The rest are never read."""
    game, room = load_game(config.game, config.size), config.replay.max_positions
    kept: dict[int, Games] = {}
    with closing(games_in(str(config.data), game, note, has_teacher=bool(config.teacher))) as games:
        for one in games:
            positions = len(one.moves) if config.teacher else one.positions
            if (room := room - positions) < 0:
                note(f"Only {len(kept):,} of the games fit in replay.max_positions; raise it.")
                break
            if positions:
                kept[len(kept)] = one
    return kept


def _held_out(games: dict[int, Games], config: Stage) -> np.ndarray:
    """By a checksum of the moves, so that no seed, resume or copy moves a game across."""
    sums = np.array([zlib.crc32(one.moves.tobytes()) for one in games.values()], np.int64)
    if len(np.unique(sums)) < 2:
        game = load_game(config.game, config.size)
        raise BadInput(
            f"data={config.data} gives {len(sums)} game(s) of {game}; "
            "it takes two different ones, to learn from and to hold out"
        )
    return sums < np.clip(HELD_OUT_SHARE * 2**32, sums.min() + 1, sums.max())


def _take(games: dict[int, Games], chosen: np.ndarray) -> list[Games]:
    """Each game is let go as it joins a part, so that none is in memory twice."""
    numbers = np.flatnonzero(chosen).tolist()
    starts = range(0, len(numbers), _PART_GAMES)
    return [joined([games.pop(n) for n in numbers[at : at + _PART_GAMES]]) for at in starts]

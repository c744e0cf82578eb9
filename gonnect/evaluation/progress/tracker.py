"""Choosing and storing the evaluation matches of a run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from gonnect.evaluation.matches.pairings import EVEN
from gonnect.evaluation.progress.curve import (
    BASELINE,
    BUILTIN,
    CHECKPOINT,
    REFERENCE,
    Curve,
    halfway,
)
from gonnect.evaluation.rating.ledger import FORMAT_VERSION, Entry, append, conditions_of, entry_of
from gonnect.evaluation.rating.ratings import ELO_PER_LOGIT, Ratings
from gonnect.games import Game
from gonnect.players import Player
from gonnect.players.style import SEARCH_VERSION
from gonnect.runs import Run

_PRECISE = 25  # Elo either way, past which more games would tell a person nothing.
_OUT_OF_REACH = 450, 600  # Elo, during a run and at its end. Wider gaps give sweeps.

Pairing = tuple[str | int, str | int]
"""Of yardsticks by their roles, and checkpoints by their samples."""


class Tracker:
    """All that it knows is in the run's file of evaluation matches."""

    def __init__(
        self,
        run: Run,
        game: Game,
        visits: int,
        yardsticks: Mapping[str, Player],
        load: Callable[[int], Player | None],
        play: Callable[[Player, Player, int], Sequence[float]],
    ) -> None:
        """`load` gives a checkpoint unless it is damaged. `play` gives a match's pair scores."""
        self._path, self._yardsticks = run.evaluation, yardsticks
        self._load, self._play = load, play
        self._conditions = conditions_of(game, EVEN) | {"visits": visits, "search": SEARCH_VERSION}
        self.curve = Curve.read(run)

    def evaluate(self, present: Sequence[int], matches: Iterable[int], *, is_last: bool) -> None:
        """Rate the last of the checkpoints on disk. `matches` gives the games for each in turn."""
        self._enter(present)
        at_hand: list[str | int] = [*self._yardsticks]
        at_hand += [samples for samples in self.curve.checkpoints if samples in present]
        for games in matches:
            pairing = _first_match(self.curve, at_hand) or _best_match(self.curve, at_hand, is_last)
            if not pairing:
                return
            a, b = (self._load(p) if isinstance(p, int) else self._yardsticks[p] for p in pairing)
            if not (a and b):
                at_hand.remove(pairing[1] if a else pairing[0])
            elif scores := self._play(a, b, games):
                self._add(entry_of(self._conditions, a.identity, b.identity, scores))

    def _enter(self, present: Sequence[int]) -> None:
        """The yardsticks, the newest checkpoint, and a reference at about half of its samples."""
        newest = present[-1]
        is_same_scale = self.curve.conditions == self._conditions
        rated = [n for n in self.curve.rated if is_same_scale and n in present and n < newest]
        reference = halfway([*rated, newest])
        if not (reference and abs(math.log2(newest / reference) - 1) < 0.4):
            reference = halfway(present)
        line = {"format_version": FORMAT_VERSION, **self._conditions}
        for role, player in self._yardsticks.items():
            if not is_same_scale or self.curve.players.get(role) != player.identity:
                self._add(line | {"role": role, "player": player.identity, "spec": player.name})
        for role, samples in (CHECKPOINT, newest), (REFERENCE, reference):
            if samples is not None and samples not in rated and (bot := self._load(samples)):
                self._add(line | {"role": role, "player": bot.identity, "samples": samples})

    def _add(self, line: Entry) -> None:
        append(self._path, line)
        self.curve = Curve([*self.curve.lines, line])


def _first_match(curve: Curve, at_hand: Sequence[str | int]) -> Pairing | None:
    """Whoever has not played yet meets the one that is likely to be nearest."""
    checkpoints = [player for player in at_hand if isinstance(player, int)]
    rated = [n for n in checkpoints if curve.has_played(n)]
    wanted = [n for n in (halfway(checkpoints), *checkpoints[-1:]) if n is not None]
    pairings: list[Pairing] = [
        (new, min(rated, key=lambda n: abs(n - new), default=BASELINE)) for new in wanted
    ]
    if rated:
        pairings += [(BASELINE, rated[0]), (BUILTIN, rated[-1])]
    for new, other in pairings:
        is_waiting = new in at_hand and not curve.has_played(new)
        if is_waiting and curve.number(new) != curve.number(other):
            return new, other
    return None


def _best_match(curve: Curve, at_hand: Sequence[str | int], is_last: bool) -> Pairing | None:
    """That which would sharpen the figures most. The last evaluation serves those of the report."""
    if not curve.rated:
        return None
    ratings, newest = _smoothed(curve), curve.rated[-1]
    others = [halfway(curve.rated), *([curve.yardstick] if is_last else curve.specs)]
    contrasts = np.array([curve.contrast(newest, other) for other in others if other is not None])
    players = [player for player in at_hand if curve.has_played(player)]
    numbers = [*map(curve.number, players)]
    gaps = ELO_PER_LOGIT * np.subtract.outer(ratings.logits[numbers], ratings.logits[numbers])
    is_checkpoint = np.array([isinstance(player, int) for player in players])
    is_allowed = (np.abs(gaps) < _OUT_OF_REACH[is_last]) & is_checkpoint[:, None]
    if not (loose := ratings.reaches(contrasts) > _PRECISE).any():
        return None
    # Each figure counts by the share of its own variance that would go.
    gains = np.sum([ratings.gains(contrast[None], 32) for contrast in contrasts[loose]], 0)
    gains = gains[np.ix_(numbers, numbers)] * is_allowed
    if gains.max() < 0.002:
        return None
    first, second = divmod(int(gains.argmax()), len(players))
    return players[first], players[second]


def _smoothed(curve: Curve) -> Ratings:
    """Ratings to choose matches by, with each checkpoint's luck taken out.

    Otherwise a lucky match looks too lopsided to repeat, while an unlucky one is played again.
    """
    logits, numbers = curve.ratings.logits.copy(), [*map(curve.number, curve.rated)]
    alone = np.eye(len(numbers))
    bends, stiffness = np.diff(alone, 2, axis=0), (len(numbers) / 6) ** 4
    logits[numbers] = np.linalg.solve(alone + stiffness * bends.T @ bends, logits[numbers])
    return curve.ratings.assuming(logits)

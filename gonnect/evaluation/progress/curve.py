"""A run's strength: one fit over all of its evaluation matches, and the verdict that follows."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.ledger import FORMAT_VERSION, Entry, is_sound, results_among
from gonnect.evaluation.rating.ratings import Ratings, Results, fit
from gonnect.files import check_version, json_objects
from gonnect.runs import Run

BASELINE, BUILTIN, CHECKPOINT, REFERENCE = "baseline", "builtin", "checkpoint", "reference"
CONDITIONS = "game", "size", "rules", "openings", "visits", "search"
IMPROVING, LEVELLING, UNKNOWN = "improving", "levelling", "unknown"
SMALL_GAIN, USUAL_GAIN = 35, 100  # Elo for a doubling. A healthy run gains 80 to 150.
_LEAST_SPAN = 1.25  # Checkpoints that lie closer together say too little of a doubling.


class Curve:
    """A line is a match, as `rate` stores one, or gives a player its role.

    Only lines under the conditions of the last one count, so a scale has one board.
    """

    def __init__(self, lines: Sequence[Entry]) -> None:
        self.lines = lines
        self.conditions = {key: self.lines[-1].get(key) for key in CONDITIONS} if self.lines else {}
        own = [line for line in self.lines if self.conditions.items() <= line.items()]
        self._matches = [line for line in own if "role" not in line]
        self.specs: dict[str, str] = {}
        """Of the yardsticks, by their roles."""
        self.players: dict[str | int, str] = {}
        """The identity of each yardstick by its role, and of each checkpoint by its samples."""
        for line in (line for line in own if "role" in line):
            if line["role"] in (BASELINE, BUILTIN):
                self.specs[line["role"]], self.players[line["role"]] = line["spec"], line["player"]
                continue
            if line["role"] == CHECKPOINT:  # The run may have gone back to before some.
                for later in [n for n in self.checkpoints if n > line["samples"]]:
                    del self.players[later]
            self.players[line["samples"]] = line["player"]
        played = [match[side] for match in self._matches for side in "ab"]
        self._played = set(played)
        known = [self.players.get(BASELINE, ""), *self.players.values(), *played]
        self._numbers = {identity: n for n, identity in enumerate(dict.fromkeys(known))}

    @classmethod
    def read(cls, run: Run) -> Self:
        path = run.evaluation
        lines = [*json_objects(path.read_text("utf-8-sig", "replace") if path.is_file() else "")]
        for line in lines:
            if isinstance(version := line.get("format_version"), int):
                check_version(path, version, FORMAT_VERSION)
        return cls([line for line in lines if (_is_role if "role" in line else is_sound)(line)])

    @property
    def checkpoints(self) -> list[int]:
        return sorted(player for player in self.players if isinstance(player, int))

    @property
    def rated(self) -> list[int]:
        """The checkpoints that have played."""
        return [samples for samples in self.checkpoints if self.has_played(samples)]

    @property
    def games(self) -> int:
        return sum(2 * len(match["pair_scores"]) for match in self._matches)

    @cached_property
    def ratings(self) -> Ratings:
        results = results_among([*self._numbers], self._matches)
        for role in self.specs:
            _drop_earlier_sweeps(results, self.number(role))
        return fit(len(self._numbers), results)

    def has_played(self, player: str | int) -> bool:
        return self.players.get(player) in self._played

    def number(self, player: str | int) -> int:
        return self._numbers[self.players[player]]

    def contrast(self, player: str | int, other: str | int) -> np.ndarray:
        """For `Ratings.of`: the lead of one over another."""
        alone = np.eye(len(self._numbers))
        return alone[self.number(player)] - alone[self.number(other)]

    def elo(self, against: str = BASELINE, samples: int | None = None) -> Estimate | None:
        """Of a rated checkpoint, by default the newest."""
        if not (self.rated and self.has_played(against)):
            return None
        return self.ratings.of(
            self.contrast(self.rated[-1] if samples is None else samples, against)
        )

    @property
    def yardstick(self) -> str:
        """The shipped bot once it is within reach, since that lets any two runs be compared."""
        elo = self.elo(BUILTIN)
        return BUILTIN if elo and math.isfinite(elo.reach) else BASELINE

    @cached_property
    def gain(self) -> Estimate | None:
        """What the last doubling of the samples gained."""
        if (earlier := halfway(self.rated)) is None:
            return None
        newest = self.rated[-1]
        lead = self.ratings.of(self.contrast(newest, earlier))
        return Estimate(*(elo / math.log2(newest / earlier) for elo in lead))

    @property
    def verdict(self) -> str:
        if self.gain and self.gain.elo < SMALL_GAIN and self.gain.high < USUAL_GAIN:
            return LEVELLING
        return IMPROVING if self.gain and self.gain.low > 0 else UNKNOWN


def halfway(checkpoints: Sequence[int]) -> int | None:
    """That which is nearest to half of the last one's samples, if any will do."""
    earlier = [n for n in checkpoints if 0 < n * _LEAST_SPAN <= checkpoints[-1]]
    return min(earlier, key=lambda n: abs(math.log2(checkpoints[-1] / n) - 1), default=None)


def _drop_earlier_sweeps(results: Results, yardstick: int) -> None:
    """A sweep is fitted as half a game short, so several would draw the swept players together."""
    own = [pairing for pairing in results if yardstick in pairing]
    scores = {s if pairing[0] == yardstick else 1 - s for pairing in own for s in results[pairing]}
    if scores in ({0}, {1}):
        for pairing in own[:-1]:
            del results[pairing]


def _is_role(line: Entry) -> bool:
    match line:
        case {"player": str(), "role": "baseline" | "builtin", "spec": str()}:
            return True
        case {"player": str(), "role": "checkpoint" | "reference", "samples": int(samples)}:
            return 0 <= samples < 2**63
    return False

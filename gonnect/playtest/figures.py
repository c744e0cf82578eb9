"""From evidence to figures, each with its 95% interval and a plain sentence."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import stats

from gonnect.evaluation.matches.statistics import Estimate, estimate, share_interval
from gonnect.games import Game
from gonnect.inference.bot_file import BotInfo
from gonnect.playtest.evidence import STRENGTHS, WEAKER, YARDSTICK, Evidence, Played

_LOPSIDED = 0.6  # A seat that surely scores more has a real advantage.
_DRAWISH = 0.1
_SHALLOW = 25  # Elo for a doubling.
_LEAD = 0.1  # A player leads when the chances are this far from even.
_BEST = STRENGTHS[-1]


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of_share(cls, scores: Sequence[float]) -> Self:
        return cls(sum(scores) / len(scores), *share_interval(sum(scores), len(scores)))

    @classmethod
    def of_games(cls, games: Sequence[Played]) -> Self:
        return cls.of_share([game.score for game in games])

    @classmethod
    def of_mean(cls, counts: Sequence[int]) -> Self:
        mean, reach = np.mean(counts), stats.t.ppf(0.975, len(counts) - 1) * stats.sem(counts)
        return cls(float(mean), float(max(mean - reach, 0)), float(mean + reach))

    def __format__(self, form: str) -> str:
        form = form or ".0%"
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})"


class Figure(NamedTuple):
    label: str
    shown: str
    sentence: str = ""
    is_flaw: bool = False


@dataclass(frozen=True)
class Report:
    """Of one game on one board."""

    label: str
    game: Game
    bot: BotInfo
    evidence: Evidence

    @cached_property
    def opener(self) -> dict[int, Interval]:
        return {visits: Interval.of_games(games) for visits, games in self.evidence.plain.items()}

    @cached_property
    def with_swap(self) -> dict[int, Interval]:
        return {n: Interval.of_games(games) for n, games in self.evidence.with_swap.items()}

    @cached_property
    def draws(self) -> Interval:
        return Interval.of_share([game.score == 0.5 for game in self.evidence.strongest])

    @cached_property
    def lengths(self) -> Interval:
        return Interval.of_mean([_length(game) for game in self.evidence.strongest])

    @cached_property
    def endings(self) -> dict[str, Interval]:
        found = [game.ending for game in self.evidence.strongest]
        kinds = (kind for kind, _ in Counter(found).most_common())
        return {kind: Interval.of_share([ending == kind for ending in found]) for kind in kinds}

    @cached_property
    def fairest(self) -> dict[str, Interval]:
        """The opener's share after each, the most even first. The map breaks ties."""
        shares = {move: Interval.of_games(games) for move, games in self.evidence.openings.items()}
        return dict(sorted(shares.items(), key=lambda item: abs(item[1].value - 0.5)))

    @cached_property
    def depth(self) -> Estimate:
        return Estimate(*(elo / math.log2(_BEST / WEAKER) for elo in _elo(self.evidence.depth)))

    @cached_property
    def lead_changes(self) -> Interval:
        leads = ([c > 0.5 for c in one if abs(c - 0.5) > _LEAD] for one in self.evidence.courses)
        return Interval.of_mean([sum(a != b for a, b in pairwise(one)) for one in leads])

    @cached_property
    def mirror(self) -> tuple[str, Interval] | None:
        """The way of copying that scores best."""
        shares = {
            f"as the {seat} player, by {name}": Interval.of_games(games[parity::2])
            for name, games in self.evidence.mirrors.items()
            for parity, seat in ((1, "second"), (0, "first"))
        }
        return max(shares.items(), key=lambda item: item[1].value, default=None)

    @cached_property
    def exact(self) -> tuple[int | None, int | None]:
        """The opener's result under perfect play, without swap and with it."""
        values = [*self.evidence.exact.values()]
        known = [value for value in values if value is not None]
        is_whole = bool(known) and len(known) == len(values)
        plain = max(known) if is_whole or 1 in known else None
        swapped = max(-abs(value) for value in known) if is_whole or 0 in known else None
        return plain, swapped if self.game.has_swap else None

    @cached_property
    def typical(self) -> tuple[Played, list[float]]:
        """Of the commonest result and ending, and nearest to the mean length; with its course."""
        games = [*zip(self.evidence.strongest, self.evidence.courses, strict=False)]
        [(usual, _)] = Counter(game[:2] for game, _ in games).most_common(1)
        alike = (pair for pair in games if pair[0][:2] == usual)
        return min(alike, key=lambda pair: abs(_length(pair[0]) - self.lengths.value))

    @cached_property
    def doubts(self) -> list[str]:
        """Why the figures should not be trusted yet."""
        evidence, found = self.evidence, []
        against, chances = _elo(evidence.yardstick), evidence.first_moves
        proved = [
            (chances[m], v) for m, v in evidence.exact.items() if v is not None and m in chances
        ]
        wrong = sum(
            abs(2 * chance - 1 - value) >= (1 if value else 0.5) for chance, value in proved
        )
        is_right = len(proved) == len(chances) and not wrong
        if against.elo < 0 or (against.low <= 0 and not is_right):
            found.append(
                f"The bot is not clearly stronger than {YARDSTICK}, which knows only the rules. "
                "Unless the board is so small that both play it well, give it more minutes."
            )
        if wrong > len(proved) / 10:
            found.append(f"The bot misjudges {wrong} of the {len(proved)} solved first moves.")
        if (misses := self._map_misses()) > len(self.fairest) / 2:
            found.append(
                f"{misses} of the {len(self.fairest)} first moves that were played out went far "
                "otherwise than the map says. Trust its regions, and not its numbers."
            )
        if (
            (swapped := self.with_swap.get(_BEST))
            and swapped.low > 0.45
            and swapped.value > _LOPSIDED
        ):
            found.append("The opener leads in spite of swap, so the bot misjudges when to swap.")
        if 4 * (distinct := len({game.moves for game in evidence.strongest})) < self.games:
            found.append(f"Only {distinct} of {self.games} games differ, so they show few lines.")
        return found

    @property
    def games(self) -> int:
        return len(self.evidence.strongest)

    @cached_property
    def figures(self) -> list[Figure]:
        return [
            *self._balance(),
            *self._course(),
            *self._mirroring(),
            *self._proofs(),
            *self._bot(),
        ]

    def as_json(self) -> dict[str, Any]:
        evidence, (plain, swapped) = self.evidence, self.exact
        how, mirror = self.mirror or (None, None)
        return {
            **{"game": self.game.name, "size": self.game.size, "version": self.game.version},
            "games": self.games,
            **self._shares(_BEST),
            **_keyed("draw_share", self.draws),
            **_keyed("mean_moves", self.lengths),
            "fairest": [*self.fairest],
            **_keyed("depth", self.depth),
            **_keyed("lead_changes", self.lead_changes),
            **_keyed("mirror_share", mirror),
            "mirror": how,
            "strengths": [{"visits": visits, **self._shares(visits)} for visits in STRENGTHS],
            "endings": {kind: _keyed("share", share) for kind, share in self.endings.items()},
            "first_moves": evidence.first_moves,
            "played_out": {move: _keyed("share", share) for move, share in self.fairest.items()},
            "exact": {"value": plain, "value_with_swap": swapped, "moves": evidence.exact},
            "typical_game": self.typical[0].moves.split(),
            "samples": self.bot.compute["samples"],
            **_keyed("yardstick_elo", _elo(evidence.yardstick)),
            "flaws": [figure.sentence for figure in self.figures if figure.is_flaw],
            "doubts": self.doubts,
        }

    def _shares(self, visits: int) -> dict[str, float | None]:
        plain = _keyed("opener_share", self.opener[visits])
        return plain | _keyed("opener_share_with_swap", self.with_swap.get(visits))

    def _map_misses(self) -> int:
        chances, shares = self.evidence.first_moves, self.fairest.items()
        return sum(not share.low - 0.2 < chances[move] < share.high + 0.2 for move, share in shares)

    def _balance(self) -> Iterator[Figure]:
        for rule, shares in ("without swap", self.opener), ("with swap", self.with_swap):
            for visits, share in shares.items():
                label = f"Opener {rule}, {visits} visits"
                if visits != _BEST:
                    yield Figure(label, f"{share}")
                    continue
                is_lopsided = share.low > _LOPSIDED or share.high < 1 - _LOPSIDED
                # Swap cures an opener's advantage. If one is left, the bot misjudges swap.
                is_cured = self.game.has_swap and share.value > 0.5
                words = _advantage(share, shares[STRENGTHS[0]], is_lopsided)
                sentence = f"{rule.capitalize()}, {words}"
                if shares is self.with_swap and is_lopsided and share.value < 0.5:
                    sentence += " No first move is fair to a player who knows this board so well."
                yield Figure(label, f"{share}", sentence, is_lopsided and not is_cured)
        move, share = next(iter(self.fairest.items()))
        others = "; ".join(f"{other} {share}" for other, share in [*self.fairest.items()][1:])
        sentence = f"Played out, the fairest first move is {move}, where the opener scores {share}."
        sentence += f" Then: {others}." * bool(others)
        if is_flaw := all(each.low > _LOPSIDED for each in self.fairest.values()):
            sentence += " The opener wins even after these, so no opening is fair."
        yield Figure("Fairest first move", f"{move}: {share}", sentence, is_flaw)

    def _course(self) -> Iterator[Figure]:
        draws, depth, changes = self.draws, self.depth, self.lead_changes
        sentence = f"{draws} of games are drawn." if draws.value else "No game was drawn."
        yield Figure("Draws", f"{draws}", sentence, draws.low > _DRAWISH)
        counts, points = [*map(_length, self.evidence.strongest)], self.game.area
        sentence = (
            f"Games last {min(counts)} to {max(counts)} moves, on a board of {points} points."
        )
        yield Figure("Moves in a game", f"{self.lengths:.1f}", sentence)
        for kind, share in self.endings.items():
            yield Figure(f"Ended by {kind}", f"{share}")
        if depth.high < _SHALLOW:
            sentence = "More search gains almost nothing: the bot has little left to find out."
        elif depth.low > 0:
            sentence = f"Thinking pays: each doubling of search gains about {depth.elo:.0f} Elo."
        else:
            sentence = "These games do not show whether more search gains anything."
        shown = f"{depth.elo:+.0f} ({depth.span})"
        yield Figure("Elo for a doubling", shown, sentence, depth.high < _SHALLOW)
        sentence = f"The lead changes {changes.value:.1f} times a game, as the bot sees it."
        yield Figure("Changes of lead", f"{changes:.1f}", sentence)

    def _mirroring(self) -> Iterator[Figure]:
        label = "Copying the opponent"
        if self.mirror is None:
            yield Figure(label, "no mirror", "The board has no mirror by which to copy moves.")
            return
        how, share = self.mirror
        if is_flaw := share.value >= 0.45 and share.low > 0.25:
            sentence = f"{label} {'wins' if share.low > 0.5 else 'holds its own'}, {how}."
        else:
            sentence = f"{label} {'loses' if share.high < 0.5 else 'is not shown to win'}."
        yield Figure(label, f"{share}", sentence, is_flaw)

    def _proofs(self) -> Iterator[Figure]:
        results = {1: "the opener wins", 0: "it is a draw", -1: "the second player wins"}
        (plain, swapped), values = self.exact, Counter(self.evidence.exact.values())
        if plain is None:
            yield Figure("Perfect play", "unknown")
            return
        sentence = f"It is proved that without swap {results[plain]}"
        sentence += f", and with swap {results[swapped]}." if swapped is not None else "."
        if values[1]:
            least = "At least " if values[None] else ""
            sentence += f" {least}{values[1]} of the {values.total()} first moves win."
        yield Figure("Perfect play", results[plain], sentence)

    def _bot(self) -> Iterator[Figure]:
        against, compute = _elo(self.evidence.yardstick), self.bot.compute
        yield Figure(f"Bot's Elo over {YARDSTICK}", f"{against.elo:+.0f} ({against.span})")
        yield Figure(
            "Training", f"{compute['seconds'] / 60:.1f} min, {compute['samples']:,} samples"
        )
        yield Figure("Games at each strength", str(self.games))


def _advantage(share: Interval, weakest: Interval, is_lopsided: bool) -> str:
    if share.low <= 0.5 <= share.high:
        return f"neither player is shown to have an advantage: the opener scores {share}."
    who = "opener" if share.value > 0.5 else "second player"
    words = f"the {who} {'wins' if is_lopsided else 'has an edge'}: the opener scores {share}."
    grows = share.low > weakest.high if share.value > 0.5 else share.high < weakest.low
    return words + " That advantage grows with skill." * grows


def _length(game: Played) -> int:
    return len(game.moves.split())


def _elo(games: Sequence[Played]) -> Estimate:
    return estimate([(a.score + b.score) / 2 for a, b in zip(games[::2], games[1::2], strict=True)])


def _keyed(key: str, figure: Sequence[float] | None) -> dict[str, float | None]:
    """For JSON, which has no infinity."""
    values = (v if math.isfinite(v) else None for v in figure or [math.nan] * 3)
    return dict(zip((key, f"{key}_low", f"{key}_high"), values, strict=True))


def side_by_side(reports: Sequence[Report]) -> dict[str, list[Figure | None]]:
    """A row for each label. One that only a later report has follows its forerunner there."""
    labels: list[str] = []
    for report in reports:
        at = 0
        for label, *_ in report.figures:
            if label not in labels:
                labels.insert(at, label)
            at = labels.index(label) + 1
    columns = [{figure.label: figure for figure in report.figures} for report in reports]
    return {label: [column.get(label) for column in columns] for label in labels}

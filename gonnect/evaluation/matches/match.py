"""Matches between two players, over pairs of games with the seats exchanged, on every core."""

import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from gonnect.errors import BadInput, IllegalMove
from gonnect.evaluation.matches.openings import shuffled_openings
from gonnect.evaluation.matches.pairings import (
    EVEN,
    OWN,
    RANDOM,
    Openings,
    even_openings,
    kind_of,
    random_openings,
)
from gonnect.evaluation.matches.statistics import Estimate, Sprt, estimate
from gonnect.games import Board, Game
from gonnect.games.board import other_colour
from gonnect.players import Player
from gonnect.players.player import Forfeit, Resignation
from gonnect.randomness import Seed
from gonnect.system.hardware import usable_cores
from gonnect.system.threads import end_if_abandoned, in_threads

MAX_GAMES = 1_000_000
GAMES_PER_TABLE = 64
GAMES_PER_TABLE_ON_DEVICE = 128


@dataclass
class MatchGame:
    """Games 2k and 2k + 1 are a pair. A opens the first, and B the second."""

    number: int
    board: Board
    forfeit: str | None = None
    """The crash, time-out or illegal move by which the player to move lost."""
    resigned: bool = False
    """Whether the player to move gave up."""

    @property
    def a_colour(self) -> str:
        """A's colour now, after any swap."""
        return "black" if (self.number % 2 == 0) != self.board.swapped else "white"

    @property
    def is_over(self) -> bool:
        """A game that nobody can win is not played out."""
        return self.forfeit is not None or self.resigned or self.board.is_over or self.board.is_dead

    @property
    def winner(self) -> str | None:
        if self.forfeit is not None or self.resigned:
            return other_colour(self.board.turn)
        return self.board.winner

    @property
    def ending(self) -> str:
        if self.forfeit is not None or self.resigned:
            return "resignation" if self.resigned else "forfeit"
        return self.board.ending or "dead-draw"

    @property
    def score(self) -> float:
        """A's: 1, 0, or a half."""
        return 0.5 if self.winner is None else float(self.winner == self.a_colour)


@dataclass(frozen=True)
class Tally:
    """From A's side."""

    wins: int
    losses: int
    draws: int

    @classmethod
    def of(cls, games: list[MatchGame]) -> "Tally":
        scores = Counter(game.score for game in games)
        return cls(scores[1.0], scores[0.0], scores[0.5])

    def __str__(self) -> str:
        return f"{self.wins} won, {self.losses} lost, {self.draws} drawn"


@dataclass
class Match:
    """The games in the order in which they started, up to the first that is unfinished."""

    openings: str
    """Their kind."""
    games: list[MatchGame] = field(default_factory=list)
    pair_scores: list[float] = field(default_factory=list)
    verdict: str | None = None
    """The sequential test's, if there was one and it ended."""

    @property
    def tally(self) -> Tally:
        return Tally.of(self.games)

    @property
    def score(self) -> float:
        return float(np.mean([game.score for game in self.games]))

    @property
    def elo(self) -> Estimate:
        return estimate(self.pair_scores, self.games[-1].score if len(self.games) % 2 else None)

    @property
    def distinct_games(self) -> int:
        return len({tuple(game.board.moves) for game in self.games})

    @property
    def swaps(self) -> int:
        return sum(game.board.took_swap for game in self.games)

    @property
    def forfeits(self) -> Tally:
        """A's wins are B's forfeits."""
        return Tally.of([game for game in self.games if game.forfeit is not None])

    @property
    def played_out(self) -> list[float]:
        """The scores of the pairs without a forfeit: only they tell of the players' strength."""
        pairs = zip(self.pair_scores, self.games[::2], self.games[1::2], strict=False)
        return [score for score, *games in pairs if all(game.forfeit is None for game in games)]

    def tallies_by(self, attribute: str) -> dict[str, Tally]:
        """Split by an attribute of the games, such as `a_colour` or `ending`."""
        kinds = sorted({getattr(game, attribute) for game in self.games})
        return {k: Tally.of([g for g in self.games if getattr(g, attribute) == k]) for k in kinds}


def check_match(a: Player, b: Player, game: Game, games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise BadInput(f"a match has 1 to {MAX_GAMES} games, not {games}")
    a.check(game)
    b.check(game)


def play_match(
    a: Player,
    b: Player,
    game: Game,
    games: int,
    *,
    swap: bool = False,
    openings: Openings = "",
    sprt: Sprt | None = None,
    seed: int | None = None,
    threads: int | None = None,
    stop: threading.Event | None = None,
    on_game: Callable[[MatchGame], None] = lambda game: None,
) -> Match:
    """Play up to `games`, by default from even openings. With swap the players open themselves.

    `on_game` hears of each game as it ends, one thread at a time.
    """
    check_match(a, b, game, games)
    threads = min(threads or usable_cores(), games) if a.forks_apart and b.forks_apart else 1
    tables, width = threads, GAMES_PER_TABLE if a.batched and b.batched else 1
    if width > 1 and (a.on_device or b.on_device):  # A table is a batch, so each is kept full.
        width = GAMES_PER_TABLE_ON_DEVICE
        tables = min(threads, max(1, games // width))
    seeds = np.random.SeedSequence(seed)
    referee = _Referee(kind_of(openings, swap), sprt, on_game, stop or threading.Event())
    starts = _starts((a, b), game, games, swap, openings, *seeds.spawn(1))
    # Each table has its own share of the games, so that a seed gives the same match again.
    shares = [
        itertools.islice(branch, index, None, tables)
        for index, branch in enumerate(itertools.tee(itertools.islice(starts, games), tables))
    ]
    with ExitStack() as stack:

        def team(player: Player) -> list[Player]:
            """A player on the CPU has all of its table's threads."""
            count = 1 if player.on_device else threads // tables
            forks = [stack.enter_context(closing(player.fork(s))) for s in seeds.spawn(count)]
            for fork in forks:
                fork.cores = 1
            return forks

        jobs = [partial(_play, team(a), team(b), share, width, referee) for share in shares]
        in_threads(jobs, until=referee.is_done)
    return referee.match


def _starts(
    players: Sequence[Player], game: Game, games: int, swap: bool, openings: Openings, seed: Seed
) -> Iterator[MatchGame]:
    if (kind := kind_of(openings, swap)) == EVEN:
        boards = even_openings(game, players, (games + 1) // 2, seed)
    elif kind == RANDOM:
        boards = random_openings(game, seed)
    elif kind == OWN:
        boards = itertools.repeat(Board(game.size, game.name, swap=True))
    else:
        assert not isinstance(openings, str)
        boards = shuffled_openings(openings, swap, seed)
    for pair, opening in enumerate(boards):
        yield MatchGame(2 * pair, opening.copy())
        yield MatchGame(2 * pair + 1, opening.copy())


class _Referee:
    """Takes results in the order of their start: by their end, short games would bias a test."""

    def __init__(
        self,
        openings: str,
        sprt: Sprt | None,
        on_game: Callable[[MatchGame], None],
        stop: threading.Event,
    ) -> None:
        self.match = Match(openings)
        self.lock = threading.Lock()
        self._sprt, self._on_game, self._stop = sprt, on_game, stop
        self._early: dict[int, MatchGame] = {}

    def is_done(self) -> bool:
        return self.match.verdict is not None or self._stop.is_set()

    def record(self, game: MatchGame) -> None:
        match = self.match
        with self.lock:
            self._on_game(game)
            self._early[game.number] = game
            while len(match.games) in self._early and match.verdict is None:
                match.games.append(self._early.pop(len(match.games)))
                if len(match.games) % 2 == 0:
                    match.pair_scores.append((match.games[-1].score + match.games[-2].score) / 2)
                    match.verdict = self._sprt.verdict(match.pair_scores) if self._sprt else None


def _play(
    a: list[Player], b: list[Player], share: Iterator[MatchGame], width: int, referee: _Referee
) -> None:
    """Keep `width` games going, each player's forks moving in all of its games at once."""
    going: list[MatchGame] = []
    while True:
        with referee.lock:
            going += itertools.islice(share, width - len(going))
        if not going:
            return
        for forks, is_a in (a, True), (b, False):
            due = [g for g in going if not g.is_over and (g.board.turn == g.a_colour) == is_a]
            moves = [
                partial(_move, f, due[n :: len(forks)]) for n, f in enumerate(forks[: len(due)])
            ]
            if len(moves) > 1:
                in_threads(moves)
            elif moves:
                moves[0]()
            end_if_abandoned()
        for game in going:
            if game.is_over:
                referee.record(game)
        going = [game for game in going if not game.is_over]


def _move(player: Player, games: list[MatchGame]) -> None:
    try:
        moves = player.choose_many([game.board for game in games])
    except Forfeit as reason:
        if len(games) > 1:  # It does not say which one it gives up.
            for game in games:
                _move(player, [game])
        elif isinstance(reason, Resignation):
            games[0].resigned = True
        else:
            games[0].forfeit = f"{player.name}: {reason}"
        return
    for game, move in zip(games, moves, strict=True):
        try:
            game.board.play(move)
        except IllegalMove as reason:
            game.forfeit = f"{player.name}: {reason}"

"""Many reviews, summed up by player."""

from dataclasses import dataclass, field

from gonnect.evaluation.analysis.review import Review
from gonnect.records import Record
from gonnect.records.results import winner_in

PHASES = "opening", "middle", "ending"  # The thirds of a game's moves.


@dataclass
class PlayerSummary:
    name: str
    games: int = 0
    wins: int = 0
    moves: int = 0
    best_moves: int = 0
    """Those that the judge would have made too."""
    doubtful: int = 0
    mistakes: int = 0
    blunders: int = 0
    loss: float = 0.0
    """The winning chances that the moves with a verdict cost, in all."""
    loss_by_phase: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PHASES, 0.0))

    @property
    def worst_phase(self) -> str | None:
        return max(PHASES, key=self.loss_by_phase.__getitem__) if self.loss else None


class Summary:
    """A player with no name is known by the colour held at the end."""

    def __init__(self) -> None:
        self._players: dict[str, PlayerSummary] = {}

    @property
    def players(self) -> list[PlayerSummary]:
        """The busiest first."""
        return sorted(self._players.values(), key=lambda player: (-player.games, player.name))

    def add(self, record: Record, review: Review) -> None:
        black, white = self._named(record.black or "Black"), self._named(record.white or "White")
        winner = winner_in(record.result)
        for colour, player in ("black", black), ("white", white):
            player.games += 1
            player.wins += winner == colour
        board = record.board.initial()
        for move in review.moves:
            player = black if board.seat_of(board.turn) == record.board.seat_of("black") else white
            player.moves += 1
            player.best_moves += move.move == move.best
            player.doubtful += move.verdict == "doubtful"
            player.mistakes += move.verdict == "mistake"
            player.blunders += move.verdict == "blunder"
            player.loss += move.loss
            phase = PHASES[len(PHASES) * (move.number - 1) // len(review.moves)]
            player.loss_by_phase[phase] += move.loss
            board.play(move.move)

    def _named(self, name: str) -> PlayerSummary:
        name = " ".join(name.split())
        return self._players.setdefault(name.casefold(), PlayerSummary(name))

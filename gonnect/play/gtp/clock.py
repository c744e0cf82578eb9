"""One player's clock, and how much of it a move may take."""

from dataclasses import dataclass

LEAST_MOVES_TO_GO = 20  # Captures can always prolong a game.
LAG_SECONDS = 0.05  # For the answer to reach the clock's keeper.
SHARE = 0.9  # A search may overrun by a tenth.


@dataclass
class Clock:
    """Main time, and then Canadian overtime: `period` seconds for each `stones` moves."""

    left: float
    """Of the main time, or of the current period."""
    period: float = 0.0
    stones: int = 0
    stones_left: int = 0
    """In the current period; 0 during the main time."""

    def allowance(self, legal_moves: int) -> float:
        """The seconds to think about the next move."""
        if self.stones_left:
            seconds = self.left / self.stones_left
        else:
            overtime = self.period / self.stones if self.stones else 0.0
            seconds = self.left / max(LEAST_MOVES_TO_GO, legal_moves / 3) + overtime
        return max(0.0, SHARE * seconds - LAG_SECONDS)

    def charge(self, seconds: float) -> None:
        """Count a move that took so long."""
        self.left -= seconds
        if self.stones and not self.stones_left and self.left < 0:
            self.left, self.stones_left = self.left + self.period, self.stones
        if self.stones_left == 1:
            self.left, self.stones_left = self.period, self.stones
        elif self.stones_left:
            self.stones_left -= 1

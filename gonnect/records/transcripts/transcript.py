"""What a record says, in any format, before the rules have been asked about it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gonnect.records.tree import Node

PASS, SWAP_SIDES, SWAP_PIECES = "pass", "swap", "swap-pieces"
RESIGN, FORFEIT, TIMEOUT = "resign", "forfeit", "timeout"
SWAPS = (SWAP_SIDES, SWAP_PIECES)
LOSSES = {RESIGN: "R", FORFEIT: "F", TIMEOUT: "T"}  # Each with its letter in a result.
MAX_NOTICES = 5

_SPELLINGS = {
    **dict.fromkeys(("pass", "passes"), PASS),
    **dict.fromkeys(("resign", "resigns", "resigned"), RESIGN),
    **dict.fromkeys(("forfeit", "forfeits", "forfeited"), FORFEIT),
    **dict.fromkeys(("swap", "swaps", "swapsides", "pie"), SWAP_SIDES),
    **{"swappieces": SWAP_PIECES, "timeout": TIMEOUT},
}


def action(word: str) -> str | None:
    """What a move that is no point means, however it is spelt."""
    return _SPELLINGS.get("".join(filter(str.isalnum, word[:20].lower()))) if word else PASS


@dataclass
class Transcript:
    root: Node = field(default_factory=Node)
    """Its moves are in lower case: actions, points such as `g7` or `gg`, or turns of several."""
    game: str | None = None
    mentioned: set[str] = field(default_factory=set)
    """Games whose names stand in a title, where they may be only words."""
    size: int | None = None
    usual_size: int | None = None
    """The format's own default."""
    lettering: str | None = None
    """Where the format settles it."""
    swap: bool = True
    swap_recolours: bool | None = None
    """Whether a swap changes the first stone's colour, if the format and not the spelling says."""
    swap_mirrors: bool = True
    """Whether such a swap mirrors the stone even in a game that does not need it."""
    names_starters: bool | None = None
    """Whether names and result go by the colours before a swap, if the format settles it."""
    is_sgf: bool = False
    may_be_go: bool = False
    notices: list[str] = field(default_factory=list)

    def notice(self, text: str) -> None:
        """A file can repeat a cause without end, so only the first few are told."""
        if text not in self.notices and len(self.notices) < MAX_NOTICES:
            self.notices.append(text)


Entry = Callable[[], Transcript]
"""One game of a file. It is read when it is wanted, so that a fault in it spoils no other."""

"""What a record says, in any format, before the rules have been asked about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.games import SWAP
from gonnect.records.tree import Node

PASS, SWAP_SIDES, SWAP_PIECES = "pass", "swap-sides", "swap-pieces"
RESIGN, FORFEIT, TIMEOUT = "resign", "forfeit", "timeout"
SWAPS = (SWAP, SWAP_SIDES, SWAP_PIECES)
SIDES, PIECES = SWAP_KINDS = ("sides", "pieces")
LOSSES = {RESIGN: "R", FORFEIT: "F", TIMEOUT: "T"}  # Each with its letter in a result.
AGREEMENTS = {"draw": "0", "abandoned": "Void"}  # Sites write these results as a last move.
MAX_BYTES = 5_000_000
TOO_LARGE = f"the record is over {MAX_BYTES // 1_000_000} MB, which is the limit"
MAX_MOVES = 20_000
MAX_NOTICES = 5

SPELLINGS = {
    **dict.fromkeys(("pass", "passes"), PASS),
    **dict.fromkeys(("resign", "resigns", "resigned"), RESIGN),
    **dict.fromkeys(("forfeit", "forfeits", "forfeited", "lost"), FORFEIT),
    **dict.fromkeys(("swap", "swaps", "pie"), SWAP),
    **{"swapsides": SWAP_SIDES, "swappieces": SWAP_PIECES, "timeout": TIMEOUT},
}


def action(word: str) -> str | None:
    """What a move that is no point means, however it is spelt."""
    if len(word) < 3 or word[-1].isdecimal():
        return None if word else PASS
    return SPELLINGS.get("".join(filter(str.isalnum, word[:20].lower())))


class Given(NamedTuple):
    """What the user says of a file. A record's own word has the last say."""

    game: str | None = None
    size: int | None = None
    lettering: str | None = None
    swap_kind: str | None = None
    per_line: bool = False
    """Whether each line of a list is a game, unless a heading names its players."""
    is_in_folder: bool = False
    """There, lines that are numbered or have colours may be one record even so."""
    is_assumed: bool = False
    """Whether the game and the size are only the usual ones, and so still guesses."""


@dataclass
class Transcript:
    """A field that is None is not said, and so is left to `guessing`."""

    root: Node = field(default_factory=Node)
    """Its moves are in lower case: actions, points such as `g7` or `gg`, or turns of several."""
    game: str | None = None
    other_rules: str | None = None
    """A second game that the format serves, without saying which."""
    mentioned: set[str] = field(default_factory=set)
    """Games whose names stand in a title, where they may be only words."""
    size: int | None = None
    usual_size: int | None = None
    """The format's own default."""
    is_bare: bool | None = False
    """Whether the board lacks the stones that its game begins with."""
    lettering: str | None = None
    swap: bool = True
    swap_kind: str | None = None
    """What a bare `swap` means."""
    swap_recolours: bool | None = None
    """Whether a swap changes the first stone's colour, if the format and not the spelling says."""
    swap_mirrors: bool = True
    """Whether such a swap mirrors the stone even in a game that does not need it."""
    names_starters: bool | None = None
    """Whether names and result go by the colours before a swap, if the format settles it."""
    is_sgf: bool = False
    may_be_go: bool = False
    looks_like_golems: bool = False
    """Whether it is typed as Little Golem shows a game."""
    advice: str = ""
    """What to add if a move is refused."""
    notices: list[str] = field(default_factory=list)

    def notice(self, text: str) -> None:
        """A file can repeat a cause without end, so only the first few are told."""
        if text not in self.notices and len(self.notices) < MAX_NOTICES:
            self.notices.append(text)

    def add_line(self, moves: Iterable[str]) -> Node:
        """Hang the moves below the root, and return the last."""
        last = self.root
        for number, move in enumerate(moves):
            if number == MAX_MOVES:
                raise BadInput(f"the record has more than {MAX_MOVES:,} moves")
            last = last.add(Node(move))
        return last


class Entry(NamedTuple):
    """One game of a file. It is read when it is wanted, so that a fault in it spoils no other."""

    transcribe: Callable[[], Transcript]
    line: int | None = None
    """Where the moves of a list begin."""


def damaged(cause: str) -> Entry:
    return Entry(partial(_refuse, cause))


def _refuse(cause: str) -> Transcript:
    raise BadInput(cause)

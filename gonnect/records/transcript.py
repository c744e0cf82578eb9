"""What a record says, in either format, before the rules have been asked about it."""

from dataclasses import dataclass, field

from gonnect.errors import BadInput

PASS, RESIGN, SWAP_SIDES, SWAP_PIECES = "pass", "resign", "swap", "swap-pieces"
MAX_STEPS = 20_000

_SPELLINGS = {
    **dict.fromkeys(("pass", "passes"), PASS),
    **dict.fromkeys(("resign", "resigns", "resigned", "forfeit", "timeout"), RESIGN),
    **dict.fromkeys(("swap", "swaps", "swapsides", "pie"), SWAP_SIDES),
    "swappieces": SWAP_PIECES,
}


def action(word: str) -> str | None:
    """What a move that is no point means, however it is spelt."""
    return _SPELLINGS.get("".join(filter(str.isalnum, word[:20].lower()))) if word else PASS


@dataclass
class Step:
    move: str
    """In lower case: an action, a named point such as `g7`, or one of SGF's such as `gg`."""
    colour: str | None = None
    comments: list[str] = field(default_factory=list)
    mark: str | None = None
    alternatives: list[list["Step"]] = field(default_factory=list)


@dataclass
class Transcript:
    game: str | None = None
    size: int | None = None
    usual_size: int | None = None
    """The format's own default."""
    swap: bool = True
    setup: list[tuple[str, str | None]] = field(default_factory=list)
    """Points or rectangles, in order, each with the colour that it gets."""
    turn: str | None = None
    steps: list[Step] = field(default_factory=list)
    black: str = ""
    white: str = ""
    result: str | None = None
    comments: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    may_be_go: bool = False
    is_from_little_golem: bool = False

    def add(self, step: Step) -> None:
        if len(self.steps) == MAX_STEPS:
            raise BadInput(f"the record has more than {MAX_STEPS:,} moves")
        self.steps.append(step)

"""The SGF vocabulary that reading and writing share."""

from gonnect.games import Game

COLOURS = {"B": "black", "W": "white"}
SETUP = {"AE": None, "AB": "black", "AW": "white", "AG": "grey"}  # The last is our own.
_PAIRS = {"AB": "AW", "BL": "WL", "OB": "OW", "GB": "GW", "TB": "TW"}
OTHER_COLOURS = _PAIRS | {white: black for black, white in _PAIRS.items()}
PLAYERS = {"PB": "PW", "PW": "PB", "BR": "WR", "WR": "BR", "BT": "WT", "WT": "BT"}
MARKS = {"doubtful": ("DO", ""), "mistake": ("BM", "1"), "blunder": ("BM", "2")}
JUDGEMENTS = ("BM", "DO", "IT", "TE")  # A move may have only one.
DETAILS = ("GN", "EV", "RO", "DT", "PC", "BR", "WR", "BT", "WT", "TM", "OT", "SO", "US", "AN", "CP")
FACTS = ("PB", "PW", "RE", *DETAILS)
HEADER = ("FF", "CA", "AP", "GM", "SZ")  # They describe the file, so each writer gives its own.
ORDER = "OR"  # Our own: the order of set-up stones, where that matters.
LABELS = "LB"  # Each value is `point:text`.
# Each value is a point, or two with a colon between: a rectangle's corners, or a line's ends.
POINTS = (*SETUP, ORDER, "CR", "MA", "SL", "SQ", "TR", "AR", "LN", "DD", "VW", "TB", "TW", "L", "M")
NO_SWAP = "no swap"
WHITE_OPENS = ("21",)  # The values of GM under which other programs call our Black White.


def setup_of(game: Game) -> dict[str, str | None]:
    """The properties that set this game's stones up."""
    return {name: colour for name, colour in SETUP.items() if colour != "grey" or game.has_grey}

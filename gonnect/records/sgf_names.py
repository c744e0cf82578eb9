"""The SGF vocabulary that reading and writing share."""

from gonnect.games.registry import game_names

GO = "go"
GAME_NUMBERS = {
    **{1: GO, 2: "othello", 3: "chess", 4: "gomoku", 5: "nine men's morris", 6: "backgammon"},
    **{7: "chinese chess", 8: "shogi", 9: "lines of action", 10: "ataxx", 11: "hex"},
    **{18: "amazons", 21: "twixt"},
}
COLOURS = {"B": "black", "W": "white"}
SETUP = {"AE": None, "AB": "black", "AW": "white"}
MARKS = {"doubtful": ("DO", ""), "mistake": ("BM", "1"), "blunder": ("BM", "2")}
JUDGEMENTS = ("BM", "DO", "IT", "TE")  # A move may have only one.
DETAILS = ("GN", "EV", "RO", "DT", "PC", "BR", "WR", "BT", "WT", "TM", "OT", "SO", "US", "AN", "CP")
FACTS = ("PB", "PW", "RE", *DETAILS)
HEADER = ("FF", "CA", "AP", "GM", "SZ")  # They describe the file, so each writer gives its own.
LABELS = "LB"  # Each value is `point:text`.
# Each value is a point, or two with a colon between: a rectangle's corners, or a line's ends.
POINTS = (*SETUP, "CR", "MA", "SL", "SQ", "TR", "AR", "LN", "DD", "VW", "TB", "TW", "L", "M")
NO_SWAP = "no swap"


def known_games() -> set[str]:
    return {*game_names(), *GAME_NUMBERS.values()}

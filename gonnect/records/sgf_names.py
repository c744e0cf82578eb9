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
DETAILS = ("GN", "EV", "RO", "DT", "PC", "BR", "WR", "BT", "WT", "TM", "OT", "SO", "US", "AN", "CP")
NO_SWAP = "no swap"


def known_games() -> set[str]:
    return {*game_names(), *GAME_NUMBERS.values()}

"""The games that Abstract Play's engine refereed, as that site's records and as typed lists."""

import json

import pytest

from gonnect.records import parse_record

# By the file: that site's name and variants, and our game.
FILES = {
    "../gonnect-games": ("Gonnect", [], "gonnect"),
    "twixt_pp": ("Twixt", ["Paper and pencil"], "twixt"),
    "twixt_abstractplay": ("Twixt", [], "twixt-boxed"),
    "onyx": ("Onyx", [], "onyx"),
    "unlur": ("Unlur", [], "unlur"),
    "nex": ("Nex", [], "nex"),
    "bent_y": ("Y", ["Bent board"], "bent-y"),
    "conhex": ("ConHex", [], "conhex"),
    "slither": ("Advanced Slither", [], "slither"),
}
VARIANTS = {"standard": "Head start", "open": "Open setup", "original": "Classic movement rules"}


def with_i(move):
    """The games of Gonnect were rewritten in our names."""
    return chr(ord(move[0].lower()) - (move[0] > "I")) + move[1:]


@pytest.mark.parametrize("file", FILES)
def test_every_refereed_game_ends_with_its_winner(shared_data, file):
    name, variants, ours = FILES[file]
    for line in (shared_data / "games" / f"{file}.jsonl").read_text().splitlines():
        game = json.loads(line)
        moves = [*map(with_i, game["moves"])] if ours == "gonnect" else game["moves"]
        seat = {"black": 1, "white": 2}.get(game["winner"], game["winner"])
        variant = game.get("variant")
        named = [*variants, f"Size-{game['size']} board", VARIANTS.get(variant, "")]
        players = [{"name": str(n), "result": int(n == seat)} for n in (1, 2)]
        header = {"game": {"name": name, "variants": named}, "players": players}
        rounds = [moves[at : at + 2] for at in range(0, len(moves), 2)]
        record = parse_record(json.dumps({"header": header, "moves": rounds}))
        board = record.board
        assert board.game.name == (f"{ours}-original" if variant == "original" else ours)
        assert (len(board.moves), board.is_over, record.notices) == (len(moves), True, [])
        assert {"black": record.black, "white": record.white, None: "0"}[board.winner] == str(seat)
        listed = parse_record(" ".join(moves), game=board.game.name, size=game["size"]).board
        assert (listed.moves, str(listed)) == (board.moves, str(board))

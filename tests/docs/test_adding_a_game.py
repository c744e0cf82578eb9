import re
from pathlib import Path

from gonnect import Board
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import load_game, registry
from gonnect.games.conformance import check_game

TEXT = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


def test_the_guides_game_conforms_and_is_won_by_the_first_player(monkeypatch):
    names = {}
    exec(re.search(r"```python\n(.*?)```", TEXT, re.DOTALL)[1], names)
    monkeypatch.setattr(registry, "_kind", lambda name: names["BridgIt"])
    check_game("bridg-it", 3)
    game, board = load_game("bridg-it", 3), Board(3, "bridg-it", swap=False)
    assert (len(board.legal_moves()), len(game.symmetries)) == (13, 4)
    assert Solver(game).solve(board).value == 1  # As Oliver Gross proved for every size.

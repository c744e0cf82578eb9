from games.walks import after, planes_of, random_steps

from gonnect.games import load_game
from gonnect.games.drawing.scene import Scene


def test_the_boards_have_the_published_counts_of_holes_and_cells():
    games = [load_game("conhex", size) for size in (7, 9, 11)]
    counts = [(game.area, len(game.geometry.regions)) for game in games]
    assert counts == [(21, 13), (41, 25), (69, 41)]


def test_a_cell_that_is_split_three_to_three_is_of_the_first_to_hold_three():
    first = after("conhex", 7, "C2 B3 D2 B4 D3 C4")
    second = after("conhex", 7, "C2 B3 D2 B4 G7 C4 D3")
    assert (planes_of(first)["own"]["D3"], planes_of(second)["opponent"]["D3"]) == (255, 255)
    bend = [(2, 1), (3, 1), (3, 2), (2, 3), (1, 3), (1, 2)]
    corners = {(x, 6 - y) for x, y in bend}
    for board, owner in (first, "black"), (second, "white"):
        scene = Scene.of(board)
        owners = [c for c in ("black", "white") if corners in map(set, scene.filled(c))]
        assert owners == [owner]


def test_the_picture_fills_just_the_cells_that_the_network_sees_as_owned():
    for board in random_steps("conhex", 9, seed=1):
        game, scene = board.game, Scene.of(board)
        owned = board.planes()[game.planes.index("own_cells")]
        expected = [region.outline for place, region in game._regions.items() if owned[place]]
        assert sorted(scene.filled(board.turn)) == sorted(expected)
    assert {board[hole] for hole in board.winning_chain()} == {board.winner}

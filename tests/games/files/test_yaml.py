import cmath
import pickle
import random

import pytest
import yaml
from games.walks import planes_of, random_steps, touching
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect import BadInput, Board
from gonnect.games import load_game, registry
from gonnect.games.conformance import check_game
from gonnect.games.drawing.layout import layout_of

TINY = """\
like: y
points:
  a: [0, -2]
  b: [1, 0]
  c: [2, 2]
  d: [0, 2]
  e: [-2, 2]
  f: [-1, 0]
edges:
  - [a, b]
  - [b, c]
  - [c, d]
  - [d, e]
  - [e, f]
  - [f, a]
  - [b, d]
  - [d, f]
  - [f, b]
sides:
  - [a, b, c]
  - [c, d, e]
  - [e, f, a]
"""


def described(game, like, factor=1, seed=0):
    """One of our boards as a file, turned and scaled by a complex factor, in shuffled order."""
    names, shuffler = game.graph.names, random.Random(seed)
    spots = {names[place]: factor * complex(*at) for place, at in game.geometry.spots.items()}
    points = [(name, [round(at.real, 6), round(at.imag, 6)]) for name, at in spots.items()]
    edges = [[names[one], names[two]] for one, two in game.geometry.edges]
    design = {
        "like": like,
        "points": dict(shuffler.sample(points, len(points))),
        "edges": shuffler.sample(edges, len(edges)),
        "sides": [[names[place] for place in side] for side in game.graph.sides],
    }
    return yaml.safe_dump(design, sort_keys=False)


@settings(max_examples=6)
@given(
    name=st.sampled_from(["hex", "y", "cross"]), scale=st.floats(0.01, 500), turn=st.floats(0, 7)
)
def test_a_lattice_at_any_scale_and_angle_is_our_own_board_again(write, name, scale, turn):
    ours = load_game(name, 4)
    game = load_game(write("copy.yaml", described(ours, name, cmath.rect(scale, turn))))
    assert (game.shape, game.planes, game.is_hexagonal) == (ours.shape, ours.planes, True)
    assert (len(game.symmetries), touching(game)) == (len(ours.symmetries), touching(ours))
    *_, board = random_steps(name, 4, seed=1)
    copy = Board(game="copy", swap=False)
    for move in board.moves:
        copy.play(move)
    assert copy.winner == board.winner


def test_a_board_that_is_no_lattice_keeps_its_symmetries_and_most_neighbours(write):
    ours = load_game("bent-y", 7)
    game = load_game(write("bent.yaml", described(ours, "y", 0.01j)))
    cut = [(a, b) for a, b in game.geometry.edges if max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1]
    assert len(game.symmetries) == 6 and len(cut) < 0.08 * len(game.geometry.edges)
    assert game.point_count < 1.5 * game.area
    check_game("bent", games=1)
    assert (
        load_game(write("bent.yaml", described(ours, "y", 0.01j, seed=2))).version == game.version
    )


@pytest.mark.parametrize("flip", [1, -1])
def test_sides_are_painted_outside_the_board_whichever_way_up_it_is(write, shared_data, flip):
    design = yaml.safe_load((shared_data / "designs" / "mudcrack.yaml").read_text())
    design["points"] = {name: [x, flip * y] for name, (x, y) in design["points"].items()}
    layout = layout_of(load_game(write("mudcrack.yaml", yaml.safe_dump(design))))
    spots = {name: complex(*spot) for name, spot in layout.spots.items()}
    centre = sum(spots.values()) / len(spots)
    assert min(abs(a - b) for a in spots.values() for b in spots.values() if a != b) > 0.99
    for corner in (complex(*at) for [line] in layout.borders.values() for at in line):
        nearest = min(spots.values(), key=lambda spot: abs(spot - corner))
        assert abs(corner - centre) > abs(nearest - centre)


def test_on_a_map_a_bridge_to_a_side_is_safe_until_it_is_cut(write):
    board = Board(game=write("bent.yaml", described(load_game("bent-y", 7), "y")), swap=False)
    board.play("B2")  # It touches A2 and A3, on the first side.
    board.play("C5")
    planes = planes_of(board)
    assert (planes["own_sides_nearest"]["B2"], planes["own_safe_nearest"]["B2"]) == (170, 255)
    assert (planes["own_touches"]["A2"], planes["own_joins"]["A2"]) == (85, 85)
    board.play("C8")
    board.play("A2")
    planes = planes_of(board)
    assert planes["own_safe_nearest"]["B2"] == planes["own_sides_nearest"]["B2"] == 170


def test_a_map_of_poly_y_shows_its_bridges_too():
    board = Board(game="poly-y-nonagon", swap=False)
    board.play("B3")  # It touches A3 and A4, on the first side.
    board.play("H1")
    planes = planes_of(board)
    assert (planes["own_corner_nearest"]["B3"], planes["own_safe_nearest"]["B3"]) == (170, 255)
    assert {point for point, value in planes["own_touches"].items() if value} == {
        *("A3", "A4", "B2", "B4", "C2", "C3")
    }
    board.play("G1")
    board.play("A3")
    assert planes_of(board)["own_safe_nearest"]["B3"] < 255


def test_a_file_gives_one_of_our_boards_other_sides_or_stones(write):
    text = "like: Y\nboard: hex\nsize: 3\nsides: [A1 B1 C1, C1 C2 C3, C3 B3 A3 A2 A1]"
    board = Board(game=write("corner.yaml", text))
    for move in "C1", "A1", "B2", "B1", "A3":
        board.play(move)
    assert board.winner == "black"
    game = load_game(write("start.yml", "like: hex\nsize: 5\nopening: {Black: a1, white: [c3]}"))
    board = Board(game="start")
    assert (board["A1"], board["C3"], len(game.symmetries)) == ("black", "white", 1)
    assert not board.is_set_up


@pytest.mark.slow
@pytest.mark.parametrize("like", [*registry.BUILT_IN][1:])
def test_every_game_of_the_kit_takes_an_opening_stone(write, like):
    game = load_game(like, load_game(like).small_size)
    point = Board(game=game).legal_steps()[game.area // 3]
    text = f"like: {like}\nsize: {game.size}\nopening: {{black: '{point}'}}"
    check_game(write("mine.yaml", text), games=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "like", ["misere-y", "misere-hex", "nex", "star-y", "unlur", "side-stitch"]
)
def test_rules_that_fit_any_board_conform_on_a_map(write, like):
    sides = len(load_game(like).graph.sides)
    model = {3: ("bent-y", 5), 4: ("hex", 4), 5: ("poly-y", 3), 6: ("cross", 3)}.get(
        sides, ("y", 4)
    )
    check_game(write("mine.yaml", described(load_game(*model), like)), games=1)


def test_a_full_board_with_no_winner_is_a_draw(write):
    board = Board(game=write("gap.yaml", TINY.replace("  - [b, d]\n  - [d, f]\n  - [f, b]\n", "")))
    for move in "abcdef":
        board.play(move)
    assert (board.winner, board.ending) == (None, "full-board")


def test_a_file_as_people_type_it_is_the_same_game(write, tmp_path):
    version = load_game(write("tiny.yaml", TINY)).version
    typed = TINY.replace("like: y", "# Mine\nLike: Y\n").replace("[a, b]", "A-b")
    typed = typed.replace("[c, d, e]", "c d e").replace("[0, -2]", "0, -2e0")
    (tmp_path / "Tiny.YAML").write_bytes(typed.replace("\n", "\r\n").encode("utf-16"))
    assert load_game("Tiny.YAML").version == version
    assert load_game(write("tiny.yaml", TINY.replace("  - [b, d]\n", ""))).version != version


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[b, d]", "[b, z]", "line 16: the board has no point z"),
        ("[b, d]", "[b, b]", "line 16: an edge joins b to itself"),
        ("[b, d]", "[b, d, e]", "line 16: write `edges` as in"),
        ("[b, d]", "[b, d", "line 17: expected"),
        ("[c, d, e]", "[c, q]", "line 21: the board has no point q"),
        ("  - [c, d, e]\n", "", "line 19: y takes 3 `sides`, not 2"),
        ("[1, 0]", "[1, .nan]", "line 4: write `points` as in"),
        ("[1, 0]", "[0, -2]", "line 4: b is too near to a"),
        ("  f: [", "  g: [5, 5]\n  f: [", "line 8: no edges lead from g"),
        ("  f: [", "  B: [5, 5]\n  f: [", "line 8: b is there twice"),
        ("  f: [", "  <b>: [5, 5]\n  f: [", "line 8: '<b>' cannot name a point"),
        ("edges:", "egdes:", "line 9: there is no key 'egdes'"),
        ("like: y", "like: twixt", "line 1: the rules of twixt need its own board.*: hex, y"),
        ("like: y", "like: other.py", "line 1: a game's `name`|line 1: there is no game"),
        ("like: y", "name: hex\nlike: y", "line 1: hex is one of our games"),
        ("like: y", "like: y\nopening: {black: a b c}", "the game is over already"),
        ("like: y", "like: y\nopening: {black: a, white: a}", "line 2: a has a stone of each"),
        ("like: y\n", "", "write `like` as in"),
        ("  f: [", "".join(f"  x{n}: [9, {n}]\n" for n in range(500)) + "  f: [", "at most 500"),
        ("like: y", "like: y\n#" + "x" * 200_000, "at most 200 kB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_gets_one_line(write, old, new, message):
    with pytest.raises(BadInput, match=message) as caught:
        load_game(write("tiny.yaml", TINY.replace(old, new)))
    assert "\n" not in str(caught.value) and "tiny.yaml" in str(caught.value)


def test_a_point_has_at_most_nine_neighbours(write):
    points = ", ".join(f"{n}: [{n}, {n * n}]" for n in range(11))
    text = f"like: y\npoints: {{{points}}}\nedges: {' '.join(f'0-{n}' for n in range(1, 11))}"
    with pytest.raises(BadInput, match="line 2: p0 has 10 neighbours"):
        load_game(write("star.yaml", text))


def test_another_process_needs_no_file(write, tmp_path, monkeypatch):
    game = load_game(write("tiny.yaml", TINY))
    sent = pickle.dumps(game)
    (tmp_path / "tiny.yaml").unlink()
    monkeypatch.setattr(registry, "_from_files", {})
    assert pickle.loads(sent).version == load_game("tiny").version == game.version


@pytest.mark.parametrize(
    ("name", "points", "sides", "symmetries"),
    [
        ("mudcrack-small", 57, 3, 1),
        ("mudcrack-large", 114, 3, 1),
        ("poly-y-heptagon", 106, 7, 14),
        ("poly-y-nonagon", 208, 9, 6),
        ("stitch-nine-small", 127, 9, 6),
        ("stitch-nine-large", 271, 9, 6),
    ],
)
def test_the_shipped_boards(name, points, sides, symmetries):
    game = load_game(name)
    assert (game.area, len(game.graph.sides), len(game.symmetries)) == (points, sides, symmetries)
    if not game.is_hexagonal:  # Three cells meet at each junction, so there can be no draw.
        rim = {place for side in game.graph.sides for place in side}
        assert len(game.geometry.edges) == 3 * points - 3 - len(rim)

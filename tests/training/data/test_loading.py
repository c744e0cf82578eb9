from pathlib import Path

import numpy as np
import pytest
from tiny import (
    TINY,
    contents,
    metrics,
    sized,
    stage_of,
    tiny_config,
    tiny_stage,
)

import gonnect
from gonnect.games import load_game
from gonnect.training import events, train
from gonnect.training.data.loading import load_data
from gonnect.training.data.openings import load_openings
from gonnect.training.data.sources import games_in, usual_board
from gonnect.training.data.teacher import Teacher

FILES = {
    "a.sgf": "(;SZ[4]RE[W+R];B[bb];W[cc];B[bc])(;SZ[4]RE[B+R];B[aa];W[cc])",
    "b.txt": "\ufeffb2 swap\r\n\r\nc3 resign\r\n",
    "no result.sgf": "(;SZ[4];B[dd])",
    "set up.sgf": "(;SZ[4]RE[B+R]AB[aa];W[cc])",
    "sub/illegal.sgf": "(;SZ[4]RE[B+R];B[aa];W[aa])",
    "sub/larger.sgf": "(;SZ[5]RE[B+R];B[aa])",
    "sub/picture.png": "\x89PNG\0\0",
    ".hidden": "",
}


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path("games", name).parent.mkdir(exist_ok=True)
        Path("games", name).write_bytes(text.encode())


@pytest.fixture(scope="module")
def config():
    return tiny_stage()


def loaded(config):
    notes = []
    return *load_data(config, sized(config), notes.append), notes


def test_records_teach_their_moves_and_results_and_bad_ones_are_named():
    notes = []
    games = [*games_in("games", load_game(size=4), notes.append, has_teacher=False)]
    assert [one.values.tolist() for one in games] == [[-1, 1, -1], [1, -1], [-1, 1]]
    assert all((one.policies.argmax(1) == one.moves).all() for one in games)
    bad = [Path(name).name for name in FILES][2:-1]
    assert [name in note for name, note in zip(bad, notes, strict=False)] == [True] * 5
    assert notes[-1] == "Read 3 record(s), and passed over 5."
    assert "b.txt: The record gives no board size, so it is taken as 4" in notes[5]


def test_lists_without_a_size_are_on_the_board_that_the_finished_ones_show():
    finished = "A1 E1 A2 E2 A3 E3 A4 E4 A5 1-0\n"
    Path("lists.txt").write_text("Game: Gonnect\n" + "B2 C3 resign\n" * 4 + finished)
    assert usual_board("lists.txt", None, None) == ("gonnect", 5)
    notes = []
    assert len([*games_in("lists.txt", load_game(size=5), notes.append, has_teacher=False)]) == 5
    assert "taken as 5. For another, use size=. (4 records in all.)" in notes[0]
    assert "game 5: The record gives no board size, so it is taken as 5; its last" in notes[1]


def test_held_out_games_are_never_drawn(config):
    dataset, others, _ = loaded(config.changed({"data": "games", "replay.value_lambda": 1}))
    (held_out,), drawn = others.fixed_batches(256), dataset.sample(256, np.random.default_rng(0))
    kinds = [{*zip(b.legal.sum(1), b.value, strict=True)} for b in (held_out, drawn)]
    assert (len(kinds[0]) + len(dataset), kinds[0] & kinds[1]) == (7, set())
    assert (drawn.is_decided.any(), set(drawn.result)) == (False, {-1, 1})


def test_no_more_is_read_than_fits(config, finished_run):
    dataset, _, notes = loaded(
        config.changed({"data": str(finished_run), "replay.max_positions": 100})
    )
    assert (50 < len(dataset) < 100, "fit in replay.max_positions" in notes[0]) == (True, True)


def test_a_teachers_labels_are_its_networks_answers(config, finished_run):
    game = load_game(size=4)
    parts = [next(games_in("games", game, print, has_teacher=True))]
    Teacher(str(finished_run), game, sized(config)).label(parts)
    boards = [gonnect.Board(4) for _ in range(3)]
    for made, board in enumerate(boards):
        for move in parts[0].moves[:made]:
            board.step(game.move_names[move])
    answer, weights = gonnect.load_player(finished_run).evaluate(boards), parts[0].policies ** 2.0
    np.testing.assert_allclose(parts[0].values, answer.value, atol=0.03)
    np.testing.assert_allclose(weights / weights.sum(1, keepdims=True), answer.policy, atol=0.01)
    assert not weights[2, parts[0].moves[:2]].any()


def test_a_run_on_data_learns_resumes_from_elsewhere_and_forks_into_selfplay(tmp_path, monkeypatch):
    heard = []
    train(tiny_config("run", "data=games", "samples=64"), [heard.append])
    notes = [event.text for event in heard if isinstance(event, events.Noted)]
    assert "search.visits has no effect with data=, which has no self-play." in notes
    monkeypatch.chdir("games")
    ended = train({"resume": tmp_path / "run", "samples": 640})
    lines = metrics(tmp_path / "run")
    assert (ended.counters.games, lines[-1]["loss/policy"] < lines[0]["loss/policy"]) == (0, True)
    with pytest.raises(gonnect.BadInput, match="use fork="):
        train({"resume": tmp_path / "run", "data": None})
    fork = {"fork": tmp_path / "run", "data": None, "samples": 672, "run_dir": tmp_path / "fork"}
    assert train(fork).counters.games > 0


def test_a_run_on_data_ends_with_the_network_that_fitted_unseen_games_best(cli, finished_run):
    settings = *TINY, f"data={finished_run}", "optimizer.lr=0.02", "run_dir=run"
    status, out, err = cli("train", *settings, "samples=200000")
    lines = metrics(Path("run"))
    losses = [line["unseen/policy_loss"] + 1.5 * line["unseen/value_loss"] for line in lines]
    assert (status, "fitted best after" in err, "To extend" in out) == (0, True, False)
    assert lines[-1]["samples"] < 50_000
    assert losses[-1] < losses[-2]


def test_the_board_is_the_datas_unless_it_is_named():
    settings = [word for word in TINY if word != "size=4"]
    assert [stage_of(*settings, "data=games", *more).size for more in ([], ["size=5"])] == [4, 5]


def test_a_set_up_opening_is_reached_by_moves_if_it_can_be(config):
    Path("book.sgf").write_text("(;SZ[4]AB[aa][bb]AW[cc]PL[W])(;SZ[4]AB[aa][bb])")
    notes = []
    books = load_openings([config.changed({"selfplay.openings": "book.sgf"})], notes.append)
    ((moves,),) = books.values()
    assert (sorted(moves[::2]), moves[1], "game 2: its stones" in notes[0]) == ([0, 5], 10, True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data": "absent"}, "no file or folder"),
        ({"data": "games/sub"}, "no usable record"),
        ({"data": "games/b.txt"}, "takes two different ones"),
        ({"teacher": "builtin"}, "labels the games of data="),
        ({"data": "games", "teacher": "builtin@64"}, "does not search"),
        ({"selfplay.openings": "games/sub/picture.png"}, "line 1"),
        ({"logger._target_": "no.Such"}, "cannot import logger"),
        ({"logger._target_": "builtins.dict"}, "something to call"),
    ],
)
def test_a_bad_input_is_refused_before_anything_is_written(tmp_path, settings, cause):
    before = contents(tmp_path)
    with pytest.raises(gonnect.BadInput, match=cause):
        train(tiny_config("run").naming(settings))
    assert contents(tmp_path) == before

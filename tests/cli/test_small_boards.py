"""The commands that need no bot, on each game's small board."""

import io
import json

import pytest
from sample_games import every_game, played_out, small_board

from gonnect.records import read_record

JUDGE = "rave@20"


@pytest.fixture
def ran(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status, out, err = cli(*arguments, "--seed", 1)
        assert status == 0, err
        return json.loads(out) if "--json" in arguments else out

    return run


def on(board):
    return "--game", board.game.name, "--size", board.size


@pytest.mark.parametrize("name", every_game("coil", "nex", "double-star"))
def test_a_matchs_games_are_reviewed_as_the_same_game(name, ran):
    board = small_board(name)
    ran("match", JUDGE, "random", *on(board), "--games", 2, "--sgf", "games")
    played = read_record("games/game-00002.sgf")
    assert (played.black, played.white)[played.board.swapped] == "random"
    reviewing = "--player", JUDGE, "--sgf", "review.sgf"
    review = ran("analyze", "games/game-00002.sgf", *reviewing, "--json")
    assert (review["game"], review["notices"]) == (name, [])
    before = played.board.initial()
    for move in review["moves"]:
        after = before.copy()
        for turn in move["best_line"]:
            after.play(turn)
        before.play(move["move"])
    assert before.moves == played.board.moves == read_record("review.sgf").board.moves
    assert f"{board.game.title} on size" in ran("analyze", "review.sgf", "--player", "rave@2")


@pytest.mark.parametrize("name", every_game("coil", "nex", "onyx"))
def test_a_game_in_the_terminal_is_saved_and_loaded(name, ran):
    board = small_board(name)
    first = played_out(name, 0).moves[0]
    out = ran("play", JUDGE, *on(board), typed=f"help\n{first.lower()}\nhint\nsave\n")
    assert "Hint:" in out and "illegal" not in out
    example = out.partition("such as ")[2].partition(", or")[0]
    assert {*board.game.steps_in(example)} <= {*board.game.move_names}
    assert f"Moves: {first} " in ran("play", JUDGE, "--load", f"{name}-1.sgf")


@pytest.mark.parametrize("name", every_game("coil", "nex", "double-star"))
def test_openings_are_mapped_step_by_step(name, ran):
    board = small_board(name, swap=False)
    out = ran("openings", "rave@4", *on(board))
    assert ("under swap" in out) == (board.game.has_swap and board.game.longest_turn == 1)
    board.play(played_out(name, 0).moves[0])
    replies = ran("openings", "rave@4", *on(board), "--moves", board.moves[0], "--json")
    assert (replies["after"], {*replies["chances"]}) == (board.moves, {*board.legal_steps()})


@pytest.mark.parametrize("name", every_game("coil", "nex"))
def test_a_games_last_turn_is_solved_or_the_cause_is_named(name, cli):
    board = played_out(name, 1)
    final, last = board.copy(), board.undo()
    arguments = "solve", *on(board), "--moves", " ".join(board.moves), "--seconds", 1
    status, out, err = cli(*arguments, "--memory", 16)
    if status:
        assert status == 2 and "cannot be solved" in err
        return
    kind = {None: "Drawing", board.turn: "Winning"}.get(final.winner, "Losing")
    listed = next(line for line in out.splitlines() if line.startswith(kind)).split()
    assert sorted(last.split(",")) in [sorted(move.split(",")) for move in listed]


@pytest.mark.parametrize(
    "command",
    [
        "match random random --swap",
        "play random --swap",
        "gtp random --swap",
        "gtp random --swap-word swap",
        "solve --swap",
        "analyze game.txt --swap",
        "play random --load game.txt --swap",
    ],
)
def test_asking_for_swap_says_that_the_game_has_none(command, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.txt").write_text("C3 pass")
    status, _, err = cli(*command.split(), "--game", "coil", "--size", 4)
    assert (status, err) == (2, "gonnect: --swap does not apply: Coil has no swap rule\n")


def test_a_pass_that_takes_black_is_no_swap(ran, tmp_path):
    (tmp_path / "game.txt").write_text("Coil, size 4\nC3 pass B1")
    assert len(ran("analyze", "game.txt", "--no-swap", "--player", JUDGE, "--json")["moves"]) == 3

import numpy as np
import pytest
import torch
from tiny import newest
from torch import nn

from gonnect import BadInput, Board, load_player
from gonnect.models.prediction import Prediction
from gonnect.training import load_network, save_bot


class Own(nn.Module):
    def __init__(self, planes):
        super().__init__()
        self.layer = nn.Conv2d(planes, 2, 1)

    def forward(self, planes):
        points = self.layer(planes).flatten(2)
        return Prediction(points[:, 0], points[:, 1].mean(1))


def after(*moves):
    board = Board(4)
    for move in moves:
        board.play(move)
    return board


def test_evaluate_gives_torchs_answers_over_the_legal_moves(finished_run):
    boards, network = (
        [after(), after("B2"), after("B2", "swap", "C3")] * 12,
        load_network(finished_run),
    )
    answer = load_player(finished_run).evaluate(iter(boards))
    with torch.no_grad():
        exact = network(torch.tensor(np.array([b.planes(network.features) for b in boards])) / 255)
    legal = [[name in board.legal_moves() for name in board.game.move_names] for board in boards]
    policy = exact.policy.masked_fill(~torch.tensor(legal), -torch.inf).softmax(1)
    for ours, theirs in zip(
        answer, (policy, exact.value.tanh(), exact.ownership.tanh()), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        (lambda: after(), "list of boards"),
        (lambda: [], "one board or more"),
        (lambda: [after(), Board(5)], "one game and size"),
        (lambda: ["B2"], "not a str"),
        (lambda: [Board(4, "hex")], "plays gonnect, not hex"),
        (lambda: [Board.from_stones(4, black="A1 A2 A3 A4")], "over|cannot stand"),
    ],
)
def test_evaluate_refuses_what_it_cannot_answer(finished_run, boards, cause):
    with pytest.raises(BadInput, match=cause):
        load_player(finished_run).evaluate(boards())


def test_a_tower_keeps_its_own_settings_whatever_it_is_saved_like(finished_run, tmp_path):
    bot, other = newest(finished_run).bot, tmp_path / "other.onnx"
    info = type(bot.info)(
        **vars(bot.info) | {"architecture": bot.info.architecture | {"blocks": 3}}
    )
    other.write_bytes(type(bot).create(bot.model, info).to_bytes())
    save_bot(load_network(finished_run), tmp_path / "a.onnx", like=other)
    saved = load_player(tmp_path / "a.onnx").file
    assert (saved.checksum, saved.info.compute) == (bot.checksum, {})
    assert saved.info.architecture == bot.info.architecture


def test_a_users_network_is_saved_and_comes_back_only_into_their_own_module(finished_run, tmp_path):
    planes, path = len(after().planes()), tmp_path / "own.onnx"
    save_bot(own := Own(planes), path, like=finished_run)
    assert (load_player(path).evaluate([after()]).ownership, own.training) == (None, True)
    torch.testing.assert_close(load_network(path, into=Own(planes)).state_dict(), own.state_dict())
    with pytest.raises(BadInput, match="pass it as into="):
        load_network(path)


def test_what_would_lose_a_file_or_make_no_bot_is_refused(run, tmp_path):
    network, broken = load_network(run), load_network(run)
    broken.value.bias.data.fill_(torch.nan)
    for module, path, like, cause in [
        (network, run / "bot.onnx", run, "belongs to a run"),
        (network, tmp_path / "a.onnx", "builtin", "fails on planes"),
        (broken, tmp_path / "a.onnx", run, "not all finite"),
        (network.state_dict(), tmp_path / "a.onnx", run, "torch.nn.Module"),
    ]:
        with pytest.raises(BadInput, match=cause):
            save_bot(module, path, like=like)
    assert not (tmp_path / "a.onnx").exists()


def test_a_network_is_saved_like_the_bot_that_it_came_from(finished_run, tmp_path):
    save_bot(load_network(finished_run), tmp_path / "again.onnx")
    before, after = (load_player(bot).file for bot in (finished_run, tmp_path / "again.onnx"))
    assert after.info == before.info

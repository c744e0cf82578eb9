from dataclasses import replace

import numpy as np
import onnx
import pytest

from gonnect import BadInput, Board, VectorEnv, load_player
from gonnect.errors import NewerFormat
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session
from gonnect.players.locate import locate_bot


@pytest.fixture
def bot():
    return BotFile.read(locate_bot("builtin"))


@pytest.fixture
def play(tmp_path):
    def run(data):
        (tmp_path / "bot.onnx").write_bytes(data)
        return load_player(f"{tmp_path / 'bot.onnx'}@1").choose(Board(5, swap=False))

    return run


def with_metadata(bot, **changes):
    metadata = {entry.key: entry.value for entry in bot.model.metadata_props} | changes
    onnx.helper.set_model_props(bot.model, {k: v for k, v in metadata.items() if v is not None})
    return bot.to_bytes()


def test_a_bot_comes_back_from_its_bytes(bot, tmp_path):
    info = replace(bot.info, sizes=[5, 9])
    (tmp_path / "copy.onnx").write_bytes(BotFile.create(bot.model, info).to_bytes())
    copy = BotFile.read(tmp_path / "copy.onnx")
    assert (copy.info, copy.checksum) == (info, bot.checksum)


@pytest.mark.parametrize("data", [b"", b"not a bot\n", b"PK\x03\x04" + bytes(100)])
def test_a_foreign_file_is_refused(play, data):
    with pytest.raises(BadInput, match=r"bot\.onnx is damaged, or is not"):
        play(data)


@pytest.mark.parametrize("share", [0.001, 0.5, 0.9999])
def test_a_file_cut_short_is_refused(bot, play, share):
    data = bot.to_bytes()
    with pytest.raises(BadInput, match="damaged"):
        play(data[: int(share * len(data))])


def test_a_changed_weight_is_noticed(bot, play):
    tensor = bot.model.graph.initializer[-1]
    tensor.raw_data = bytes([tensor.raw_data[0] ^ 1]) + tensor.raw_data[1:]
    with pytest.raises(BadInput, match="checksum"):
        play(bot.to_bytes())


def test_a_broken_graph_is_refused(bot, play):
    for node in bot.model.graph.node:
        node.op_type = "Nonsense"
    with pytest.raises(BadInput, match="damaged"):
        play(bot.to_bytes())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": None}, "lacks our metadata"),
        ({"planes": "[" * 100_000}, "lacks our metadata"),
        ({"sizes": f"[{'9' * 5000}]"}, "lacks our metadata"),
        ({"sizes": '"nine"'}, "wrong kind"),
        ({"planes": "7"}, "wrong kind"),
        ({"game": '"chess"'}, "plays chess, not gonnect"),
        ({"planes": '["board", "horoscope"]'}, "input planes"),
    ],
)
def test_wrong_metadata_is_named(bot, play, changes, cause):
    with pytest.raises(BadInput, match=cause):
        play(with_metadata(bot, **changes))


def test_a_newer_format_asks_for_an_upgrade_whatever_else_it_holds(bot, play):
    with pytest.raises(NewerFormat, match="upgrade"):
        play(with_metadata(bot, format_version="2", planes=None))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.onnx"):
        BotFile.read(tmp_path / "gone.onnx")
    with pytest.raises(BadInput, match=r"holds no bot\.onnx"):
        load_player(tmp_path)


def test_a_written_bot_has_the_form_that_older_runtimes_read_and_the_same_answers(bot, tmp_path):
    (tmp_path / "copy.onnx").write_bytes(bot.to_bytes())
    copy = BotFile.read(tmp_path / "copy.onnx")
    onnx.checker.check_model(copy.model)
    constants = (node for node in copy.model.graph.node if node.op_type == "Constant")
    assert {attribute.name for node in constants for attribute in node.attribute} == {"value"}
    assert (copy.model.ir_version, copy.checksum) == (8, bot.checksum)
    planes = VectorEnv(1, 7).observe("tolls")
    np.testing.assert_equal(Session(copy.model)(planes), Session(bot.model)(planes))

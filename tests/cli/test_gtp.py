import io

import pytest


@pytest.fixture
def gtp(cli, monkeypatch):
    def run(commands, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(commands.encode())))
        return cli("gtp", *arguments)

    return run


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ([], "? illegal move"),
        (["--swap"], "= "),
        (["--swap-word", "swap-pieces"], "= "),
        (["--swap", "--first", "white"], "? illegal move"),
    ],
)
def test_size_and_swap_come_from_the_command_line(gtp, options, answer):
    answers = gtp("play b E5\nplay b D4\nplay w swap\n", "random", "--size", 4, *options)
    assert answers == (0, f"? illegal move\n\n= \n\n{answer}\n\n", "")


def test_a_missing_bot_is_bad_input_before_any_answer(gtp):
    status, out, err = gtp("name\n", "no-such-bot")
    assert (status, out) == (2, "")
    assert "no-such-bot" in err

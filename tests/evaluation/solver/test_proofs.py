import json

import numpy as np
import pytest

from gonnect import Board
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.proofs import kept_in

POSITION = "--size", 4, "--moves", "B2 C3 C2", "--json"


@pytest.fixture
def proofs(cli, tmp_path):
    assert cli("solve", *POSITION, "--guide", "builtin", "--proofs", tmp_path / "p.npz")[0] == 0
    return tmp_path / "p.npz"


def test_saved_proofs_answer_with_no_time_to_search(cli, proofs):
    plain, rushed = (json.loads(cli("solve", *POSITION, "--seconds", s)[1]) for s in (60, 1e-9))
    resumed = json.loads(cli("solve", *POSITION, "--seconds", 1e-9, "--proofs", proofs)[1])
    assert resumed == plain != rushed


def test_an_interrupted_solver_saves_what_it_has_proved(tmp_path):
    def interrupt(count):
        if first.positions > 5000:
            raise KeyboardInterrupt

    board = Board(4, swap=False)
    first, second = Solver(board.game), Solver(board.game)
    with pytest.raises(KeyboardInterrupt), kept_in(tmp_path / "p.npz", first):
        first.solve(board, interrupt)
    with kept_in(tmp_path / "p.npz", second):
        assert second.positions == np.count_nonzero(first.table.entries["value"]) > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 5}, "holds proofs for gonnect size 5"),
        ({"format_version": 2}, "upgrade"),
        ({"proven_keys": np.zeros(3)}, "do not fit"),
        ({"proven_values": np.ones(1, object)}, "damaged"),
    ],
)
def test_another_file_of_proofs_is_refused_and_left_alone(cli, proofs, change, cause):
    np.savez(proofs, **{**np.load(proofs), **change})
    before = proofs.read_bytes()
    status, _, err = cli("solve", *POSITION, "--proofs", proofs)
    assert status == 2 and cause in err and proofs.read_bytes() == before


def test_a_file_of_another_kind_and_a_guide_with_no_network_are_refused(cli, tmp_path):
    np.savez(shard := tmp_path / "shard.npz", moves=np.zeros(3))
    assert "is not a file of proofs" in cli("solve", *POSITION, "--proofs", shard)[2]
    assert "has no network" in cli("solve", *POSITION, "--guide", "rave")[2]

"""What search and training assume of every game, and how games are found."""

import pickle
from dataclasses import replace
from importlib.metadata import EntryPoint

import clumps_game
import numpy as np
import pytest
from clumps_game import Clumps

from gonnect import BadInput
from gonnect.compiled import kernel
from gonnect.games import load_game, registry
from gonnect.games.conformance import check_game
from gonnect.games.registry import game_names, size_within


def test_an_outside_game_is_found_through_its_entry_point():
    assert game_names()[:4] == ["gonnect", "hex", "y", "havannah"]
    assert isinstance(load_game("Clumps"), Clumps)
    check_game("clumps")


@kernel
def observe(state, planes):
    """It is blind to the opponent's stones."""
    clumps_game.observe(state, planes)
    planes[2] = 0


def offer(monkeypatch, name, target):
    points = {name: EntryPoint(name, target, registry.ENTRY_POINTS)}
    monkeypatch.setattr(registry, "_offered", lambda: points)


@pytest.mark.parametrize(
    ("fault", "promise"),
    [
        ({"move_cap": 3}, "ends within its cap"),
        ({"kernels": (*Clumps.kernels, observe)}, "tell different positions apart"),
        ({"feature_sets": {"stones": 6, "all": 6}}, "only 0 and ON"),
        ({"symmetries": np.array([range(10), [1, 0, *range(2, 10)]], np.int16)}, "keep the result"),
        ({"kernels": Clumps.kernels[:-1]}, "the kernels are"),
        ({"wording": replace(Clumps.wording, endings={})}, "its sentence"),
    ],
)
def test_the_conformance_test_names_a_broken_promise(monkeypatch, fault, promise):
    broken = type("Broken", (Clumps,), fault)
    monkeypatch.setattr(registry, "_kind", lambda name: broken)
    with pytest.raises(AssertionError, match=promise):
        check_game("clumps", 3, games=30)


@pytest.mark.parametrize(
    ("name", "target", "cause"),
    [
        ("lost", "no_such_module:Lost", "cannot be loaded from no_such_module:Lost"),
        ("misnamed", "clumps_game:Clumps", "whose name is 'misnamed'"),
        ("odd", "clumps_game:play", "must be a subclass of Game"),
    ],
)
def test_a_broken_entry_point_is_refused_with_the_cause(monkeypatch, name, target, cause):
    offer(monkeypatch, name, target)
    with pytest.raises(BadInput, match=cause):
        load_game(name)


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("chess", 8, "no game 'chess'; the games are: gonnect, hex, y, havannah"),
        ("gonnect", 2, "3 to 19"),
        ("gonnect", 9.5, "out of range"),
        ("havannah", 11, "3 to 10"),
    ],
)
def test_an_unknown_game_or_size_is_refused(name, size, cause):
    with pytest.raises(BadInput, match=cause):
        load_game(name, size)


def test_a_plug_in_cannot_hide_a_game_of_ours(monkeypatch):
    offer(monkeypatch, "star", "clumps_game:Clumps")
    assert load_game("star").title == "Star"


def test_a_version_follows_the_board_and_the_rules_and_is_the_same_in_every_release():
    versions = [load_game(name, 11).version for name in ("hex", "misere-hex")]
    assert versions == ["e4ff12ad3e47", "6b77fcc2ca57"]
    assert load_game("hex", 5).version not in versions


def test_a_game_can_be_sent_to_another_process():
    game = load_game("hex", 5)
    assert game.rules
    assert "rules" not in vars(pickle.loads(pickle.dumps(game)))


def test_boards_of_different_shapes_are_matched_by_their_points():
    assert [size_within(name, 81) for name in game_names()[:4]] == [9, 9, 12, 5]
    assert size_within("havannah", 16) == 3

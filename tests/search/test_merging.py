"""Orders of moves that reach one position, in a game where only each side's tally matters."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect.search import Search
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import NONE, ROOT

WIDTH = 3


def position(path):
    return tuple(path[side::2].count(move) for side in (0, 1) for move in range(WIDTH))


class Tallies:
    """A game and its evaluator. It ends after `length` moves, with a result drawn by lot."""

    def __init__(self, seed, length=None):
        self.seed, self.length, self.played = seed, length, ()
        self.planes = np.zeros((8, 1, 1, 2 * WIDTH), np.uint8)

    def numbers(self, tallies):
        return np.random.default_rng([self.seed, *tallies]).uniform(-1, 1, WIDTH + 1)

    def result(self, path):
        return np.sign(self.numbers(position(path))[-1]) if len(path) == self.length else None

    def follow(self, leaves, count, planes):
        rows = 0
        for leaf in range(count):
            path = (*self.played, *leaves.path[leaf, : leaves.depth[leaf]].tolist())
            leaves.mover[leaf], leaves.moves[leaf] = 1 + len(path) % 2, range(WIDTH)
            leaves.move_count[leaf], leaves.value[leaf] = 0, self.result(path) or 0
            if self.result(path) is None:
                leaves.move_count[leaf], planes[rows, 0] = WIDTH, position(path)
                rows += 1
        return rows

    def submit(self, count):
        pass

    def wait(self):
        answers = np.array([self.numbers(row.ravel()) for row in self.planes], np.float32)
        return answers[:, :WIDTH].copy(), answers[:, -1].copy()

    def search(self, visits, width=1, merges=True, focus=0.0):
        rules = SearchSettings(merges=merges, focus=focus)
        search = Search(self.follow, self, trees=1, nodes=5000, move_count=WIDTH, settings=rules)
        search.start(0, visits)
        search.run(width)
        return search


def children(nodes, at):
    child = nodes[nodes[at]["home"]]["child"]
    while child != NONE:
        yield child
        child = nodes[child]["sibling"]


def paths_of(search, played=()):
    """One way to each node that can be reached."""
    nodes, paths, waiting = search.forest.nodes[0], {ROOT: played}, [ROOT]
    for at in waiting:
        for child in set(children(nodes, at)) - paths.keys():
            paths[child] = (*paths[at], int(nodes[child]["move"]))
            waiting.append(child)
    return paths


def positions_of(search, played=()):
    """For each, its mean, its moves' visits and its priors."""
    forest, found = search.forest, {}
    nodes = forest.nodes[0]
    for at, path in paths_of(search, played).items():
        home = nodes[nodes[at]["home"]]
        edges = slice(home["first_edge"], home["first_edge"] + home["edges"])
        visits = {int(nodes[c]["move"]): int(nodes[c]["visits"]) for c in children(nodes, at)}
        assert home["arrivals"] == 1 + sum(visits.values()) and not nodes[at]["pending"]
        priors = dict(zip(forest.edge_moves[0, edges], forest.edge_priors[0, edges], strict=True))
        known = pytest.approx(home["total"] / home["visits"]), visits, priors
        assert found.setdefault(position(path), known) == known
    return found


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.integers(1, 8))
def test_each_position_has_one_home_whatever_the_batch(seed, width):
    search = Tallies(seed).search(150, width)
    homes = {search.forest.nodes[0, at]["home"] for at in paths_of(search)}
    assert len(homes) == len(positions_of(search)) < search.visits(0) == 150


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.integers(1, 8))
def test_descending_keeps_what_can_be_reached_and_goes_on_merging_with_it(seed, width):
    game = Tallies(seed)
    search = game.search(200, width)
    for _ in range(3):
        before, move = positions_of(search, game.played), search.conclude(0)[0].move
        assert search.descend(0, move)
        game.played += (move,)
        after = positions_of(search, game.played)
        assert after == {tallies: before[tallies] for tallies in after}
        assert len(paths_of(search)) == search.forest.trees["nodes"][0]
        assert search.visits(0) == 1 + sum(before[position(game.played)][1].values())
        search.run(width)


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.integers(1, 8), st.integers(2, 7))
def test_proofs_are_those_of_minimax(seed, width, length):
    game = Tallies(seed, length)

    @cache
    def exact(path):
        return game.result(path) or max(-exact((*path, move)) for move in range(WIDTH))

    search = game.search(4000, width, focus=0.2)
    proofs = {path: search.forest.nodes[0, at]["proof"] for at, path in paths_of(search).items()}
    assert proofs[()] and all(proof in (0, exact(path)) for path, proof in proofs.items())


def test_a_tree_that_is_planted_again_is_not_misled_by_the_last_ones_slots():
    game = Tallies(1)
    search = game.search(3000)
    game.seed = 2
    search.start(0, 300)
    search.run()
    assert positions_of(search) == positions_of(Tallies(2).search(300))


def test_merging_proves_a_game_in_fewer_visits():
    merged, apart = (Tallies(1, 8).search(4000, merges=each).visits(0) for each in (True, False))
    assert merged < 0.75 * apart


@pytest.mark.parametrize("focus", [0.0, 0.2, 1.0])
@pytest.mark.parametrize("merges", [False, True])
def test_a_mean_weighs_each_move_by_a_power_of_its_visits(focus, merges):
    game = Tallies(5)
    search = game.search(80, merges=merges, focus=focus)
    lines, root = search.lines(0), search.forest.nodes[0, ROOT]
    values = [game.numbers(position(()))[-1], *(line.value for line in lines)]
    weights = [1, *(line.visits ** (1 + focus) for line in lines)]
    assert root["total"] / 80 == pytest.approx(np.average(values, weights=weights), abs=1e-6)


def test_equal_planes_at_another_depth_are_another_position():
    class Standstill(Tallies):
        def follow(self, leaves, count, planes):
            rows = super().follow(leaves, count, planes)
            planes[:] = 0
            return rows

    search = Standstill(0).search(60)
    depths = {search.forest.nodes[0, at]["home"]: len(p) for at, p in paths_of(search).items()}
    assert sorted(depths.values()) == list(range(len(depths))) and len(depths) > 3

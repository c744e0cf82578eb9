"""The search knows no game, so these tests give it small trees of their own."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect.search import Search
from gonnect.search.gumbel import batches_needed, visits_due
from gonnect.search.settings import GUMBEL, Gumbel, SearchSettings
from gonnect.search.tree import LOST, ROOT, WON

PUCT = SearchSettings()


def gumbel(candidates, **others):
    return SearchSettings(root_rule=GUMBEL, gumbel=Gumbel(candidates, **others), skips_forced=True)


class Toy:
    """A game and its evaluator. A position is the tuple of the moves that led to it."""

    def __init__(self, width=3, value=None, logits=None, end=None, mover=None, batch=8):
        self.width = width
        self.value = value or (lambda path: 0.0)
        self.logits = logits or (lambda path: np.zeros(width))
        self.end = end or (lambda path: None)
        self.mover = mover or (lambda path: 1 + len(path) % 2)
        self.planes = np.zeros((batch, 1, 1, 1), np.uint8)
        self.batches = []

    def follow(self, leaves, count, planes):
        self.batches.append([])
        for leaf in range(count):
            path = tuple(leaves.path[leaf, : leaves.depth[leaf]].tolist())
            leaves.mover[leaf], leaves.moves[leaf] = self.mover(path), range(self.width)
            leaves.move_count[leaf] = self.width if self.end(path) is None else 0
            leaves.value[leaf] = self.end(path) or 0
            self.batches[-1] += [path] * (self.end(path) is None)
        return len(self.batches[-1])

    def submit(self, count):
        pass

    def wait(self):
        paths = self.batches[-1] or [()]
        return (np.array([f(p) for p in paths], np.float32) for f in (self.logits, self.value))

    def search(self, visits, settings=PUCT, *, explores=False, width=1, seed=0):
        search = Search(
            self.follow,
            self,
            trees=1,
            nodes=visits + settings.gumbel.candidates,
            move_count=self.width,
            settings=settings,
            seed=seed,
        )
        search.start(0, visits, explores=explores)
        search.run(width)
        return search


def tree_of(search):
    """Visits and mean value, by path."""
    paths, found = {-1: ()}, {}
    for at, node in enumerate(search.forest.nodes[0, : search.forest.trees["nodes"][0]]):
        paths[at] = (*paths[node["parent"]], int(node["move"])) if at != ROOT else ()
        found[paths[at]] = int(node["visits"]), node["total"] / max(node["visits"], 1)
    return found


def concluded(search):
    (move, value, *_), weights = search.conclude(0)
    return move, value, weights / weights.sum()


def random_toy(seed, width=4):
    def numbers(path):
        return np.random.default_rng([seed, len(path), *path]).uniform(-1, 1, width + 2)

    return Toy(
        width,
        value=lambda path: numbers(path)[-1],
        logits=lambda path: 2 * numbers(path)[:width],
        mover=lambda path: 1 + (numbers(path)[-2] > 0),
    )


def plain_puct(toy, visits, puct):
    counts, totals = {}, {}

    def best_child(path):
        priors = np.exp(toy.logits(path)) / np.exp(toy.logits(path)).sum()
        children = [(*path, move) for move in range(toy.width)]
        tried = sum(prior for prior, child in zip(priors, children, strict=True) if child in counts)

        def score(child):
            value = totals[path] / counts[path] - puct.first_play_reduction * math.sqrt(tried)
            if child in counts:
                value = sign(path, child) * totals[child] / counts[child]
            bonus = puct.c * priors[child[-1]] * math.sqrt(counts[path])
            return value + bonus / (1 + counts.get(child, 0))

        return max(children, key=score)

    def sign(path, other):
        return 1 if toy.mover(path) == toy.mover(other) else -1

    for _ in range(visits):
        leaf = ()
        while leaf in counts:
            leaf = best_child(leaf)
        for path in (leaf[:depth] for depth in range(len(leaf) + 1)):
            counts[path] = counts.get(path, 0) + 1
            totals[path] = totals.get(path, 0) + sign(path, leaf) * toy.value(leaf)
    return {
        path: (counts[path], pytest.approx(totals[path] / counts[path], abs=1e-5))
        for path in counts
    }


@settings(max_examples=15)
@given(st.integers(0, 10_000))
def test_whole_trees_match_a_plain_puct_even_where_a_player_moves_twice(seed):
    assert tree_of(random_toy(seed).search(40)) == plain_puct(random_toy(seed), 40, PUCT.puct)


def test_the_move_that_is_bad_for_the_opponent_is_chosen():
    toy = Toy(value=lambda path: 0.5 * (-1) ** len(path) if path[:1] == (2,) else 0.0)
    move, value, _ = concluded(toy.search(60))
    assert (move, value) == (2, 0.5)


def test_virtual_loss_spreads_a_batch_and_leaves_no_trace():
    toy = Toy(width=6)
    search = toy.search(7, width=6)
    assert sorted(toy.batches[1]) == [(move,) for move in range(6)]
    assert tree_of(search)[()] == (7, 0.0)
    assert not search.forest.nodes[0, :7]["pending"].any()


def test_virtual_loss_steers_away_from_tried_moves_for_either_player():
    toy = Toy(width=2, batch=4)
    toy.search(7, width=4)
    assert sorted(toy.batches[2]) == [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize("logit", [-np.inf, np.inf, np.nan, -1e30])
def test_useless_priors_and_values_still_give_a_legal_move_and_a_target(logit):
    toy = Toy(logits=lambda path: np.full(3, logit), value=lambda path: np.nan)
    move, value, target = concluded(toy.search(30))
    assert (move in range(3), value) == (True, 0)
    assert target == pytest.approx([1 / 3] * 3, abs=0.05)


@pytest.mark.parametrize("result", [-1, 1])
def test_a_value_that_is_rounded_past_certainty_counts_as_certain(result):
    assert concluded(Toy(value=lambda path: result * 1.0000002).search(1))[1] == result


def test_an_endless_forced_line_ends_with_its_budget():
    assert max(map(len, tree_of(Toy(width=1).search(300)))) == 299


def test_a_win_is_proved_and_ends_the_search():
    search = Toy(end=lambda path: -1 if path[:1] == (1,) and len(path) == 3 else None).search(500)
    root = search.forest.nodes[0, ROOT]
    assert (root["proof"], root["proof_length"]) == (WON, 3)
    assert root["visits"] < 500
    assert concluded(search)[:2] == (1, 1.0)


def test_a_lost_position_takes_the_longest_loss():
    search = Toy(2, end=lambda path: -1 if len(path) == 2 + 2 * sum(path[:1]) else None).search(200)
    assert search.forest.nodes[0, ROOT]["proof"] == LOST
    assert concluded(search)[:2] == (1, -1.0)


def test_a_draw_is_worth_nothing_and_proves_nothing():
    search = Toy(end=lambda path: 0 if path else None).search(50)
    assert concluded(search)[1] == 0
    assert not search.forest.nodes[0, ROOT]["proof"]


def test_descending_keeps_exactly_the_subtree():
    search = random_toy(1).search(80)
    before, (move, *_) = tree_of(search), concluded(search)
    assert search.descend(0, move)
    assert tree_of(search) == {
        path[1:]: node for path, node in before.items() if path[:1] == (move,)
    }


def test_noise_varies_with_the_seed_and_only_when_exploring():
    def priors(**options):
        return Toy(width=9).search(1, **options).forest.edge_priors[0, :9]

    assert priors() == pytest.approx(1 / 9)
    assert priors(explores=True).sum() == pytest.approx(1)
    assert priors(explores=True).min() >= 0.75 / 9
    assert (priors(explores=True) == priors(explores=True)).all()
    assert (priors(explores=True) != priors(explores=True, seed=1)).any()


def test_forced_visits_are_left_out_of_the_target():
    toy = Toy(value=lambda path: 0.9 * (-1) ** len(path) * (1 if path[:1] in [(), (0,)] else -1))
    search = toy.search(100, explores=True)
    assert tree_of(search)[1,][0] >= 5
    assert concluded(search)[2][0] > 0.95


def test_sequential_halving_follows_its_schedule():
    assert [visits_due(4, 16, done) for done in range(16)] == [
        *(0, 0, 0, 0, 1, 1, 1, 1),
        *(2, 2, 3, 3, 4, 4, 5, 5),
    ]


def test_gumbel_draws_candidates_from_the_prior():
    logits, rule = np.log([0.7, 0.2, 0.1]), gumbel(1)
    toy = Toy(logits=lambda path: logits)
    moves = [concluded(toy.search(2, rule, explores=True, seed=n))[0] for n in range(600)]
    assert np.bincount(moves) / 600 == pytest.approx(np.exp(logits), abs=0.05)


@pytest.mark.parametrize(("least", "spread"), [(0.0, 0.6), (0.5, 0.6), (0.9, 0.9)])
def test_gumbel_target_is_the_prior_improved_by_completed_values(least, spread):
    worth, logits = np.array([0.1, 0.4, -0.2]), np.array([1.0, 0.0, 0.5])
    toy = Toy(value=lambda path: -worth[path[0]] if path else 0.0, logits=lambda path: logits)
    rule = gumbel(3, least_spread=least)
    move, value, target = concluded(toy.search(4, rule, explores=True))
    improved = np.exp(logits + (50 + 1) * 0.1 * (worth + 0.2) / spread)
    assert target == pytest.approx(improved / improved.sum(), abs=1e-5)
    assert value == pytest.approx(worth[move])


@pytest.mark.parametrize(("caution", "best"), [(0.0, 0), (0.6, 1), (5.0, 0)])
def test_caution_takes_a_better_move_with_fewer_visits_only_if_its_bound_is_higher(caution, best):
    worth = 0.0, 0.15, -1.0
    toy = Toy(
        value=lambda path: (-1) ** len(path) * worth[path[0]] if path else 0.0,
        logits=lambda path: np.array([2.0, 0.0, 0.0]) * (not path),
    )
    search = toy.search(60, SearchSettings(caution=caution))
    result, weights = search.conclude(0)
    assert weights[0] > weights[1] and result.move == best
    assert result.value == pytest.approx(worth[best])
    search.keep_near_best(0, 0.1, weights)
    assert weights[best] > 0 and (weights[0] > 0) == (best == 0)


@settings(max_examples=30)
@given(st.integers(0, 10_000), st.integers(2, 40), st.integers(1, 8), st.integers(2, 8))
def test_a_gumbel_search_gives_the_same_tree_however_wide_its_batches(
    seed, visits, candidates, rows
):
    trees = []
    for batch in 1, rows:
        toy = random_toy(seed, width=9)
        toy.planes = toy.planes[:batch]
        search = toy.search(visits, gumbel(candidates), explores=True, seed=seed)
        trees.append({path: (n, pytest.approx(q)) for path, (n, q) in tree_of(search).items()})
    assert tree_of(search) == trees[0]


def test_each_round_of_halving_goes_in_one_batch():
    toy = random_toy(0, width=9)
    toy.search(17, gumbel(8), explores=True)
    assert [len(batch) for batch in toy.batches] == [1, 8, 4, 2, 2]
    assert batches_needed(8, 17) == 5

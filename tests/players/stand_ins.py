"""Bots whose networks are a few lines of numpy, and positions to try them on."""

import numpy as np
import onnx

from gonnect import Board
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile, BotInfo
from gonnect.inference.runtime import OnnxEvaluator
from gonnect.players import Budget
from gonnect.players.bot import Bot
from gonnect.players.style import Style

PLANES = list(load_game().planes)


class StandIn:
    """An `EvaluatorFactory`. `policy` and `value` take planes, as floats, for one position."""

    def __init__(self, policy=lambda planes: 0 * planes[0], value=lambda planes: 0):
        self.policy, self.value = policy, value
        self.batches = []

    @property
    def evaluations(self):
        return sum(self.batches)

    def __call__(self, game, batch):
        return OnnxEvaluator(self.evaluate, (batch, len(PLANES), *game.shape))

    def evaluate(self, batch):
        self.batches.append(len(batch))
        positions = batch / 255
        logits = np.array([self.policy(planes).ravel() for planes in positions], np.float32)
        return logits, np.array([self.value(planes) for planes in positions], np.float32)


def bot_with(network=None, visits=100, seed=0, **style):
    file = BotFile(onnx.ModelProto(), BotInfo("gonnect", PLANES, {}, [], {}), "0" * 64)
    network = network or StandIn()
    return Bot("stand-in", file, Budget(visits), Style(**style), evaluators=network, seed=seed)


def plane(planes, name):
    return planes[PLANES.index(name)]


def centrality(planes):
    """1 at the centre, down to -1 at the corners."""
    steps = np.abs(np.linspace(-1, 1, planes.shape[-1]))
    return 1 - steps[:, None] - steps


def board_after(moves, size, swap=False):
    board = Board(size, swap=swap)
    for move in moves.split():
        board.play(move)
    return board


def after(board, move):
    board = board.copy()
    board.play(move)
    return board


def random_game(size, seed):
    """Every unfinished position of a random game."""
    random, board = np.random.default_rng(seed), Board(size, swap=False)
    while not board.is_over:
        yield board
        board = after(board, random.choice(board.legal_moves()))


def wins_within(board, move, own_moves):
    """Whether `move` forces a win in so many of the mover's moves, by brute force."""
    child = after(board, move)
    if child.is_over or own_moves == 1:
        return child.winner == board.turn
    replies = (after(child, reply) for reply in child.legal_moves())
    return all(any(wins_within(b, m, own_moves - 1) for m in b.legal_moves()) for b in replies)

"""Positions on which a back end is calibrated and checked."""

from typing import NamedTuple

import numpy as np

from gonnect.games import Game, VectorEnv
from gonnect.inference.runtime import Session

POSITIONS = 96
_OWN_GAMES, _OWN_POSITIONS = 3, 192


class Calibration(NamedTuple):
    planes: np.ndarray  # uint8 (positions, planes, rows, columns)
    legal: np.ndarray  # bool (positions, moves)

    @classmethod
    def random(cls, game: Game, features: str) -> "Calibration":
        """From all stages of random games, for when there are no others yet."""
        env, planes, legal = VectorEnv(2, game.size, game.name, seed=0), [], []
        for _ in range(POSITIONS // len(env)):
            planes.append(env.observe(features))
            legal.append(env.legal_mask())
            for _ in range(1 + game.point_count // 64):
                env.step(env.random_moves())
        return cls(np.concatenate(planes), np.concatenate(legal))

    @classmethod
    def played_by(cls, session: Session, game: Game, plane_count: int) -> "Calibration":
        """From a few games of a network's bare policy, always the same ones."""
        env, random = VectorEnv(_OWN_GAMES, game.size, game.name), np.random.default_rng(0)
        features = next(name for name, count in game.feature_sets.items() if count == plane_count)
        planes, legal = [], []
        for _ in range(max(48, game.point_count // 2)):
            planes.append(env.observe(features))
            legal.append(env.legal_mask())
            logits = np.nan_to_num(session(planes[-1])[0]) + random.gumbel(size=legal[-1].shape)
            env.step(np.where(legal[-1], logits, -np.inf).argmax(1))
        kept = random.permutation(len(planes) * len(env))[:_OWN_POSITIONS]
        return cls(np.concatenate(planes)[kept], np.concatenate(legal)[kept])

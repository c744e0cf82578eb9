"""A `Board` behind PettingZoo's agent-environment cycle, in the manner of its classic games."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board
from gonnect.games.contract import ON

_AGENTS = "player_0", "player_1"
_RENDER_MODES = "ansi", "human"


class BoardEnv(AECEnv):
    """An agent is a seat, whatever colour it comes to hold. It acts once for each step."""

    def __init__(self, board: Board, features: str, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise BadInput(f"render_mode is {' or '.join(_RENDER_MODES)}, not {render_mode!r}")
        game = board.game
        self.board, self.render_mode, self._features = board, render_mode, features
        self.move_names = (*game.move_names, SWAP) if board.swap else game.move_names
        self._actions = {name: action for action, name in enumerate(self.move_names)}
        self.metadata = {
            "name": f"{game.name.replace('-', '_')}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS)
        count, shape = len(self.move_names), (*game.shape, game.plane_count(features))
        self._action_spaces = {agent: spaces.Discrete(count) for agent in _AGENTS}
        self._observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, ON, shape, np.uint8),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in _AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """No game has chance in it, so the seed changes nothing."""
        self.board, self.agents = self.board.initial(), list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self.agent_selection = self._holder(self.board.turn)

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """The planes are always the mover's. Only the mover's mask allows anything."""
        board, mask = self.board, np.zeros(len(self.move_names), np.int8)
        if agent == self._holder(board.turn) and not board.is_over:
            mask[[self._actions[name] for name in board.legal_steps()]] = 1
        planes = np.moveaxis(board.planes(self._features), 0, -1)
        return {"observation": np.ascontiguousarray(planes), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        number, board = np.asarray(action), self.board
        if number.ndim or number.dtype.kind not in "iu" or not 0 <= number < len(self.move_names):
            raise IllegalMove(f"actions run from 0 to {len(self.move_names) - 1}, not {action!r}")
        board.step(self.move_names[int(number)])
        if board.winner:
            self.rewards = dict.fromkeys(_AGENTS, -1.0) | {self._holder(board.winner): 1.0}
        self.terminations = dict.fromkeys(_AGENTS, board.is_over)
        self.agent_selection = self._holder(board.turn)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board, end="\n\n")
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing."""

    def _holder(self, colour: str) -> str:
        return _AGENTS[self.board.seat_of(colour)]

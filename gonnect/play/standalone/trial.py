"""Trying an engine before it is exported: in V8, it must give the answers of the native code.

A compiler can go wrong, and a page that hangs is found out only by whoever it was sent to.
"""

import json
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from gonnect.errors import Failure, IllegalMove
from gonnect.games import Board, Game
from gonnect.games.batch import observations
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session
from gonnect.play.standalone.bundle import bundle

SECONDS, SECONDS_A_MEGABYTE = 60, 2  # A sound engine takes about one second.
_POSITIONS, _MOST_STEPS = 6, 300  # Of each game.
# In a process of its own, which can be ended whatever V8 is doing.
_RUN = """
import sys
from py_mini_racer import MiniRacer
with MiniRacer() as v8:
    print(v8.eval(sys.stdin.read()).get())
"""


def try_engine(contents: Mapping[str, Any], bot: BotFile, game: Game) -> None:
    """`contents` have their boards unpacked. It plays the least, the usual and the largest size."""
    games, positions = [], []
    for size in sorted({game.sizes[0], game.size, game.sizes[-1]}):
        board = Board(size, game.name, swap=False)
        runs = [*map(np.ndarray.tolist, np.array_split(_random_steps(board.copy()), _POSITIONS))]
        games.append({"size": size, "runs": runs})
        for steps in runs:
            for step in steps:
                board.step(step)
            positions.append((size, _answers(board, bot)))
    found = _run(f'modules["trial.js"].answers({json.dumps(contents)}, {json.dumps(games)})')
    for (size, native), theirs in zip(positions, found["positions"], strict=True):
        if wrong := [part for part in native if native[part] != theirs[part]]:
            raise _failure(f"its rules get the {wrong[0]} wrong on size {size}")
    board = Board(game.size, game.name, swap=False)
    logits, value = Session(bot.model)(_planes(board, bot))
    if not np.allclose(np.array(found["networks"], float), [*logits[0], *value], 0.01, 0.01):
        raise _failure("its network gives other answers than ONNX Runtime")
    try:
        board.play(found["move"])
    except IllegalMove as error:
        raise _failure(str(error)) from None


def _random_steps(board: Board) -> np.ndarray:
    random = np.random.default_rng(0)
    while not board.is_over and len(board.steps) < _MOST_STEPS:
        board.step(str(random.choice(board.legal_steps())))
    return np.array(board.steps)


def _planes(board: Board, bot: BotFile) -> np.ndarray:
    return observations(board.game, board.state()[None], len(bot.info.planes))


def _answers(board: Board, bot: BotFile) -> dict[str, list[int]]:
    return {
        "state": board.state().tolist(),
        "legal": sorted(map(board.game.move_names.index, board.legal_steps())),
        "planes": [] if board.is_over else _planes(board, bot).ravel().tolist(),
    }


def _run(call: str) -> Any:
    script = (
        f"{bundle('trial.js')}{call}.catch((error) => JSON.stringify({{ error: `${{error}}` }}))"
    )
    seconds = SECONDS + SECONDS_A_MEGABYTE * len(script) // 1_000_000
    command = [sys.executable, "-P", "-X", "utf8", "-c", _RUN]
    try:
        done = subprocess.run(
            command, input=script, capture_output=True, encoding="utf-8", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise _failure(f"it gave no answer in {seconds} seconds") from None
    if done.returncode:
        raise _failure(done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}")
    if "error" in (found := json.loads(done.stdout)):
        raise _failure(found["error"])
    return found


def _failure(cause: str) -> Failure:
    return Failure(
        f"the engine failed its trial, so nothing was written: {cause}; "
        "export the bot as .onnx, or use `gonnect serve`"
    )

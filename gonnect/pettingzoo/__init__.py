"""Every game as a PettingZoo environment. It needs the extra `pettingzoo`."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from gonnect.errors import BadInput

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["env"]


def env(
    game: str = "gonnect",
    size: int | None = None,
    *,
    swap: bool = False,
    features: str = "all",
    render_mode: str | None = None,
) -> "AECEnv":
    """An AEC environment. An action is an index into `move_names`, and `player_0` opens."""
    if not find_spec("pettingzoo"):
        raise BadInput("this needs PettingZoo: install this package with its [pettingzoo] extra")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from gonnect.games import Board
    from gonnect.pettingzoo.environment import BoardEnv

    return OrderEnforcingWrapper(BoardEnv(Board(size, game, swap), features, render_mode))

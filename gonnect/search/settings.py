"""A search's settings, each with its default and its range. docs/methods.md has the formulas.

The fields of the first four tuples are the `search.*` keys of `gonnect train`.
"""

from typing import Annotated, NamedTuple


class Puct(NamedTuple):
    """Selection below the root, and at any root that does not explore. KataGo's values."""

    c: Annotated[float, 0, 100] = 1.1
    """The exploration constant. KataGo's, like the next four."""
    first_play_reduction: Annotated[float, 0, 2] = 0.2
    """An unvisited move has its parent's value, less this × √(the visited moves' priors)."""


class Dirichlet(NamedTuple):
    """A root that explores by PUCT on noisy priors. KataGo's values."""

    noise_weight: Annotated[float, 0, 1] = 0.25
    """The noise's share of the priors, under `search=puct`."""
    noise_concentration: Annotated[float, 0.01, 1e4] = 10.83
    """Dirichlet's α, summed over the legal moves."""
    forced_playouts: Annotated[float, 0, 100] = 2.0
    """The k that gives each move at such a root at least √(k × prior × visits) visits."""


class Gumbel(NamedTuple):
    """A root that explores by drawing candidates, and halving them."""

    candidates: Annotated[int, 1, 1000] = 8
    """Moves that a Gumbel root draws. Half of the usual visits, so that each can be revisited."""
    value_scale: Annotated[float, 0, 100] = 0.1
    """The weight of values beside the priors at that root. The paper's."""
    least_spread: Annotated[float, 0, 2] = 0.0
    """Values that lie closer together than this are not stretched to their full scale."""


class Pace(NamedTuple):
    """How self-play spends its visits, and draws the moves that the root rule has not drawn."""

    visits: Annotated[int, 2, 100_000] = 32
    """Of a full search, the root's own evaluation included."""
    fast_visits: Annotated[int, 1, 100_000] = 8
    """Of a fast search, which moves the game on and gives no policy target."""
    fast_share: Annotated[float, 0, 0.99] = 0.5
    """The moves that get one: more games for the value head, at little cost to the policy."""
    settled_share: Annotated[float, 0, 1] = 0.0
    """Of the other moves, those that get one too once the result looks certain."""
    temperature: Annotated[float, 0, 10] = 0.8
    """Of the moves that PUCT draws. It starts high, for varied openings..."""
    late_temperature: Annotated[float, 0, 10] = 0.2
    """...and falls to this, for results that the best moves decide."""


DIRICHLET, GUMBEL = range(2)


class SearchSettings(NamedTuple):
    """Both root rules have their place, so that one compiled search serves either."""

    puct: Puct = Puct()
    root_rule: int = DIRICHLET
    dirichlet: Dirichlet = Dirichlet()
    gumbel: Gumbel = Gumbel()
    skips_forced: bool = False
    """Whether a root with one legal move stops after its own evaluation."""
    sharpness: float = 1.0
    """The power to which the network's priors are raised."""
    caution: float = 0.0
    """Above zero, a root that does not explore takes the best lower bound, Q - caution / √n."""
    focus: float = 0.0
    """A node's mean weighs each child by its visits ** (1 + focus)."""
    merges: bool = False
    """Whether the orders of moves that reach equal planes share what lies below."""

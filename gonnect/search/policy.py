"""`SearchSettings` in one flat tuple, as `Search(policy=...)` takes them."""

from typing import NamedTuple

from gonnect.search.settings import DIRICHLET, GUMBEL, Dirichlet, Gumbel, Puct, SearchSettings


class Policy(NamedTuple):
    c: float = Puct().c
    first_play_reduction: float = Puct().first_play_reduction
    noise_weight: float = Dirichlet().noise_weight
    noise_concentration: float = Dirichlet().noise_concentration
    forced_playouts: float = Dirichlet().forced_playouts
    candidates: int = 0
    """Above zero, an exploring root is Gumbel's."""
    value_scale: float = Gumbel().value_scale
    skips_forced: bool = False
    sharpness: float = 1.0
    least_spread: float = Gumbel().least_spread
    caution: float = 0.0
    focus: float = 0.0
    merges: bool = False

    @classmethod
    def of(cls, settings: SearchSettings) -> "Policy":
        flat = settings._asdict()
        for group in "puct", "dirichlet", "gumbel":
            flat |= flat.pop(group)._asdict()
        if flat.pop("root_rule") != GUMBEL:
            flat["candidates"] = 0
        return cls(**flat)

    def settings(self) -> SearchSettings:
        return SearchSettings(
            Puct(self.c, self.first_play_reduction),
            GUMBEL if self.candidates > 0 else DIRICHLET,
            Dirichlet(self.noise_weight, self.noise_concentration, self.forced_playouts),
            Gumbel(self.candidates, self.value_scale, self.least_spread),
            self.skips_forced,
            self.sharpness,
            self.caution,
            self.focus,
            self.merges,
        )

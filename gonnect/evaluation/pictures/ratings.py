"""The curves of rated runs."""

import numpy as np
from matplotlib.figure import Figure

from gonnect.evaluation.rating.recipes import Groups
from gonnect.evaluation.rating.standings import Standings


def rating_figure(standings: Standings, groups: Groups, unit: str = "minutes") -> Figure:
    """Elo against the cost of training, a colour to a group; other players as level lines."""
    figure = Figure(figsize=(8, 4.8), dpi=100, layout="constrained")
    axes = figure.add_subplot(xlabel=f"{unit} of training")
    axes.set_ylabel(f"Elo above {standings.entrants[0].name}, with 95% band", parse_math=False)
    axes.grid(alpha=0.25)
    view, lines = _view(standings), {}
    axes.set_ylim(view)
    for number, (label, runs) in enumerate(groups.items()):
        for run in runs:
            spent = [entrant.spent(unit) for entrant in standings.runs[run]]
            elo, low, high = np.transpose([standings.elo(e) for e in standings.runs[run]])
            (lines[label],) = axes.plot(spent, elo, ".-", color=f"C{number}")
            axes.fill_between(
                spent, *np.clip([low, high], *view), color=f"C{number}", alpha=0.15, linewidth=0
            )
    for number, entrant in enumerate((e for e in standings.entrants[1:] if not e.run), len(groups)):
        level = standings.elo(entrant)
        lines[entrant.name] = axes.axhline(level.elo, color=f"C{number}", linestyle="--")
        axes.axhspan(*np.clip(level[1:], *view), color=f"C{number}", alpha=0.1, linewidth=0)
    for text in axes.legend(list(lines.values()), list(lines), loc="lower right").get_texts():
        text.set_parse_math(False)
    return figure


def _view(standings: Standings) -> tuple[float, float]:
    """The range of Elo to show. An open interval runs to its edge."""
    figures = np.ravel([standings.elo(entrant) for entrant in standings.entrants[1:]])
    figures = figures[np.isfinite(figures)]
    margin = 0.08 * np.ptp(figures) + 10
    return figures.min() - margin, figures.max() + margin

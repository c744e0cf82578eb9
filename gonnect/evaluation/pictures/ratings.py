"""The curves of rated runs."""

import numpy as np
from matplotlib.figure import Figure

from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.curves import curves
from gonnect.evaluation.rating.recipes import Groups
from gonnect.evaluation.rating.standings import Standings


def rating_figure(standings: Standings, groups: Groups, unit: str = "minutes") -> Figure:
    """Elo against cost: a mean and a band for each group, and other players as level lines."""
    figure = Figure(figsize=(8, 4.8), dpi=100, layout="constrained")
    axes = figure.add_subplot(xlabel=f"{unit} of training")
    axes.set_ylabel(f"Elo above {standings.entrants[0].name}, with 95% band", parse_math=False)
    axes.grid(alpha=0.25)
    means, lines = curves(standings, groups, unit), {}
    view = _view(standings, [point.elo for points in means.values() for point in points])
    axes.set_ylim(view)
    for number, (label, points) in enumerate(means.items()):
        colour, runs = f"C{number}", groups[label]
        for run in runs if len(runs) > 1 else ():
            own = [(e.spent(unit), standings.elo(e).elo) for e in standings.runs[run]]
            axes.plot(*np.transpose(own), color=colour, alpha=0.4, linewidth=0.6)
        spent, elo, low, high = np.transpose([(point.cost, *point.elo) for point in points])
        name = f"{label} ({len(runs)} runs)" if len(runs) > 1 else label
        (lines[name],) = axes.plot(spent, elo, ".-", color=colour)
        axes.fill_between(spent, *np.clip([low, high], *view), color=colour, alpha=0.15, lw=0)
    for number, entrant in enumerate((e for e in standings.entrants[1:] if not e.run), len(groups)):
        level = standings.elo(entrant)
        lines[entrant.name] = axes.axhline(level.elo, color=f"C{number}", linestyle="--")
        axes.axhspan(*np.clip(level[1:], *view), color=f"C{number}", alpha=0.1, linewidth=0)
    for text in axes.legend(list(lines.values()), list(lines), loc="lower right").get_texts():
        text.set_parse_math(False)
    return figure


def _view(standings: Standings, means: list[Estimate]) -> tuple[float, float]:
    """The range of Elo to show. An open interval runs to its edge."""
    figures = np.ravel([*means, *map(standings.elo, standings.entrants[1:])])
    figures = figures[np.isfinite(figures)]
    margin = 0.08 * np.ptp(figures) + 10
    return figures.min() - margin, figures.max() + margin

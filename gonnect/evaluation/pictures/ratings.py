"""The curves of rated runs."""

import numpy as np
from matplotlib.figure import Figure

from gonnect.evaluation.rating.recipes import Groups
from gonnect.evaluation.rating.standings import Standings


def rating_figure(standings: Standings, groups: Groups) -> Figure:
    """Elo against minutes of training, a colour to a group; other players as level lines."""
    figure = Figure(figsize=(8, 4.8), dpi=100, layout="constrained")
    axes = figure.add_subplot(xlabel="minutes of training")
    axes.set_ylabel(f"Elo above {standings.entrants[0].name}, with 95% band", parse_math=False)
    axes.grid(alpha=0.25)
    lines = {}
    for number, (label, runs) in enumerate(groups.items()):
        for run in runs:
            minutes = [entrant.minutes or 0 for entrant in standings.runs[run]]
            elo, low, high = np.transpose([standings.elo(e) for e in standings.runs[run]])
            (lines[label],) = axes.plot(minutes, elo, ".-", color=f"C{number}")
            axes.fill_between(minutes, low, high, color=f"C{number}", alpha=0.15, linewidth=0)
    for number, entrant in enumerate((e for e in standings.entrants[1:] if not e.run), len(groups)):
        level = standings.elo(entrant)
        lines[entrant.name] = axes.axhline(level.elo, color=f"C{number}", linestyle="--")
        axes.axhspan(level.low, level.high, color=f"C{number}", alpha=0.1, linewidth=0)
    for text in axes.legend(list(lines.values()), list(lines), loc="lower right").get_texts():
        text.set_parse_math(False)
    return figure

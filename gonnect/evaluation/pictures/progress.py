"""A run's report as plots, and as one page that holds them."""

import io
import math
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gonnect.evaluation.progress.curve import Curve
from gonnect.evaluation.progress.report import Report
from gonnect.outputs import Kind, head

_SIGNATURE = '<meta name="generator" content="gonnect report">'
_PANELS = {
    "Loss": {"loss/policy": "policy", "loss/value": "value"},
    "Per second": {"speed/simulations_per_s": "simulations", "speed/samples_per_s": "samples"},
    "The card, %": {"gpu/utilization": "in use", "gpu/memory_percent": "memory"},
}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem;
  color: #222; background: #fff; overflow-wrap: anywhere }
h1 { font-size: 1.25rem }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .5rem 1.25rem }
dt { font-weight: 600 } dd { margin: 0 } svg { width: 100%; height: auto }
"""


def _is_report(path: Path) -> bool:
    return _SIGNATURE.encode() in head(path)


REPORT_PAGE = Kind("a run's report", (".html", ".htm"), _is_report)


def progress_figure(report: Report) -> Figure | None:
    """Strength, losses and throughput against samples, with changes of board and network marked."""
    logged = {key for line in report.metrics for key in line}
    panels = {title: keys for title, keys in _PANELS.items() if logged & keys.keys()}
    has_curve = report.curve.elo(report.curve.yardstick) is not None
    if not (heights := [3.4] * has_curve + [1.9] * len(panels)):
        return None
    figure = Figure(figsize=(8, sum(heights) + 0.4), dpi=100, layout="constrained")
    rows = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    if has_curve:
        _draw_strength(rows[0], report.curve)
    for axes, (title, keys) in zip(rows[int(has_curve) :], panels.items(), strict=True):
        for key, label in keys.items():
            if points := [(line["samples"], line[key]) for line in report.metrics if key in line]:
                axes.plot(*np.transpose(points), label=label, marker="." * (len(points) < 20))
        axes.set(ylabel=title, ylim=(0, None))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 0.98), ncols=2, frameon=False, borderpad=0)
    for axes in rows:
        axes.grid(alpha=0.25)
        for samples, _ in report.changes:
            axes.axvline(samples, color="0.4", linestyle=":")
    for samples, label in report.changes:
        place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
        rows[0].annotate(label, (samples, 0.03), (3, 0), rotation=90, color="0.3", **place)
    rows[-1].set(xlabel="samples", xlim=(0, None))
    rows[-1].xaxis.set_major_formatter(EngFormatter(sep=""))
    return figure


def _draw_strength(axes: Axes, curve: Curve) -> None:
    against = curve.yardstick
    figures = np.array([curve.elo(against, samples) for samples in curve.rated])
    shown = [0, *filter(math.isfinite, figures.ravel())]
    margin = 0.08 * np.ptp(shown) + 10
    view = min(shown) - margin, max(shown) + margin
    axes.plot(curve.rated, figures[:, 0], ".-")
    axes.fill_between(curve.rated, *figures[:, 1:].clip(*view).T, alpha=0.15, linewidth=0)
    axes.axhline(0, color="C1", linestyle="--")
    axes.set_ylim(view)
    axes.set_ylabel(f"Elo against {curve.specs[against]}\nwith 95% band", parse_math=False)


def report_page(report: Report) -> bytes:
    """It needs no other file, and runs no script."""
    drawing = io.StringIO()
    if figure := progress_figure(report):
        figure.savefig(
            drawing, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    svg = "".join(drawing.getvalue().partition("<svg")[1:])
    rows = (f"<dt>{name}<dd>{escape(text)}" for name, text in report.findings().items())
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><meta charset="utf-8">{_SIGNATURE}',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(report.run.path.name)}</title><style>{_STYLE}</style>",
            f"<h1>{escape(report.title)}</h1>",
            *("<dl>", *rows, "</dl>", svg, "</html>"),
        ]
    ).encode(errors="replace")

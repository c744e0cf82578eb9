"""Say how strong a run is, whether to go on, and what limits its speed. It may be training."""

from __future__ import annotations

import json
import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from gonnect.cli.display import note

if TYPE_CHECKING:
    from gonnect.evaluation.progress.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run's folder")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write one page, with plots")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.progress.report import Report

    report = Report.read(arguments.run)
    if arguments.html:
        from gonnect.evaluation.pictures.progress import REPORT_PAGE, report_page
        from gonnect.outputs import write_output

        write_output(arguments.html, REPORT_PAGE, report_page(report))
        note(f"Wrote {arguments.html}.")
    print(json.dumps(report.figures()) if arguments.json else f"{report.title}.\n{as_text(report)}")


def as_text(report: Report) -> str:
    wrapper = textwrap.TextWrapper(
        100, "", " " * 10, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(f"{name:<10}{text}") for name, text in report.findings().items())

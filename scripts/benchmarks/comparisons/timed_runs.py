"""Training runs for the benchmarks, each in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path


def train(run: Path, minutes: float, *settings: str, evaluates: bool = False) -> Path:
    """On the CPU. A run that has had its minutes is left as it is."""
    metrics = run / "metrics.jsonl"
    lines = metrics.read_text().splitlines() if metrics.exists() else []
    if not lines or json.loads(lines[-1])["seconds"] < 60 * minutes:
        common = ["device=cpu", "evaluation.final_games=0"]
        if not evaluates:
            common.append("evaluation.time_share=0")
        command = sys.executable, "-m", "gonnect", "train", f"run_dir={run}", f"minutes={minutes}"
        subprocess.run([*command, *common, *settings], check=True, stdout=sys.stderr)
    return run

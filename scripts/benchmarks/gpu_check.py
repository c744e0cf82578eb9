"""Check a real card in about eight minutes, and write one report. On a CPU it is scaled down.

The bot that it trains is kept beside the report.
"""

import argparse
import io
import json
import platform
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import torch

from gonnect import cli
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.inference.calibration import Calibration
from gonnect.players.locate import locate_bot
from gonnect.runs.folder import BOT
from gonnect.training.network.backends import backend_drift, torch_backends
from gonnect.training.network.devices import choose_device, describe, idle_gpu_warning
from gonnect.training.network.inheritance import network_in
from gonnect.training.network.lineage import features_of

ROOT = Path(__file__).resolve().parents[2]
GPU_TESTS = "-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "gpu", "tests/training/network"


def gpu_tests() -> tuple[bool, str]:
    done = subprocess.run([sys.executable, *GPU_TESTS], cwd=ROOT, capture_output=True, text=True)
    return done.returncode == 0, done.stdout + done.stderr


def gonnect(*arguments: object) -> tuple[bool, str]:
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
        status = cli.main([str(argument) for argument in arguments])
    return status == 0, output.getvalue()


def half_precision(device: torch.device, size: int) -> tuple[bool, str]:
    """The built-in bot in each precision, against float32 on the CPU. The last must agree."""
    bot = BotFile.read(locate_bot("builtin"))
    network = network_in(bot).to(device)
    calibration, drifts = Calibration.random(load_game(size=size), features_of(bot)), {}
    for backend in torch_backends(device):
        backend.load(network, calibration)
        drifts[backend.name] = drift = backend_drift(backend, network, calibration)
    lines = (f"{name}: {json.dumps(drift._asdict())}" for name, drift in drifts.items())
    return drift.acceptable, "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("overrides", nargs="*", help="more settings for bench and train")
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_intermixed_args()
    device = choose_device(arguments.device)
    is_card = device.type == "cuda"
    size, minutes, seconds, games = (13, 5, 3, 200) if is_card else (4, 0.05, 0.03, 4)
    settings = f"device={device}", f"size={size}", f"minutes={minutes}", *arguments.overrides
    lines = [
        f"# {describe(device)}",
        f"torch {torch.__version__}, Python {platform.python_version()}, {platform.platform()}.",
    ]
    if not is_card:
        lines.append(f"No card is in use, so this is scaled down. {idle_gpu_warning() or ''}")
    arguments.report.parent.mkdir(parents=True, exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory() as run:
        train = "train", *settings, f"run_dir={run}", "evaluation.final_games=0"
        match = "match", f"{run}@16", "builtin@16", "--size", size, "--games", games
        parts = {
            "The GPU tests": lambda: gpu_tests() if is_card else (True, "Skipped."),
            "Half precision": lambda: half_precision(device, size),
            "Rates": lambda: gonnect("bench", *settings, "--seconds", seconds),
            "Training": lambda: gonnect(*train),
            "Against the built-in bot": lambda: gonnect(*match, "--device", device),
        }
        for title, part in parts.items():
            print(f"{title}...", file=sys.stderr)
            try:
                has_passed, text = part()
            except RuntimeError as error:  # As CUDA's are. The other parts may still tell much.
                has_passed, text = False, repr(error)
            if not has_passed:
                failed.append(title)
            lines += f"## {title}{'' if has_passed else ': FAILED'}", f"```\n{text.strip()}\n```"
            arguments.report.write_text("\n\n".join(lines) + "\n", encoding="utf-8")
        if (bot := Path(run, BOT)).exists():
            shutil.copy(bot, arguments.report.with_suffix(bot.suffix))
    print(f"The report is {arguments.report}.")
    sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()

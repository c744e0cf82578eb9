"""How well games from files are learned, and whether `gonnect playtest` finds what is known.

    python scripts/benchmarks/designs.py map FILE.yaml [SETTINGS]    its score against rave@1000
    python scripts/benchmarks/designs.py hex [SETTINGS]              Hex as a file, against ours
    python scripts/benchmarks/designs.py playtest MAPS [OPTIONS]     Hex, against solved maps
    python scripts/benchmarks/designs.py flaws [OPTIONS]             games with known flaws

SETTINGS are those of `gonnect train`, and OPTIONS those of `gonnect playtest`. MAPS is a JSON file
of the winning first moves of Hex. All files are written under runs/designs.
"""

import json
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

import gonnect
from gonnect.games import load_game
from gonnect.training import load_config, train

FOLDER = Path("runs/designs")
GUIDE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"
NO_MATCHES = "evaluation.time_share=0", "evaluation.final_games=0"
WINS_ON_5X5 = "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5"  # The well-known map, which MAPS may lack.
SQUARES = "like: hex\nboard: slither\nsize: 5\n"
"""With four neighbours, either player can block the other."""
APART = '''
from gonnect.games.kit import OPPOSITE_SIDES, PlacementGame, square

def apart(position, point):
    return position.mover not in [position.colour(near) for near in position.neighbours(point)]

class Apart(PlacementGame):
    """No stone may touch one of its colour, so the second player wins by copying."""
    name, sizes, standard_size, goals = "apart", (6,), 6, (OPPOSITE_SIDES,)
    allows, when_stuck = apart, "loses"

    def board(self):
        return square(self.size)
'''


def written(name: str, text: str) -> str:
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text, encoding="utf-8")
    return str(FOLDER / name)


def trained(game: str, *settings: str) -> tuple[Path, float]:
    """A new run, and its samples for each second of CPU time."""
    run, marks = FOLDER / f"{Path(game).stem}-{time.time_ns()}", []
    config = load_config(f"game={game}", f"run_dir={run}", *NO_MATCHES, *settings)
    ended = train(config, [lambda event: marks.append(time.process_time())])
    return run, ended.counters.samples / (marks[-1] - marks[0])


def own_map(file: str, *settings: str) -> None:
    run, rate = trained(file, *(settings or ("minutes=3", "threads=2")))
    print(f"{rate:.0f} samples a CPU second")
    print(gonnect.match(f"{run}@64", "rave@1000", games=100, seed=1))


class _Translated:
    """The bot of the file, on our own board, whose names the file keeps."""

    def __init__(self, spec: str, game: str) -> None:
        self._bot, self._game = gonnect.load_player(spec, seed=1), game

    def choose(self, board: gonnect.Board) -> str:
        twin = gonnect.Board(game=self._game, swap=False)
        for move in board.moves:
            twin.play(move)
        return self._bot.choose(twin)


def shuffled_hex(*settings: str) -> None:
    graph, shuffler = load_game("hex", 7).graph, random.Random(0)  # type: ignore[attr-defined]
    points = [(graph.names[at], [*spot]) for at, spot in graph.geometry.spots.items()]
    edges = [[graph.names[at] for at in edge] for edge in graph.geometry.edges]
    design = {
        "like": "hex",
        "points": dict(shuffler.sample(points, len(points))),
        "edges": shuffler.sample(edges, len(edges)),
        "sides": [[graph.names[at] for at in side] for side in graph.sides],
    }
    file = written("shuffled.yaml", yaml.safe_dump(design, sort_keys=False))
    alike = "size=7", "curriculum=[]", "threads=1", "minutes=null", "samples=100000", *settings
    (theirs, speed), (ours, usual) = (trained(game, *alike) for game in (file, "hex"))
    print(f"{speed:.0f} samples a CPU second, which is {speed / usual:.0%} of built-in Hex's")
    print(gonnect.match(_Translated(f"{theirs}@4", file), f"{ours}@4", games=1000, seed=1))


def playtested(*arguments: str) -> list[dict[str, Any]]:
    command = sys.executable, "-m", "gonnect", "playtest", "--json", "--folder", str(FOLDER)
    reports = json.loads(subprocess.check_output([*command, *arguments]))
    for report in reports:
        keys = "game", "size", "samples", "games", "flaws", "doubts"
        print({k: v for k, v in report.items() if k in keys or "_share" in k})
    return reports


def hex_playtest(maps: str, *options: str) -> None:
    solved = json.loads(Path(maps).read_text(encoding="utf-8"))["sizes"]
    for report in playtested("hex", "--sizes", "5,7", *(options or ("--minutes", "5"))):
        size, chances = str(report["size"]), report["first_moves"]
        wins = WINS_ON_5X5.split() if size == "5" else solved[size]["win"]
        right = sum((chance > 0.5) == (move.lower() in wins) for move, chance in chances.items())
        print(f"Size {size}: {right} of {len(chances)} first moves are on the solved map's side")


def flaws(*options: str) -> None:
    bridg_it = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    games = ("bridg_it.py", bridg_it), ("squares.yaml", SQUARES), ("apart.py", APART)
    playtested(
        *(written(*game) for game in games), "--sizes", "4", *(options or ("--minutes", "2"))
    )


if __name__ == "__main__":
    jobs: Any = {"map": own_map, "hex": shuffled_hex, "playtest": hex_playtest, "flaws": flaws}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])

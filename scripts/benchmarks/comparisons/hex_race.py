"""7x7 Hex: our default recipe against AlphaZero on pgx and mctx, given ten times as long.

The peer gets three tries at its settings, each as long as our run, and the best is trained on.
Both sides have this process's cores, one after the other. What the folder already holds is not
trained again. It needs the `peers` extra.
"""

import argparse
from pathlib import Path

from peer_measures.pgx_alphazero import SIZE, PeerPlayer, Settings, Trainer, load_network
from timed_runs import train

from gonnect import load_player
from gonnect.evaluation.matches.match import Match, play_match
from gonnect.games import load_game
from gonnect.players import Player

HANDICAP = 10
TRIES = {  # A tie goes to the first, which ends stronger than the second.
    "3x16": Settings(blocks=3, channels=16, simulations=8, games=64, batch=128, rate=5e-3),
    "2x32": Settings(blocks=2, channels=32, simulations=16, games=32, batch=64, rate=3e-3),
    "4x32": Settings(blocks=4, channels=32, simulations=32, games=32, batch=128, rate=1e-3),
}
GAME = load_game("hex", SIZE)


def match(a: Player, b: Player, games: int) -> Match:
    played = play_match(a, b, GAME, games, seed=1, threads=1)
    print(f"{a.name} against {b.name}: {played.tally}, {played.elo}", flush=True)
    return played


def train_peer(folder: Path, our_minutes: float) -> None:
    trainers, scores = {name: Trainer(settings) for name, settings in TRIES.items()}, {}
    for name, trainer in trainers.items():
        trainer.train_until(our_minutes)
        scores[name] = match(
            PeerPlayer(name, trainer.network, 16), load_player("rave@100"), 128
        ).score
    name = max(scores, key=scores.__getitem__)
    trainers[name].train_until(HANDICAP * our_minutes)
    print(f"{name} trained on {trainers[name].samples:,} positions")
    trainers[name].save(folder / f"{name}.npz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs", "hex-race"))
    parser.add_argument("--minutes", type=float, default=1.5, help="ours")
    parser.add_argument("--visits", type=int, default=64)
    parser.add_argument("--games", type=int, default=256)
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.glob("*.npz")):
        train_peer(folder, arguments.minutes)
    (file,) = folder.glob("*.npz")
    peer = PeerPlayer(file.stem, load_network(file, TRIES[file.stem]), arguments.visits)
    ours = train(folder / "ours", arguments.minutes, "game=hex", f"size={SIZE}")
    match(load_player(f"{ours}@{arguments.visits}"), peer, arguments.games)
    match(peer, load_player("rave@1000"), 64)


if __name__ == "__main__":
    main()

"""Redraw the pictures in docs/images/games: a short game of each kind, on its standard board.

python scripts/manual/gallery.py [GAME ...] [--seed N]
"""

import argparse
from pathlib import Path

from gonnect import Board, load_player
from gonnect.games.drawing import svg
from gonnect.games.drawing.scene import Scene
from gonnect.games.registry import game_names

PLAYER = "rave@1500"
MOST_STONES = 44  # More would hide the board, which is what the pictures are for.
LONGEST_CONTRACT = 5  # Rollouts can go on bidding black stones for the whole picture.


def short_game(name: str, seed: int) -> Board:
    board, player = Board(game=name, swap=False), load_player(PLAYER, seed=seed)
    while not board.is_over and len(board.steps) < min(board.game.area // 4, MOST_STONES):
        is_all_black = len(board.moves) >= LONGEST_CONTRACT and not board.stones("white")
        is_pass_due = is_all_black and "pass" in board.legal_steps()
        board.play("pass" if is_pass_due else player.choose(board))
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help="by default, all of them")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other games")
    folder = Path(__file__).parents[2] / "docs/images/games"
    parser.add_argument("--folder", type=Path, default=folder)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.games or game_names():
        path = arguments.folder / f"{name}.svg"
        path.write_text(svg.draw(Scene.of(short_game(name, arguments.seed))), encoding="utf-8")
        print(f"Wrote {path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()

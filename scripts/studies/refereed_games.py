"""Replay games that outside engines refereed, and compare all that they say of each.

    python scripts/studies/refereed_games.py DIR

DIR has a file of JSON lines for each game, in that engine's notation. Every count of legal moves,
the end, the winner and the scores must agree. The exit status is 1 unless they all do.
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase as letters
from typing import Any

from gonnect import BadInput, Board
from gonnect.games import Game, load_game
from gonnect.games.kit import Graph
from gonnect.games.kit.boards import from_rings, ring_cells, ring_edges, ring_name
from gonnect.games.y.poly_y import PolyY

Refereed = dict[str, Any]
Notation = Callable[[Any, Refereed], str]
"""From an engine's move, in one of its games, to ours."""


def as_it_is(move: str, game: Refereed) -> str:
    return move


def _cell(move: str) -> tuple[int, int]:
    """A letter's index, and a number less one."""
    return letters.index(move[0].upper()), int(move[1:]) - 1


def _axial(move: str, game: Refereed) -> str:
    """Cells of a hexagon as `q,r`, joined by `>`."""

    def name(found: re.Match[str]) -> str:
        q, r, reach = int(found[1]), int(found[2]), game["size"] - 1
        return f"{letters[q + r + reach]}{r + reach + 1}"

    return re.sub(r"(-?\d+),(-?\d+)", name, move)


def _star(move: str, game: Refereed) -> str:
    return re.sub(
        r"(\d+),(\d+)", lambda found: f"{letters[int(found[1])]}{int(found[2]) + 1}", move
    )


def _unlur(move: str, game: Refereed) -> str:
    """Rows from the bottom, and places in the row."""
    if move == "pass":
        return move
    (row, place), reach = _cell(move), game["size"] - 1
    r = reach - row
    return _axial(f"{max(-reach, -reach - r) + place},{r}", game)


def _rhombus(move: str, game: Refereed) -> str:
    cell, _, colour = move.partition(":")
    row, number = _cell(cell)
    name = f"{letters[game['size'] - 1 - number]}{row + 1}"
    return f"{name},{('black', 'white')[int(colour) - 1]}" if colour else name


def _triangle(move: str, game: Refereed) -> str:
    letter, row = _cell(move)
    return f"{letters[letter - row]}{row + 1}"


def _spiral(move: int, game: Refereed) -> str:
    """Cells of a ring board, counted from the centre outwards."""
    cells = [cell for ring in range(game["size"]) for cell in ring_cells(game["sides"], ring)]
    return ring_name(game["size"] - 1 - cells[move][0], cells[move])


@dataclass(frozen=True)
class Format:
    game: str
    notation: Notation = as_it_is
    by_steps: bool = False
    """Whether its moves and counts are of single stones, where a turn has several."""


FORMATS = {
    "bent_y": Format("bent-y"),
    "chameleon": Format("chameleon", _rhombus),
    "coil": Format("coil", by_steps=True),
    "conhex": Format("conhex"),
    "cross": Format("cross"),
    "double_star": Format("double-star", by_steps=True),
    "exo_hex": Format("exo-hex", _axial),
    "iris": Format("iris", _axial),
    "misere_hex": Format("misere-hex", _rhombus),
    "misere_y": Format("misere-y", _triangle),
    "nex": Format("nex"),
    "obtuse_y": Format("obtuse-y"),
    "onyx": Format("onyx"),
    "pex": Format("pex"),
    "poly_y": Format("poly-y", _spiral),
    "side_stitch": Format("side-stitch", _axial),
    "slither": Format("slither"),
    "star": Format("star", _star),
    "star_star": Format("star-star"),
    "starweb": Format("starweb", _axial),
    "twixt": Format("twixt-boxed", lambda move, game: move[1:]),
    "twixt_abstractplay": Format("twixt-boxed"),
    "twixt_pp": Format("twixt"),
    "unlur": Format("unlur", _unlur),
}


class OtherPolyY(PolyY):
    """With any number of sides. It is never drawn or learned, so its cells lie anyhow."""

    def __init__(self, size: int, sides: int) -> None:
        self._sides = sides
        super().__init__(size)

    def board(self) -> Graph:
        cells = [cell for ring in range(self.size) for cell in ring_cells(self._sides, ring)]
        width = int(len(cells) ** 0.5) + 1
        laid = {c: (self._name(c), divmod(n, width), (n, n**2)) for n, c in enumerate(cells)}
        edges = [edge for ring in range(1, self.size) for edge in ring_edges(self._sides, ring)]
        return replace(from_rings(self._sides, laid, edges, "as in Poly-Y"), width=width)


def first_position(name: str, refereed: Refereed) -> Board:
    size = refereed["size"]
    if refereed.get("variant") == "open":
        return Board.from_stones(size, game=name)
    if refereed.get("variant") == "original":
        name += "-original"
    game: Game = load_game(name, size)
    if refereed.get("sides", 5) != 5:
        game = OtherPolyY(size, refereed["sides"])
    return Board(size, game, swap=False)


def disagreement(kind: Format, refereed: Refereed) -> str | None:
    """The first thing in which we differ from the referee."""
    board = first_position(kind.game, refereed)
    pairs = zip(refereed["moves"], refereed["legal_counts"], strict=True)
    for ply, (move, count) in enumerate(pairs):
        ours = len(board.legal_steps() if kind.by_steps else board.legal_moves())
        if ours != count:
            return f"before move {ply + 1} we have {ours} legal moves, not {count}"
        if "movers" in refereed and refereed["movers"][ply] != 1 + board.seat_of(board.turn):
            return f"move {ply + 1} is the other player's"
        (board.step if kind.by_steps else board.play)(kind.notation(move, refereed))
    if not board.is_over:
        return "our game goes on"
    for fact, found in _outcome(board).items():
        if refereed.get(fact, found) != found:
            return f"for the {fact} we have {found}, not {refereed[fact]}"
    return None


def _outcome(board: Board) -> Refereed:
    colours = sorted(("black", "white"), key=board.seat_of)
    scores = [board.score(colour) for colour in colours]
    by_groups = getattr(board.game, "compares_groups", False)
    links = [sum(board[end] == colour for end, _ in board.links()) for colour in colours]
    return {
        "winner": 1 + colours.index(board.winner) if board.winner else 0,
        "black": 1 + board.seat_of("black"),
        "ending": board.ending,
        "scores": [[*filter(None, score)] if by_groups else sum(score) for score in scores],
        "links": links,
        "cells": links,
    }


def disagreements(path: Path, every: int = 1) -> Iterator[str | None]:
    """For each game of a file, or for one in `every`."""
    lines = path.read_text("utf-8-sig").splitlines()
    for number, line in [(n, line) for n, line in enumerate(lines, 1) if line.strip()][::every]:
        try:
            problem = disagreement(FORMATS[path.stem.lower()], json.loads(line))
        except BadInput as error:
            problem = str(error)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"it is not a game in a format that we know ({error!r})"
        yield problem and f"{path.name}, line {number}: {problem}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    if not (paths := sorted(folder.glob("*.jsonl"))):
        parser.error(f"{folder} has no .jsonl files")
    agreed = total = 0
    for path in paths:
        found = list(disagreements(path))
        print(*filter(None, found), f"{path.name}: {found.count(None)} of {len(found)}", sep="\n")
        agreed, total = agreed + found.count(None), total + len(found)
    print(f"{agreed} of {total} games agree")
    sys.exit(agreed != total or not total)


if __name__ == "__main__":
    main()

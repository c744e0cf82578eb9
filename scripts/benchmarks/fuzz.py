"""Feed damaged input to each parser of ours, and report any traceback, hang or growth.

    python scripts/benchmarks/fuzz.py [TARGET...] [--seconds 600] [--seed 0]

An input may be read or refused. One in 300 is stretched towards its size limit, which shows time
and memory that grow faster than the input. No outside engine is ever started.
"""

import argparse
import faulthandler
import io
import json
import random
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

import onnx
import psutil

from gonnect import BadInput, load_player
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.play.gtp.engine import Engine
from gonnect.play.gtp.protocol import converse
from gonnect.players.locate import locate_bot
from gonnect.players.specs import written_budget
from gonnect.records import MAX_BYTES, from_json, list_games, parse_record, to_json, to_sgf

SLOW_SECONDS = 20  # Of processor time, for one input.
HANG_SECONDS = 300  # Then the stack is printed, and the script ends.
MAX_MEGABYTES = 1000
STRETCH_ONE_IN = 300
ODD_WORDS = [
    *"()[]{};:,\\\"'@=#/~%+-. \n\r\t\0",
    *("-1", "0", "9" * 30, "9" * 5000, "1e999", "nan", "null", "true", "[]", "{}", '""'),
    *("swap", "swap-pieces", "pass", "resign", "tt", "a0", "z99", "i1", "\\ud800"),
    *("\ufeff", "\x1b[2J", "é", "İ", "²", "٣", "碁", "Ｇ７"),
]


class Target(NamedTuple):
    feed: Callable[[bytes], None]
    limit: int
    """The bytes to which an input is stretched."""
    samples: Sequence[str]


def feed_record(data: bytes) -> None:
    """What is read must also be written, and read back as the same game."""
    record = parse_record(data, number=1 + len(data) % len(list_games(data)))
    text = to_sgf(record)
    if len(text) < MAX_BYTES // 20:
        try:
            backs = parse_record(text), from_json(to_json(record))
        except BadInput as refusal:
            raise AssertionError(f"what we wrote is refused: {refusal}") from None
        for back in backs:
            assert back.board.moves == record.board.moves, "the moves change on saving"
            assert to_sgf(back) == text, "saving again changes the text"


def feed_spec(data: bytes) -> None:
    spec = data.decode(errors="surrogateescape")
    load_player(spec)
    written_budget(spec)


def feed_gtp(data: bytes) -> None:
    Path("game.sgf").write_text("(;SZ[4];B[aa];N[swap];W[bb])")
    first = "white" if len(data) % 2 else "black"
    engine = Engine(load_player("random", seed=0), load_game(size=5), swap=True, first=first)
    converse(engine, io.BytesIO(data), answers := io.BytesIO())
    *whole, rest = answers.getvalue().split(b"\n\n")
    assert not rest and all(answer[:1] in (b"=", b"?") for answer in whole), "a broken answer"


def feed_metadata(data: bytes) -> None:
    """Each line is a key and its value, in place of the built-in bot's."""
    model = onnx.load(locate_bot("builtin"))
    lines = (line.partition(" ") for line in data.decode(errors="replace").split("\n"))
    own = {entry.key: entry.value for entry in model.metadata_props}
    onnx.helper.set_model_props(model, own | {key: value for key, _, value in lines})
    onnx.save(model, "bot.onnx")
    load_player("bot.onnx@1")
    file = BotFile.read(Path("bot.onnx"))
    file.check(load_game(file.info.game, *file.info.sizes[-1:]), "bot.onnx")


_PLAYERS = [{"name": "Ann", "result": 1}, {"name": "Bo", "result": 0}]
_HEADER = {"game": {"name": "Gonnect", "variants": ["9x9 board"]}, "players": _PLAYERS}
_STACK = [{}, {"lastmove": "b2"}, {"lastmove": "c1"}, {"lastmove": "timeout"}]
_PLAYHEX = {"boardsize": 5, "moves": "b1 swap-pieces c3", "playerRed": "Ann", "winner": "red"}
TARGETS = {
    "sgf": Target(
        feed_record,
        MAX_BYTES,
        [
            "(;CA[UTF-8]SZ[5]PB[A]RE[B];B[ba]C[x]LB[aa:1](;W[swap];B[dd]TR[aa:bb])(;W[ea];B[]))",
            "(;GM[11]SZ[5]US[twogtp.py];B[b1]BM[1];W[swap-pieces](;W[c2];B[resign])(;AB[a1]PL[W]))",
            "(;RU[Bobina]SZ[3];B[grey,c3];W[b2])(;RU[Onyx]SZ[4];B[bc34];W[swap])",
            "(;GM[11]SZ[5]HA[1.5];B[b1];W[pass];B[c3];W[d2])\n(GM[11]SZ[5];B[a1]C[cut\n(;SZ[3])",
            "(;EV[null]SZ[24]SO[littlegolem];b[df];r[swap];b[pk|draw];r[draw])",
            "(;EV[null]RU[LG]SZ[4];W[G1];B[swap];W[A2]N[x])(;SZ[7]HA[2]AB[bb][ff];AE[bb];W[cc])",
        ],
    ),
    "lists": Target(
        feed_record,
        MAX_BYTES,
        [
            "Size: 9\nBlack: M1\nWhite: Bo\n2030-01-02\n1. C3 swap {a\nb} D4 (E5 [F6])\nBo wins",
            "Havannah 4x4\nB d7 W b2 # why\nBlack: e6\nWhite resigns\nResult: 1-0",
            "Game: Y\nc1a2c2swap-pieces // note",
            "Game: Nex\nSize: 4\n1. a1,b2 c1 d1 2. a2,b3 *c1,b2,d1",
            "Game: Coil\nSize: 4\nD4, pass, B3 C3",
            "Game: *Star\nSize: 3\n*10 swap S21 T30",
            "Hex 3x3\n1.b1 2.swap 3.a1 4.lost\nb2 a1 B+R c3 *\n\nBlack: Bo\nb1 a1 b2 a2 b3\na1 b2",
            "Game: Onyx\nSize: 4\nSetup: open\nb1/c2 a4 d3x\n\nGame: Unlur\nSize: 3\nc3 pass a1",
            "a1 b1 a2\nb2 a3\n\nc1 swap j3\n1. d4 e5|draw\n1. d4 draw",
        ],
    ),
    "links": Target(
        feed_record,
        MAX_BYTES,
        [
            "https://hexworld.org/board/#7x7r9c1,b5:sd3,c5:rb\nhexworld.org/board/#5,a1:S%3Ap",
            "See http://www.trmph.com/havannah/board#4,a3swapf4.",
            "playhex.org/hexplorer#5c1,b1:s:pc3d2\nfile:///a#game=nex&size=4&black=A1&moves=A3+C2",
        ],
    ),
    "t1": Target(
        feed_record,
        MAX_BYTES,
        [
            "# T1\n1 # version\nAnn# one\n # two\n8\n8\nH\nC\n1\nV\nY\nN\nC2\nswap\nD4\nresign\n",
            "1\r\nR2\r\nBo\r\n6#y\r\n6#x\r\nH\r\nH\r\n2\r\nH\r\nN\r\nY\r\nb3\r\nd4\r\n",
        ],
    ),
    "json": Target(
        feed_record,
        MAX_BYTES,
        [
            json.dumps({"header": _HEADER | {"pied": True}, "moves": [["e5", "i3"], ["resign"]]}),
            json.dumps({"game": "y", "variants": ["size-9"], "winner": [2], "stack": _STACK}),
            json.dumps([{"game": "hex", "size": 5, "result": "W", "moves": [{"move": "B2"}]}]),
            json.dumps([_PLAYHEX, _PLAYHEX | {"moves": "a1 pass b2 c3", "allowSwap": False}]),
            json.dumps({"game": "unlur", "winner": [1], "stack": [{}, {"lastmove": "pass"}]})
            + json.dumps({"game": "onyx", "variants": ["head-start"], "stack": _STACK}),
        ],
    ),
    "specs": Target(
        feed_spec,
        100_000,
        [
            *("rave@1000", "uct@0.5s", "random", "runs/a:best@2s", "a@b/c.onnx@c=1"),
            *("builtin@20,c=1.5,exact=true", "gtp,timeout=9.5s,first=white:engine -x"),
        ],
    ),
    "gtp": Target(
        feed_gtp,
        500_000,
        [
            "1 boardsize 4 4\nplay b A1\nplay w swap-pieces\ngenmove w\nundo\nshowboard # x\n",
            "time_settings 9 1 1\ntime_left b 1.5 0\nplay w pass\nreg_genmove b\nkomi 6.5\n",
            "loadsgf game.sgf 2\nundo\ngenmove b\nfinal_score\nclear_board\nknown_command play\n",
        ],
    ),
    "metadata": Target(
        feed_metadata,
        MAX_BYTES,
        [
            'format_version 1\ngame "gonnect"\nsizes [9, 13]',
            'planes ["board"]\narchitecture {"blocks": 2}\ncompute {"seconds": 1.5}',
        ],
    ),
}


def damaged(target: Target, chance: random.Random) -> bytes:
    data = chance.choice(target.samples).encode()
    for _ in range(chance.choice([1, 1, 2, 4])):
        other = chance.choice(target.samples).encode()
        start = chance.randrange(len(other))
        pieces = other[start : start + chance.randint(1, 12)], chance.choice(ODD_WORDS).encode()
        inserted = chance.choice([*pieces, *pieces, chance.randbytes(1), b""])
        place = chance.randint(0, len(data))
        data = data[:place] + inserted + data[place + chance.choice([0, 0, 1, 2, 6]) :]
    if chance.randrange(STRETCH_ONE_IN) == 0:
        place = chance.randint(0, len(data))
        piece = data[place : place + chance.choice([1, 1, 2, 3, 6, 12, 40])] or b" "
        length = (target.limit - len(data)) // chance.choice([1, 10, 100])
        data = data[:place] + piece * (length // len(piece)) + data[place:]
    return data


def fuzz(name: str, seconds: float, seed: int) -> bool:
    """Whether all was well. Each kind of fault is printed once, with an input that shows it."""
    target, chance, process = TARGETS[name], random.Random(seed), psutil.Process()
    with suppress(BadInput):
        target.feed(target.samples[0].encode())  # Compiling is not counted.
    faults: set[str] = set()
    count, refused, slowest, peak = 0, 0, 0.0, 0.0
    deadline = time.process_time() + seconds
    while (started := time.process_time()) < deadline:
        data, fault = damaged(target, chance), None
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            target.feed(data)
        except BadInput:
            refused += 1
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        took, megabytes = time.process_time() - started, process.memory_info().rss / 1e6
        if took > SLOW_SECONDS or megabytes > max(peak, MAX_MEGABYTES):
            fault = f"{took:.0f} s and {megabytes:.0f} MB for {len(data):,} bytes"
        if fault and fault not in faults:
            faults.add(fault)
            print(f"{name}: {fault}: {data[:200]!r}", flush=True)
        count, slowest, peak = count + 1, max(slowest, took), max(peak, megabytes)
    faulthandler.cancel_dump_traceback_later()
    print(
        f"{name}: {count:,} inputs, {refused:,} refused, {len(faults)} faults; "
        f"the slowest took {slowest:.1f} s, and the process held up to {peak:.0f} MB",
        flush=True,
    )
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=float, default=600, help="of processor time for each")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        passed = [
            fuzz(name, arguments.seconds, arguments.seed) for name in arguments.targets or TARGETS
        ]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()

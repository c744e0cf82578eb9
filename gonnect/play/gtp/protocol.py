"""The Go Text Protocol's lines and answers. What the commands mean is in `engine`."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, NamedTuple

from gonnect.errors import BadInput
from gonnect.play.gtp.engine import Engine

MAX_LINE_BYTES = 16_384
_DISCARDED = re.compile("[\x00-\x08\x0a-\x1f\x7f\ufeff]")


class _Request(NamedTuple):
    id: str
    words: list[str]
    is_whole: bool


def converse(engine: Engine, requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answer commands until `quit` or the end of the input."""

    def write(text: str) -> None:
        answers.write(text.encode(errors="replace"))
        answers.flush()

    def stream(lines: Iterator[str]) -> None:
        for line in lines:
            write(f"{line}\n")
        engine.interrupted.wait()  # Clients take the closing blank line for an answer to input.
        write("\n")

    waiting = None  # What goes on until the next line comes.
    with ThreadPoolExecutor(1) as pool:
        try:
            for request in _requests(requests):
                if waiting:
                    engine.interrupted.set()
                    waiting.result()
                    waiting = None
                if not request.id and not request.words and request.is_whole:
                    continue
                engine.interrupted.clear()
                sign, answer = _answer(engine, request)
                if isinstance(answer, str):
                    write(f"{sign}{request.id} {answer}\n\n")
                    waiting = pool.submit(engine.ponder)
                else:
                    write(f"{sign}{request.id}\n")
                    waiting = pool.submit(stream, answer)
                if engine.has_quit:
                    break
        finally:
            engine.interrupted.set()


def _answer(engine: Engine, request: _Request) -> tuple[str, str | Iterator[str]]:
    if not request.is_whole:
        return "?", f"syntax error: the line is longer than {MAX_LINE_BYTES} bytes"
    name, *arguments = request.words or [""]
    try:
        return "=", engine.execute(name, arguments)
    except BadInput as error:
        return "?", " ".join(str(error).split())


def _requests(stream: IO[bytes]) -> Iterator[_Request]:
    """A request for every line, the blank ones too, since any input ends an analysis."""
    while data := stream.readline(MAX_LINE_BYTES):
        rest, is_whole = data, True
        while not rest.endswith(b"\n") and (rest := stream.readline(MAX_LINE_BYTES)):
            is_whole = b"#" in data
        words = _DISCARDED.sub("", data.decode(errors="replace")).partition("#")[0].split()
        has_id = words and words[0].isascii() and words[0].isdigit()
        yield _Request(words.pop(0) if has_id else "", words, is_whole)

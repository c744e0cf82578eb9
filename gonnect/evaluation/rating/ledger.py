"""The results of rated games, kept by what the players are and not by where their files lie."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from gonnect.errors import BadInput
from gonnect.evaluation.rating.ratings import Results
from gonnect.files import check_version, decoded, write_atomically
from gonnect.games import Game
from gonnect.outputs import Kind, check_output, head

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20
_PAIR_SCORES = {0, 0.25, 0.5, 0.75, 1}


def _holds_results(path: Path) -> bool:
    start = decoded(head(path)).strip()
    return '"pair_scores"' in start or '{"format_version": 1, "game"'.startswith(start[:28])


_RESULTS = Kind("a file of results", (".jsonl", ".json"), _holds_results)


class Ledger:
    """One JSON line a match. Lines are only ever appended, so several raters can share a file."""

    def __init__(
        self, path: Path | None, game: Game, swap: bool, identities: Sequence[str]
    ) -> None:
        if path is None:
            path = user_cache_path("gonnect", ensure_exists=True) / "results.jsonl"
        self._path, self._identities = check_output(path, _RESULTS), identities
        self._rules = {"game": game.name, "size": game.size, "swap": swap}

    def results(self) -> Results:
        """Those among our players, each pairing with the lower number first."""
        numbers = {identity: number for number, identity in enumerate(self._identities)}
        results: Results = {}
        for entry in self._entries():
            a, b = numbers.get(entry["a"]), numbers.get(entry["b"])
            if a is not None and b is not None and self._rules.items() <= entry.items():
                scores = entry["pair_scores"] if a < b else [1 - s for s in entry["pair_scores"]]
                results.setdefault((min(a, b), max(a, b)), []).extend(scores)
        return results

    def add(self, a: int, b: int, pair_scores: Sequence[float]) -> None:
        entry = {"format_version": FORMAT_VERSION, **self._rules}
        entry |= {"a": self._identities[a], "b": self._identities[b], "pair_scores": pair_scores}
        with self._path.open("ab") as file:
            file.write(f"\n{json.dumps(entry)}".encode())  # Apart from a line that was cut short.

    def _entries(self) -> Iterator[dict[str, Any]]:
        if not self._path.is_file():
            return
        if self._path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{self._path} is over 256 MB; name a new file with --results")
        data = self._path.read_bytes()
        text = decoded(data)
        if not json.detect_encoding(data).startswith("utf-8"):  # UTF-8 is about to be appended.
            write_atomically(self._path, text.encode())
        for line in text.splitlines():
            entry = None
            with suppress(ValueError, RecursionError):
                entry = json.loads(line)
            if isinstance(entry, dict):
                check_version(self._path, entry.get("format_version"), FORMAT_VERSION)
                if _is_sound(entry):
                    yield entry


def _is_sound(entry: dict[str, Any]) -> bool:
    with suppress(KeyError, TypeError):
        has_names = isinstance(entry["a"], str) and isinstance(entry["b"], str)
        has_scores = bool(entry["pair_scores"]) and set(entry["pair_scores"]) <= _PAIR_SCORES
        return has_names and has_scores and entry["a"] != entry["b"]
    return False

"""The results of rated games, kept by what the players are and not by where their files lie."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from gonnect.errors import BadInput
from gonnect.evaluation.rating.ratings import Results
from gonnect.files import check_version, json_objects, write_atomically
from gonnect.files.text import decoded
from gonnect.games import Game
from gonnect.outputs import Kind, check_output, head

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20
_USUAL = "results.jsonl"
_PAIR_SCORES = {0, 0.25, 0.5, 0.75, 1}


def _holds_results(path: Path) -> bool:
    start = decoded(head(path)).strip()
    return '"pair_scores"' in start or '{"format_version": 1, "game"'.startswith(start[:28])


_RESULTS = Kind("a file of results", (".jsonl", ".json"), _holds_results)


class Ledger:
    """One JSON line a match. Lines are only ever appended, so several raters can share a file."""

    def __init__(
        self,
        path: Path | None,
        game: Game,
        swap: bool,
        identities: Sequence[str],
        warn: Callable[[str], None],
    ) -> None:
        """A `path` must be writable. If the usual file is not, that costs only a warning."""
        self._path = check_output(path, _RESULTS) if path else user_cache_path("gonnect") / _USUAL
        self._identities, self._warn, self._is_kept = identities, warn, True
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
        try:
            if pair_scores and self._is_kept:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("ab") as file:
                    file.write(f"\n{json.dumps(entry)}".encode())  # Apart from a line cut short.
        except OSError as error:
            self._is_kept = False
            self._warn(
                f"New results are not kept in {self._path}: {error.strerror}. "
                "To keep them, name another file with --results."
            )

    def _entries(self) -> Iterator[dict[str, Any]]:
        if not os.path.isfile(self._path):  # noqa: PTH113 (Path's raises in a closed folder.)
            return
        if self._path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{self._path} is over 256 MB; name a new file with --results")
        data = self._path.read_bytes()
        text = decoded(data)
        if not data.endswith(text.encode()):  # UTF-8 is about to be appended.
            write_atomically(self._path, text.encode())
        for entry in json_objects(text):
            check_version(self._path, entry.get("format_version"), FORMAT_VERSION)
            if _is_sound(entry):
                yield entry


def _is_sound(entry: dict[str, Any]) -> bool:
    with suppress(KeyError, TypeError):
        has_names = isinstance(entry["a"], str) and isinstance(entry["b"], str)
        has_scores = bool(entry["pair_scores"]) and set(entry["pair_scores"]) <= _PAIR_SCORES
        return has_names and has_scores and entry["a"] != entry["b"]
    return False

"""The results of rated games, kept by what the players are and not by where their files lie."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from gonnect.players import Player
from gonnect.runs.migrations import rated_match

FORMAT_VERSION = 2
MAX_BYTES = 256 << 20
_USUAL = "results.jsonl"
_PAIR_SCORES = {0, 0.25, 0.5, 0.75, 1}

Entry = dict[str, Any]
"""A line of results, or some of its fields."""


def _holds_results(path: Path) -> bool:
    start = decoded(head(path)).strip()
    cut_short = (f'{{"format_version": {n}, "game"'.startswith(start[:28]) for n in (1, 2))
    return '"pair_scores"' in start or any(cut_short)


_RESULTS = Kind("a file of results", (".jsonl", ".json"), _holds_results)


def conditions_of(game: Game, openings: str) -> Entry:
    """What results must share, to count together."""
    return {"game": game.name, "size": game.size, "rules": game.version, "openings": openings}


def entry_of(conditions: Entry, a: str, b: str, pair_scores: Sequence[float]) -> Entry:
    players = {"a": a, "b": b, "pair_scores": pair_scores}
    return {"format_version": FORMAT_VERSION, **conditions, **players}


def append(path: Path, entry: Entry) -> None:
    with path.open("ab") as file:
        file.write(f"\n{json.dumps(entry)}".encode())  # Apart from a line cut short.


def entries_in(text: str, path: Path) -> Iterator[Entry]:
    for entry in json_objects(text):
        check_version(path, entry.get("format_version"), FORMAT_VERSION)
        if is_sound(entry):
            yield rated_match(entry)


def results_among(identities: Sequence[str], entries: Iterable[Entry]) -> Results:
    """Each pairing has the lower number first."""
    numbers = {identity: number for number, identity in enumerate(identities)}
    results: Results = {}
    for entry in entries:
        a, b = numbers.get(entry["a"]), numbers.get(entry["b"])
        if a is not None and b is not None:
            scores = entry["pair_scores"] if a < b else [1 - s for s in entry["pair_scores"]]
            results.setdefault((min(a, b), max(a, b)), []).extend(scores)
    return results


class Ledger:
    """One JSON line a match. Lines are only ever appended, so several raters can share a file."""

    def __init__(
        self,
        path: Path | None,
        conditions: Entry,
        players: Sequence[Player],
        warn: Callable[[str], None],
    ) -> None:
        """A `path` must be writable. If the usual file is not, that costs only a warning."""
        self._path = check_output(path, _RESULTS) if path else user_cache_path("gonnect") / _USUAL
        self._conditions, self._players, self._warn, self._is_kept = conditions, players, warn, True

    def results(self) -> Results:
        """Those among our players, under our conditions."""
        unpinned = {player.identity for player in self._players if not player.is_pinned}
        entries = (
            entry
            for entry in self._entries()
            if all(entry.get(key, own) == own for key, own in self._conditions.items())
            and unpinned.isdisjoint((entry["a"], entry["b"]))
        )
        return results_among([player.identity for player in self._players], entries)

    def add(self, a: int, b: int, pair_scores: Sequence[float]) -> None:
        first, second = self._players[a], self._players[b]
        entry = entry_of(self._conditions, first.identity, second.identity, pair_scores)
        try:
            if pair_scores and self._is_kept and first.is_pinned and second.is_pinned:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                append(self._path, entry)
        except OSError as error:
            self._is_kept = False
            self._warn(
                f"New results are not kept in {self._path}: {error.strerror}. "
                "To keep them, name another file with --results."
            )

    def _entries(self) -> Iterator[Entry]:
        if not os.path.isfile(self._path):  # noqa: PTH113 (Path's raises in a closed folder.)
            return
        if self._path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{self._path} is over 256 MB; name a new file with --results")
        data = self._path.read_bytes()
        text = decoded(data)
        if not data.endswith(text.encode()):  # UTF-8 is about to be appended.
            write_atomically(self._path, text.encode())
        yield from entries_in(text, self._path)


def is_sound(entry: Entry) -> bool:
    with suppress(KeyError, TypeError):
        has_names = isinstance(entry["a"], str) and isinstance(entry["b"], str)
        has_scores = bool(entry["pair_scores"]) and set(entry["pair_scores"]) <= _PAIR_SCORES
        return has_names and has_scores and entry["a"] != entry["b"]
    return False

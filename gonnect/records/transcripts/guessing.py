"""What a record leaves unsaid: its game, its size, its lettering and the meaning of `swap`.

Each reading is played through. One that is legal beats one that is not, and one whose last move
ends the game, as the result says, beats the rest. A notice tells of every guess, unless the usual
reading is the only legal one.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse, islice, product
from operator import ne
from typing import Any, NamedTuple

from gonnect.errors import BadInput
from gonnect.games import SWAP, Game, load_game
from gonnect.games.registry import DEFAULT_GAME, game_names, name_of
from gonnect.records.points import ABSTRACT_PLAY, STANDARD, has_letterings, points_of
from gonnect.records.record import Record
from gonnect.records.transcripts.play_through import Played, Stopped, play_through
from gonnect.records.transcripts.transcript import (
    LOSSES,
    PIECES,
    SIDES,
    SWAPS,
    Given,
    Transcript,
)

OTHER_GAMES = "hex", "y"  # Those that a list which names none is also tried as.
LEAST_OFF_BOARD = 2  # So many moves off the usual board show another. One may be a slip.


class Answer(NamedTuple):
    field: str
    """Of a `Transcript`."""
    value: Any
    said: str
    asked_by: str


def _question(field: str, start: str, *answers: tuple[Any, str, str]) -> tuple[Answer, ...]:
    return tuple(Answer(field, value, f"{start} {said}", how) for value, said, how in answers)


_KIND, _LETTERING = "use `gonnect analyze --swap-kind", "use `gonnect analyze --lettering"
QUESTIONS = {
    "swap": _question(
        *("swap_kind", "`swap` is read as"),
        (SIDES, "leaving the first stone as it is", f"write `swap-sides`, or {_KIND} sides`"),
        (PIECES, "changing the first stone", f"write `swap-pieces`, or {_KIND} pieces`"),
    ),
    "columns": _question(
        *("lettering", "The columns are read as"),
        (STANDARD, "skipping I", f"{_LETTERING} standard`"),
        (ABSTRACT_PLAY, "including I, as at Abstract Play", f"{_LETTERING} with-i`"),
    ),
    "cells": _question(
        *("lettering", "The cells are read"),
        (STANDARD, "in our own lettering", f"{_LETTERING} standard`"),
        (ABSTRACT_PLAY, "as numbered at Abstract Play", f"{_LETTERING} abstract-play`"),
    ),
    "stones": _question(
        *("is_bare", "The board is taken to begin"),
        (False, "with its usual stones", "begin with `Setup: standard`"),
        (True, "empty", "begin with `Setup: open`"),
    ),
}
Question = tuple[Answer, ...]
"""Its answers, the usual one first."""


def best_reading(transcript: Transcript, given: Given) -> Record:
    """Raises `BadInput` if there is no legal one."""
    told = Given() if given.is_assumed else given
    lacks_game = not (transcript.game or told.game or transcript.may_be_go)
    lacks_size = transcript.size is None and told.size is None
    is_size_open = lacks_size and transcript.usual_size is None
    transcript = _with_given(transcript, given)
    size = transcript.usual_size if transcript.size is None else transcript.size
    readings = usual = _Readings(transcript, load_game(transcript.game or DEFAULT_GAME, size))
    if not usual.is_finished and (usual.may_finish or not usual.is_legal):
        others = OTHER_GAMES if lacks_game and usual.may_finish else ()
        tried = (_Readings(transcript, game) for game in usual.other_boards(others, is_size_open))
        readings = next((r for r in tried if r.is_finished or r.fits_better_than(usual)), usual)
    unsaid = {"game": lacks_game, "size": lacks_size}
    flags = " and ".join(f"--{name}" for name, lacks in unsaid.items() if lacks)
    hint = f"; it is read as {usual.game}, for want of {flags}" if flags else ""
    record = readings.record(hint + transcript.advice)
    game = record.board.game
    why = "; its last move then ends the game" if readings.is_finished else ""
    if lacks_game or transcript.mentioned - {game.name}:
        meant = min(transcript.mentioned - {game.name} or {DEFAULT_GAME, "hex"} - {game.name})
        record.notices.append(
            f"The record names no game, so it is read as {game.title}{why}. "
            f"For another, use --game, or begin with a line such as `Game: {meant}`."
        )
    if lacks_size:
        record.notices.insert(
            0,
            f"The record gives no board size, so it is taken as {game.size}{why}. "
            "For another, use --size.",
        )
    return record


def _with_given(transcript: Transcript, given: Given) -> Transcript:
    name, wanted = transcript.game, given.game and name_of(given.game)
    if name and not (wanted in (name, transcript.other_rules) if wanted else name in game_names()):
        ours = _title(wanted) if wanted else f"{_title(DEFAULT_GAME)} or any game of ours"
        raise BadInput(f"this is a record of {_title(name)}, not of {ours}")
    return replace(
        transcript,
        game=wanted or name,
        other_rules=None if wanted else transcript.other_rules,
        mentioned=set() if name else transcript.mentioned,
        size=given.size if transcript.size is None else transcript.size,
        lettering=transcript.lettering or given.lettering,
        swap_kind=transcript.swap_kind or given.swap_kind,
    )


def _title(name: str) -> str:
    if name in game_names():
        return load_game(name).title
    shown = name if name.replace(" ", "").isalpha() else repr(name)
    return shown[0].upper() + shown[1:]


class _Readings:
    """Those of a transcript on one board: one for each way to answer its open questions."""

    def __init__(self, transcript: Transcript, game: Game) -> None:
        self.game, self._transcript = game, transcript
        self._nodes = [*transcript.root.moves()]
        self._moves = [str(node.move) for node in self._nodes]
        is_given_up = re.search(r"\+[RTF]", transcript.root.fact("RE"), re.IGNORECASE)
        self.may_finish = not is_given_up and LOSSES.keys().isdisjoint(self._moves[-1:])
        self._questions = [*self._open_questions()]
        self._tried = {answers: self._play(answers) for answers in product(*self._questions)}
        self._answers = max(self._tried, key=self._merit)
        self.is_legal, self.is_finished, _ = self._merit(self._answers)

    def other_boards(self, games: Iterable[str], is_size_open: bool) -> Iterator[Game]:
        """A connection reaches the rim, so an unknown size is the least that holds the moves."""
        for name in dict.fromkeys([self.game.name, *games]):
            sizes = load_game(name).sizes
            boards = (load_game(name, n) for n in sizes if is_size_open or n == self.game.size)
            found = next((game for game in boards if not self._lacks(game, 1)), self.game)
            if found is not self.game:
                yield found

    def fits_better_than(self, usual: "_Readings") -> bool:
        is_same_game = self.game.name == usual.game.name
        is_only_fit = is_same_game and self.is_legal and not usual.is_legal
        return is_only_fit and self._lacks(usual.game, LEAST_OFF_BOARD)

    def record(self, advice: str) -> Record:
        best = self._tried[self._answers]
        if isinstance(best, Stopped):
            raise Stopped(f"{best}{advice}", best.made)
        for place, (first, second) in enumerate(self._questions):
            taken = self._answers[place]
            other = second if taken is first else first
            twin = self._tried[(*self._answers[:place], other, *self._answers[place + 1 :])]
            rivals = (played for answers, played in self._tried.items() if other in answers)
            rival = next((r for r in (twin, *rivals) if isinstance(r, Played)), twin)
            if isinstance(rival, Stopped):
                if taken is second:
                    best.record.notices.append(f"{taken.said}: the other way fails at {rival}.")
            elif any(map(ne, _gist(rival.record), _gist(best.record))):
                is_borne_out = self.is_finished and not rival.record.board.is_over
                why = ", since only so does the last move end the game" if is_borne_out else ""
                best.record.notices.append(
                    f"{taken.said}{why}. For the other reading, {other.asked_by}."
                )
        return best.record

    def _open_questions(self) -> Iterator[Question]:
        transcript, game = self._transcript, self.game
        order = -1 if transcript.looks_like_golems else 1
        if self._has_open_swap():
            yield QUESTIONS["swap"][::order]
        if self._has_open_lettering():
            yield QUESTIONS["cells"][::order] if game.is_hexagonal else QUESTIONS["columns"]
        if transcript.is_bare is None and game.name == "onyx" and game.opening_stones.any():
            yield QUESTIONS["stones"]
        if transcript.other_rules:
            yield tuple(
                Answer("game", name, f"The rules are taken as {_title(name)}", f"use --game {name}")
                for name in (game.name, transcript.other_rules)
            )

    def _has_open_swap(self) -> bool:
        """The colour of the next stone would settle it."""
        is_settled = self._transcript.swap_kind or self._transcript.swap_recolours is not None
        is_shown = any(node.colour and node.move not in LOSSES for node in self._nodes[2:3])
        return self._moves[1:2] == [SWAP] and not is_settled and not is_shown

    def _has_open_lettering(self) -> bool:
        transcript, game = self._transcript, self.game
        if transcript.lettering or (transcript.is_sgf and game.is_hexagonal):
            return False
        if not has_letterings(game):
            return False
        ours, theirs = points_of(game, STANDARD), points_of(game, ABSTRACT_PLAY)
        return any(ours.number(move) != theirs.number(move) for move in self._moves)

    def _play(self, answers: tuple[Answer, ...]) -> Played | Stopped:
        changes = {"game": self.game.name, "size": self.game.size}
        changes |= {answer.field: answer.value for answer in answers}
        try:
            return play_through(replace(self._transcript, **changes))  # type: ignore[arg-type]
        except Stopped as refusal:
            return refusal

    def _merit(self, answers: tuple[Answer, ...]) -> tuple[bool, bool, int]:
        """Of refusals, the best is the one that comes last."""
        if isinstance(played := self._tried[answers], Stopped):
            return False, False, played.made
        is_finished = self.may_finish and played.record.board.is_over
        return True, is_finished, is_finished and played.is_as_stated

    def _lacks(self, game: Game, count: int) -> bool:
        """Whether so many of the moves are off a board, in each lettering that they may have."""
        either = (STANDARD, ABSTRACT_PLAY) if has_letterings(game) else (STANDARD,)
        moves = [move for move in self._moves if move not in (*SWAPS, *LOSSES, "pass")]
        for lettering in [self._transcript.lettering] if self._transcript.lettering else either:
            points = points_of(game, lettering)
            if len([*islice(filterfalse(points.holds, moves), count)]) < count:
                return False
        return True


def _gist(record: Record) -> Iterator[object]:
    """The moves come first, since they mostly differ."""
    yield [node.move for node in record.root.line()]
    yield record.black, record.white, record.root.fact("RE")
    yield record.board.is_set_up, record.board.links()

"""Where a turn has several steps: which of a list's words go together.

The rules mostly tell where a turn ends. Where a player may cut one short, the punctuation does.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board
from gonnect.games.turns import END
from gonnect.records.formats.list_words import COLOURS, Items, Word
from gonnect.records.transcripts.transcript import SWAPS, action

_TIGHT, _SPACED, _NEW_LINE, _APART = range(4)


class _Gap(NamedTuple):
    """What stands between a step and the next. No turn goes on over one that is `_APART`."""

    width: int
    signs: str = ""


_SPACE = _Gap(_SPACED)


class _Turn(NamedTuple):
    places: range
    """Among the items."""
    before: Board | None
    """None once the moves have gone wrong. Playing them through will say how."""


def in_turns(items: Items, start: Board) -> Items:
    """The items with each turn as one word, whose steps have commas between them."""
    turns = {turn.places[0]: turn for turn in _Steps(items, start).turns()}
    joined, before, end = Items(), None, 0
    for place, item in enumerate(items):
        if not isinstance(item, Word):
            joined.append(in_turns(item, before) if before else item)
        elif place in turns:
            places, before = turns[place]
            joined.append(replace(item, text=_name(items, places), is_move=True))
            end = places.stop
        elif place >= end:
            joined.append(item)
    return joined


def _name(items: Items, places: range) -> str:
    return ",".join(
        item.text for item in items[places.start : places.stop] if isinstance(item, Word)
    )


class _Steps:
    def __init__(self, items: Items, start: Board) -> None:
        self._items, self._start = items, start
        self._words = {p: w for p, w in enumerate(items) if isinstance(w, Word) and not w.is_remark}
        self._gaps = [self._gap_after(place) for place in range(len(items))]
        self._choices: dict[_Gap, Word] = {}
        """The gaps at which a turn could either end or go on, each with the first such word."""

    def turns(self) -> list[_Turn]:
        if any(word.text == END for word in self._words.values()):
            turns = list(self._walk(set(self._gaps)))
        else:
            turns = list(self._walk(set()))
            turns = self._chosen(turns) if self._choices else turns
        widest_within = max((gap.width for gap in self._within(turns)), default=_TIGHT)
        if all(gap.width >= widest_within for gap in self._between(turns)):
            return turns
        # The rules and the punctuation disagree, so a step is lost or there is one too many.
        tightest = min(gap.width for gap in self._gaps)
        return list(
            self._walk({gap for gap in self._gaps if gap.width == tightest}, by_rules=False)
        )

    def _chosen(self, shortest: list[_Turn]) -> list[_Turn]:
        """A gap joins steps only if it never stands between turns."""
        choices = self._choices.copy()
        readings = {gap: list(self._walk({gap})) for gap in choices}
        fitting = {gap: turns for gap, turns in readings.items() if gap not in self._between(turns)}
        for gap, turns in fitting.items():
            has_lone_step = any(len(turn.places) == 1 for turn in turns[:-1])
            if gap.width == _TIGHT or (len(fitting) == 1 and has_lone_step):
                return turns
        if not fitting and all(gap == _SPACE or gap.signs == ";" for gap in choices):
            return shortest
        if list(choices) == [_SPACE] and len(readings[_SPACE]) == 1:
            return shortest
        word = next(iter(choices.values()))
        raise BadInput(
            f"on line {word.line} the turn may end at {word.text.upper()} or go on; write bare "
            "commas between a turn's steps, and spaces between turns"
        )

    def _walk(self, joining: set[_Gap], *, by_rules: bool = True) -> Iterator[_Turn]:
        """Where the rules leave it open, or allow no turn, it goes on over the `joining` gaps."""
        board, end, known = self._start if by_rules else None, 0, joining.copy()
        for place, word in self._words.items():
            if place < end or not (self._is_step(place) or action(word.text) in SWAPS):
                continue
            afters = self._legal_turns(place, board) if board else {}
            if afters:
                end = self._end_among(list(afters), joining)
                known.update(self._gaps[place : end - 1])
            elif word.text in COLOURS:  # Then it says who moves.
                continue
            else:
                ends = self._ends_from(place)
                gaps = ((end, self._gaps[end - 1]) for end in ends)
                end = next((e for e, gap in gaps if gap.width and gap not in known), ends[-1])
            yield _Turn(range(place, end), board)
            board = afters.get(end)

    def _end_among(self, ends: list[int], joining: set[_Gap]) -> int:
        for end in ends[:-1]:
            if (gap := self._gaps[end - 1]) not in joining:
                if gap.width < _NEW_LINE:
                    self._choices.setdefault(gap, self._words[end - 1])
                return end
        return ends[-1]

    def _legal_turns(self, place: int, board: Board) -> dict[int, Board]:
        """The board after each that begins here, by the place where it ends."""
        afters = {}
        for end in self._ends_from(place):
            name, after = _name(self._items, range(place, end)), board.copy()
            with suppress(IllegalMove):
                after.play(name if self._is_step(place) else SWAP)
                afters[end] = after
        return afters

    def _ends_from(self, place: int) -> range:
        last = place
        while last + 1 - place < self._start.game.longest_turn and self._gaps[last].width < _APART:
            last += 1
        return range(place + 1, last + 2)

    def _within(self, turns: list[_Turn]) -> set[_Gap]:
        return {self._gaps[place] for turn in turns for place in turn.places[:-1]}

    def _between(self, turns: list[_Turn]) -> set[_Gap]:
        pairs = pairwise(turn.places for turn in turns)
        return {self._gaps[one[-1]] for one, following in pairs if one.stop == following.start}

    def _is_step(self, place: int) -> bool:
        if (word := self._words.get(place)) is None:
            return False
        is_label = word.text in COLOURS and word.gap.startswith(":")
        return word.is_move or (word.text in self._start.game.extra_moves and not is_label)

    def _gap_after(self, place: int) -> _Gap:
        if not (self._is_step(place) and self._is_step(place + 1)):
            return _Gap(_APART)
        word, following = self._words[place], self._words[place + 1]
        if any(quote in word.gap for quote in "\"'"):
            return _Gap(_APART)
        if word.line != following.line:
            return _Gap(_NEW_LINE)
        signs = "".join(word.gap.split())
        return _Gap(
            _TIGHT if signs == word.gap else _SPACED, signs.replace("!", "").replace("?", "")
        )

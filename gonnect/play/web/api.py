"""The requests that the page makes, under /api. They are private, and may change with the page.

Requests and answers are JSON, and a refusal is {"error": "the cause"}. `?game=NAME` chooses the
game. Every POST but `open` and `write` carries the position, which may also hold a `setup` and the
`picks` of a turn that is begun:

    {"game": {"size": 13, "swap": true, "moves": ["C11", "swap", "F8"]}}

The page knows no rules. It draws the board from a `geometry`, and the position from a `step` for
each turn, which says what the turn changed. `views` makes both.

    Route         Also takes                    Answers
    GET config                                  sizes, levels, rules in words, `games` on offer
    GET picture                                 the game's picture for New game
    POST replay                                 `game`, `geometry` and `steps`
    POST play     `move`, or one more `pick`    `step`, what is `begun`, or why it is `illegal`
    POST reply    `level`                       `step`
    POST hint                                   `step`
    POST analyse  `milliseconds`                Black's `value`, `candidates` and `ownership`
    POST review   Black's `values`, or nulls    some more `positions`, and the `mistakes`
    POST open     a record's bytes, and ?size,  `record`, a tree with steps; or `games` to choose
                  ?lettering, ?swap_kind,       from; or `is_unnamed`
                  ?number or ?assume
    POST write    such a tree as `game`         `sgf`
"""

import asyncio
import threading
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import Board, Game, load_game
from gonnect.games.registry import game_names
from gonnect.inference.bot_file import BotFile
from gonnect.play.web import gallery, study, trees, views
from gonnect.play.web.guards import read_body
from gonnect.play.web.levels import LEVELS, MAX_SECONDS, Level
from gonnect.play.web.messages import Message, read_board, read_values
from gonnect.play.web.searches import Searches
from gonnect.play.web.views import View
from gonnect.players import Analyst, Budget
from gonnect.players.defaults import is_outplayed
from gonnect.players.locate import has_shipped_bot, shipped_bot
from gonnect.records import MAX_BYTES

MAX_MESSAGE_BYTES = 100_000  # The longest game, with a value for each move, takes under half.
MAX_SAVE_BYTES = 2 * MAX_BYTES  # JSON's escapes lengthen a record's comments.
_OUTPLAYED = "Rollout search plays on this board, since it beats the trained bot here."


class Api:
    """Each search gets a fresh fork of the player, so no request can affect another."""

    def __init__(
        self,
        player: Analyst,
        game: Game,
        *,
        swap: bool = True,
        levels: Sequence[Level] = LEVELS,
        seed: int | None = None,
        player_of: Callable[[Game], Analyst] | None = None,
        is_default: bool = False,
    ) -> None:
        """`game`'s size, `swap` and the first of `levels` are what the page starts with.

        With `player_of`, which gives a board's default player, the page offers all other games too.
        If `player` `is_default`, the other sizes of `game` have their defaults as well.
        """
        self.searches = Searches()
        self._player, self._game, self._swap, self._seed = player, game, swap, seed
        self._levels = {level.key: level for level in levels}
        self._player_of, self._is_default = player_of, is_default
        self._ownership_by = cache(study.ownership_by)
        self._others: dict[str, Api] = {}
        self._loading = asyncio.Lock()

    async def for_game(self, request: Request) -> "Api":
        """The one that plays the game which a request's address names, or else this one."""
        game = self._named_game(request)
        if game is self._game:
            return self
        async with self._loading:
            if game.name not in self._others:
                self._others[game.name] = await run_in_threadpool(self._other, game)
        return self._others[game.name]

    async def config(self, request: Request) -> View:
        """It loads no player, so the page can show any game's rules at once."""
        game = self._named_game(request)
        levels = list(self._levels.values()) if game is self._game else LEVELS
        offers = {name: has_shipped_bot(name) for name in self._offered}
        if not self._is_default:
            offers[self._game.name] = self._player.file is not None
        if game is self._game and not self._is_default:
            bot, outplayed = self._player.file, []
        else:
            bot = BotFile.read(shipped_bot(game.name)) if offers[game.name] else None
            outplayed = [size for size in game.sizes if is_outplayed(game.name, size)]
        view = await run_in_threadpool(views.config, game, levels, offers, swap=self._swap, bot=bot)
        view["caveats"] |= dict.fromkeys(outplayed, _OUTPLAYED)
        return view

    async def picture(self, request: Request) -> str:
        return await run_in_threadpool(gallery.picture, self._named_game(request).name)

    async def replay(self, request: Request) -> View:
        _, board = await self._read(request)
        return await run_in_threadpool(views.whole_game, board)

    async def play(self, request: Request) -> View:
        message, board = await self._read(request)
        try:
            if "pick" in message:
                return views.picked(board, message.get("pick", str))
            return {"step": views.steps(board, [message.get("move", str)])[0]}
        except IllegalMove as error:  # A part of playing, and no fault in the request.
            return {"illegal": str(error)}

    async def reply(self, request: Request) -> View:
        message, board = await self._read(request)
        level = self._levels.get(message.get("level", str))
        if level is None:
            raise BadInput(f"'level' must be one of: {', '.join(self._levels)}")
        return await self._choose(request, board, level)

    async def hint(self, request: Request) -> View:
        _, board = await self._read(request)
        return await self._choose(request, board, study.HINT)

    async def analyse(self, request: Request) -> View:
        message, board = await self._read(request)
        milliseconds = message.get("milliseconds", int)
        if not 0 < milliseconds <= MAX_SECONDS * 1000:
            raise BadInput(f"'milliseconds' must be from 1 to {MAX_SECONDS * 1000}")

        def analyse(fork: Analyst, stop: threading.Event) -> View:
            analysis = study.analyse(fork, board, Budget(None, milliseconds / 1000, stop))
            return analysis | {"ownership": self._ownership_by(self._player_on(board))(board)}

        return await self._search(request, board, analyse)

    async def review(self, request: Request) -> View:
        message, board = await self._read(request)
        values = read_values(message, len(board.moves) + 1)
        return await self._search(
            request, board, lambda fork, stop: study.review(fork, board, values, stop)
        )

    async def open(self, request: Request) -> View:
        data = await read_body(request, MAX_BYTES)
        return await run_in_threadpool(trees.open_record, data, request.query_params, self._offered)

    async def write(self, request: Request) -> View:
        message = Message.parse(await read_body(request, MAX_SAVE_BYTES))
        return await run_in_threadpool(trees.write_record, message, self._game)

    @property
    def _offered(self) -> list[str]:
        return game_names() if self._player_of else [self._game.name]

    def _player_on(self, board: Board) -> Analyst:
        return self._player_of(board.game) if self._player_of and self._is_default else self._player

    def _named_game(self, request: Request) -> Game:
        name = request.query_params.get("game", self._game.name).lower()
        if name == self._game.name:
            return self._game
        if name not in self._offered:  # A request never names a file, which may hold code.
            raise BadInput(f"there is no game {name[:40]!r} on this server")
        return load_game(name)

    def _other(self, game: Game) -> "Api":
        assert self._player_of
        player = self._player_of(game)
        player.check(game)
        other = Api(player, game, seed=self._seed, player_of=self._player_of, is_default=True)
        other.searches = self.searches
        return other

    async def _read(self, request: Request) -> tuple[Message, Board]:
        message = Message.parse(await read_body(request, MAX_MESSAGE_BYTES))
        return message, read_board(message, self._game)

    async def _choose(self, request: Request, board: Board, level: Level) -> View:
        def choose(fork: Analyst, stop: threading.Event) -> View:
            move = level.choose(fork, board, stop, self._random(board))
            return {"step": views.steps(board, [move])[0]}

        return await self._search(request, board, choose)

    async def _search(
        self, request: Request, board: Board, search: Callable[[Analyst, threading.Event], View]
    ) -> View:
        """With the body read, all that the request can still receive is its disconnection."""
        player = await run_in_threadpool(self._player_on, board)
        fork = player.fork(self._random(board).spawn(1)[0])
        return await self.searches.run(lambda stop: search(fork, stop), request.receive)

    def _random(self, board: Board) -> np.random.Generator:
        return np.random.default_rng(None if self._seed is None else [self._seed, len(board.moves)])

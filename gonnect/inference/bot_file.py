"""The bot file: one ONNX graph, with metadata that says what it plays and how it was made."""

import hashlib
import json
from dataclasses import MISSING, asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

from gonnect.errors import BadInput
from gonnect.files import check_version
from gonnect.files.validation import validated
from gonnect.games import Game, load_game
from gonnect.games.registry import adopt, game_names, is_game_file, is_ours
from gonnect.inference.portable import portable

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30


@dataclass(frozen=True)
class BotInfo:
    game: str
    planes: list[str]
    architecture: dict[str, Any]
    """The `model` settings that build the network."""
    sizes: list[int]
    """The boards that it was trained on, the latest last."""
    compute: dict[str, Any]
    """Its `seconds`, `games`, `samples` and `steps` of training, those before an `init` too."""
    version: str | None = None
    """For a game that is not ours, its version on the last of `sizes`."""
    design: str | None = None
    """For a game from a YAML file, that game."""

    def own_game(self, *, replaces: bool = True) -> str:
        """The name of its game. If it carries that game, it `replaces` any other of the name."""
        if self.design:
            adopt(self.game, self.design, replaces=replaces)
        elif self.version and self.game not in game_names():
            raise BadInput(
                f"the bot plays {self.game[:40]}, and a bot never chooses code to run: "
                "name that game's .py file with --game, or with game= in training"
            )
        return self.game

    def caveat(self, size: int) -> str | None:
        """What to tell its opponent, if `size` is larger than any that it was trained on."""
        largest = max(self.sizes, default=0)
        if size <= largest or largest not in load_game(self.game).sizes:
            return None
        asked, known = (load_game(self.game, each).size_name for each in (size, largest))
        return f"The bot was not trained on {asked}, only up to {known}."


@dataclass(frozen=True)
class BotFile:
    model: onnx.ModelProto
    info: BotInfo
    checksum: str
    """Of the weights. It finds damage, and tells bots apart."""

    @classmethod
    def create(cls, model: onnx.ModelProto, info: BotInfo) -> Self:
        checksum = _checksum(model)
        if not (is_ours(info.game) or info.version):
            game = load_game(info.game, info.sizes[-1])
            info = replace(info, version=game.version, design=game.design)
        facts = {key: value for key, value in asdict(info).items() if value is not None}
        metadata = {"format_version": FORMAT_VERSION, **facts, "checksum": checksum}
        onnx.helper.set_model_props(model, {k: json.dumps(v) for k, v in metadata.items()})
        return cls(model, info, checksum)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            if path.exists() and not path.is_file():
                raise BadInput(f"{path} is not a bot: it is not a file")
            if path.stat().st_size > MAX_BYTES:
                raise BadInput(f"{path} is not a bot: it is larger than 1 GB")
            model = onnx.load_model_from_string(path.read_bytes())
        except OSError as error:
            raise BadInput(f"cannot read the bot {path}: {error.strerror}") from None
        except DecodeError:
            raise BadInput(f"{path} is damaged, or is not an ONNX file") from None
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        try:
            check_version(path, json.loads(metadata["format_version"]), FORMAT_VERSION)
            names = [f.name for f in fields(BotInfo) if f.default is MISSING or f.name in metadata]
            values = {name: json.loads(metadata[name]) for name in names}
            checksum = json.loads(metadata["checksum"])
        except BadInput:
            raise
        except (KeyError, TypeError, ValueError, RecursionError):
            raise BadInput(f"{path} is damaged, or is not a bot: it lacks our metadata") from None
        try:
            info = _info_of(values)
        except BadInput:
            raise BadInput(
                f"{path} is damaged: its metadata has a value of the wrong kind"
            ) from None
        if any(tensor.external_data for tensor in model.graph.initializer):
            raise BadInput(f"{path} is not a bot: it takes weights from another file")
        if checksum != _checksum(model):
            raise BadInput(f"{path} is damaged: its weights do not match their checksum")
        if info.design:
            adopt(info.game, info.design)
        return cls(model, info, checksum)

    def to_bytes(self) -> bytes:
        return portable(self.model).SerializeToString()

    def check(self, game: Game, name: str) -> None:
        """Refuse a game that this bot, known to the user as `name`, was not made for."""
        if self.info.game != game.name:
            raise BadInput(f"{name} plays {self.info.game}, not {game.name}")
        if self.info.version and not self._knows(game):
            raise BadInput(
                f"The game has changed: {name} was made for another version of {game.name}. "
                "Put the change back, or train a new bot"
            )
        if self.info.planes not in map(game.plane_names, game.feature_sets):
            raise BadInput(f"{name} reads input planes that this version does not have; upgrade")

    def _knows(self, game: Game) -> bool:
        size = self.info.sizes[-1]
        if size != game.size and size in game.sizes:
            game = load_game(game.name, size)
        return game.version == self.info.version


def _info_of(values: dict[str, Any]) -> BotInfo:
    for item in fields(BotInfo):
        validated(item.type, values.get(item.name), item.name, strict=True)
    info = BotInfo(**values)
    if is_game_file(info.game) or (info.version is not None and not info.sizes):
        raise BadInput("it names no game and board")
    return info


def _checksum(model: onnx.ModelProto) -> str:
    digest = hashlib.sha256()
    for tensor in model.graph.initializer:
        digest.update(tensor.raw_data)
    return digest.hexdigest()

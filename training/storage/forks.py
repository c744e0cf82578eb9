"""The first files of a run that branches off another. The source is only read."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from gonnect.errors import BadInput
from gonnect.files import home_expanded, write_atomically
from gonnect.players.locate import BEST, is_builtin, locate_bot
from gonnect.runs import Run
from gonnect.runs.folder import BOT
from gonnect.runs.history import changed_since

from .checkpoints import Checkpoint
from .shards import REPLAY
from .writer import newest_sound


@dataclass(frozen=True)
class Fork:
    source: Path
    """The run."""
    folder: Path
    """Its checkpoint's."""
    checkpoint: Checkpoint

    @classmethod
    def read(cls, name: str) -> Self:
        """A run stands for its newest sound checkpoint, and `RUN:best` for its top-rated one."""
        path = locate_bot(name).parent if name.lower().endswith(BEST) else home_expanded(name)
        if Run(path).exists:
            checkpoint, damaged = newest_sound(path)
            if not checkpoint:
                raise BadInput(f"fork={name}, but that run has no checkpoint yet")
            return cls(
                path, [c for c in Run(path).checkpoints() if c not in damaged][-1], checkpoint
            )
        source = path.absolute().parent.parent
        if not Run.of_checkpoint(path):
            way_out = "; init= starts from a bot" if path.is_file() or is_builtin(name) else ""
            raise BadInput(f"fork={name}, but that is no run, and no checkpoint of one{way_out}")
        kept = {int(folder.name): folder for folder in Run(source).checkpoints()}
        if not re.fullmatch(r"[0-9]{1,20}", path.name) or int(path.name) not in kept:
            raise BadInput(f"fork={name}, but the run keeps only: {', '.join(map(str, kept))}")
        return cls(source, kept[int(path.name)], Checkpoint.read(kept[int(path.name)]))

    def reseed(self, seed: int) -> None:
        """Else forks under different seeds would all go the same way."""
        random = np.random.default_rng([seed, self.checkpoint.counters.samples])
        self.checkpoint.state["random"] = random.bit_generator.state

    def copy_to(self, run: Path, note: Callable[[str], None], *, with_replay: bool) -> None:
        """The checkpoint comes last, so that a copy which is cut short is made again."""
        state = self.checkpoint.state
        wanted = [Path(name).name for name in state["shards"]] if with_replay else []
        state["shards"] = [name for name in wanted if self._copy_shard(name, run)]
        self.checkpoint.write(Run(run).checkpoint_folder / self.folder.name)
        write_atomically(run / BOT, self.checkpoint.bot.to_bytes())
        anchor = Run(self.source).checkpoint_folder / Path(str(state["examiner"]["anchor"])).name
        if anchor in Run(self.source).checkpoints() and int(anchor.name) < int(self.folder.name):
            with suppress(BadInput):  # The exams go on against it.
                Checkpoint.read(anchor).write(Run(run).checkpoint_folder / anchor.name)
        note(f"Forked from {self.folder}.")
        if later := changed_since(self.source, self.checkpoint.counters.seconds):
            note(f"Its run has changed {', '.join(later)} since, and the fork starts from that.")
        if gone := len(wanted) - len(state["shards"]):
            note(
                f"That checkpoint's replay is no longer whole: {gone} of its {len(wanted)} shards "
                "are gone, so new games must fill it again. A run with replay.keep=all keeps them."
            )

    def _copy_shard(self, name: str, run: Path) -> bool:
        try:
            data = (self.source / REPLAY / name).read_bytes()
        except OSError:
            return False
        write_atomically(run / REPLAY / name, data)
        return True

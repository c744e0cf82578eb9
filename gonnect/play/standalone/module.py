"""A bot with its rules and its search as one ES module, and the types of that."""

import json

from gonnect.play.standalone import MODULE_SIGNATURE
from gonnect.play.standalone.bundle import bundle, source
from gonnect.play.standalone.contents import Exported, engine_contents
from gonnect.play.standalone.credits import page_credits
from gonnect.play.standalone.wasm.modules import Announce

_USE = """\
import { load } from "./bot.js";
const bot = await load();
const { move, value } = await bot.choose({ moves: [], visits: 200 });"""


def exported_module(spec: str, announce: Announce) -> bytes:
    """The module of the bot that `spec` names."""
    exported = Exported.of(spec)
    contents = json.dumps(engine_contents(exported, announce), separators=(",", ":"))
    credits = page_credits(exported.bot.file, exported.game, exported.name)
    notes = [f"{title}: {text}" for part in credits.values() for title, text in part.items()]
    lines = "\n\n".join([_USE, *notes]).splitlines()  # It knows all of JavaScript's line ends.
    return "\n".join(
        [
            MODULE_SIGNATURE,
            *(f"// {line}".rstrip() for line in ["", *lines]),
            bundle("engine/player.js"),
            'export const { IllegalMove } = modules["engine/board.js"];',
            'export const load = () => modules["engine/player.js"].load(CONTENTS);',
            f"const CONTENTS = {contents};\n",
        ]
    ).encode()


def module_types() -> bytes:
    return f"{MODULE_SIGNATURE}\n{source('bot.d.ts')}".encode()

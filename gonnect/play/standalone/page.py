"""Putting the served page, an engine and its contents into one HTML file."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gonnect.games import load_game
from gonnect.play.standalone import SIGNATURE
from gonnect.play.standalone.bundle import bundle
from gonnect.play.standalone.contents import page_contents
from gonnect.play.standalone.wasm.modules import Announce
from gonnect.play.web.levels import levels_of
from gonnect.players.specs import load_bot, split_spec

# Where both have a file of one name, ours takes the place of the server's.
_FOLDERS = Path(__file__).with_name("static"), Path(__file__).parents[1] / "web" / "static"
_STYLE_SHEET = re.compile(r' *<link rel="stylesheet" href="(.+?)">\n')
_SCRIPT = '<script type="module" src="main.js"></script>'


def exported_page(spec: str, announce: Announce) -> bytes:
    """The page of the bot that `spec` names. It starts on the bot's usual board."""
    bot = load_bot(spec)
    game = load_game(bot.file.info.game, bot.usual_size)
    name = Path(split_spec(spec)[0]).name  # Its folders are nobody else's business.
    return _whole_page(page_contents(bot, name or "The bot", game, levels_of(bot, spec), announce))


def _whole_page(contents: Mapping[str, Any]) -> bytes:
    """Its policy lets it run its own script and worker, and reach nothing outside itself."""
    page = _read("index.html")
    style = "".join(map(_read, _STYLE_SHEET.findall(page)))
    script = bundle("main.js", _read)
    icon = f"data:image/svg+xml;base64,{b64encode(_read('icon.svg').encode()).decode()}"
    policy = (
        f"default-src 'none'; script-src {_hash(script)} 'wasm-unsafe-eval'; worker-src blob:; "
        f"style-src {_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    first = f'{SIGNATURE}\n  <meta http-equiv="Content-Security-Policy" content="{policy}">\n  '
    last = [
        _data("contents", contents),
        _data("engine", bundle("worker.js", _read)),
        f"<script>{script}</script>",
    ]
    page = _STYLE_SHEET.sub("", page).replace('"icon.svg"', f'"{icon}"')
    page = page.replace("<title>", f"{first}<title>").replace(_SCRIPT, f"<style>{style}</style>")
    return page.replace("</body>", "\n".join([*last, "</body>"])).encode()


def _read(name: str) -> str:
    path = next(path for folder in _FOLDERS if (path := folder / name).is_file())
    return path.read_text(encoding="utf-8")


def _data(name: str, value: object) -> str:
    """With no `<` in it, no text can end the element."""
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

"""Putting the served page, an engine and its contents into one HTML file."""

import hashlib
import html
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from gonnect.play.standalone import SIGNATURE
from gonnect.play.standalone.bundle import bundle, source
from gonnect.play.standalone.contents import Exported, page_contents
from gonnect.play.standalone.wasm.modules import Announce

_STYLE_SHEET = re.compile(r' *<link rel="stylesheet" href="(.+?)">\n')
_SCRIPT = '<script type="module" src="main.js"></script>'


def exported_page(spec: str, announce: Announce) -> bytes:
    """The page of the bot that `spec` names. It starts on the bot's usual board."""
    exported = Exported.of(spec)
    return _whole_page(page_contents(exported, announce), exported.title)


def _whole_page(contents: Mapping[str, Any], title: str) -> bytes:
    """Its policy lets it run its own script and worker, and reach nothing outside itself."""
    page = source("index.html")
    style = "".join(map(source, _STYLE_SHEET.findall(page)))
    script = bundle("main.js")
    icon = f"data:image/svg+xml;base64,{b64encode(source('icon.svg').encode()).decode()}"
    policy = (
        f"default-src 'none'; script-src {_hash(script)} 'wasm-unsafe-eval'; worker-src blob:; "
        f"style-src {_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    first = f'{SIGNATURE}\n  <meta http-equiv="Content-Security-Policy" content="{policy}">\n  '
    last = [
        _data("contents", contents),
        _data("engine", bundle("worker.js")),
        f"<script>{script}</script>",
    ]
    page = _STYLE_SHEET.sub("", page).replace('"icon.svg"', f'"{icon}"')
    page = page.replace(_SCRIPT, f"<style>{style}</style>")
    page = page.replace("<title>", f"{first}<title>{html.escape(title)} · ", 1)
    return page.replace("</body>", "\n".join([*last, "</body>"])).encode()


def _data(name: str, value: object) -> str:
    """With no `<` in it, no text can end the element."""
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

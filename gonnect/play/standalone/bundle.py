"""ES modules as one plain script, since a page on a disk may load no others.

It reads only the forms that ours use: `import { a, b as c } from`, `import * as a from`, and
`export` before one `const`, `function` or `class`. Imports must not go round in a circle.
"""

import json
import posixpath
import re
from pathlib import Path

# Where both have a file of one name, ours takes the place of the server's.
_FOLDERS = Path(__file__).with_name("static"), Path(__file__).parents[1] / "web" / "static"
_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[\w$\s,]*\})) from "(.+?)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) ([\w$]+))", re.MULTILINE)


def source(name: str) -> str:
    path = next(path for folder in _FOLDERS if (path := folder / name).is_file())
    return path.read_text(encoding="utf-8")


def bundle(entry: str) -> str:
    """The script that runs `entry`. It leaves each module's exports in `modules`, by its path."""
    finished: dict[str, str] = {}

    def add(path: str) -> str:
        def imported(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[3]))
            return f"const {found[1] or found[2].replace(' as ', ': ')} = {add(other)};"

        place = f"modules[{json.dumps(path)}]"
        if path not in finished:
            text = _IMPORT.sub(imported, source(path))
            names = ", ".join(name for _, name in _EXPORT.findall(text))
            body = _EXPORT.sub(r"\1", text)
            assert not re.search(r"^(im|ex)port\b", body, re.MULTILINE), f"{path} has another form"
            finished[path] = f"{place} = (() => {{\n{body}return {{ {names} }};\n}})();\n"
        return place

    add(entry)
    return "".join(['"use strict";\nconst modules = {};\n', *finished.values()])

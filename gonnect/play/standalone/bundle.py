"""ES modules as one plain script, since a page on a disk may load no others.

It reads only the forms that ours use: `import { a, b as c } from`, `import * as a from`, and
`export` before one `const`, `function` or `class`. Imports must not go round in a circle.
"""

import json
import posixpath
import re
from collections.abc import Callable

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[\w$\s,]*\})) from "(.+?)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) ([\w$]+))", re.MULTILINE)


def bundle(entry: str, read: Callable[[str], str]) -> str:
    """The script that runs `entry`. `read` gives a module's text by its path."""
    finished: dict[str, str] = {}

    def add(path: str) -> str:
        def imported(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[3]))
            return f"const {found[1] or found[2].replace(' as ', ': ')} = {add(other)};"

        place = f"modules[{json.dumps(path)}]"
        if path not in finished:
            text = _IMPORT.sub(imported, read(path))
            names = ", ".join(name for _, name in _EXPORT.findall(text))
            body = _EXPORT.sub(r"\1", text)
            assert not re.search(r"^(im|ex)port\b", body, re.MULTILINE), f"{path} has another form"
            finished[path] = f"{place} = (() => {{\n{body}return {{ {names} }};\n}})();\n"
        return place

    add(entry)
    return "".join(['"use strict";\nconst modules = {};\n', *finished.values()])

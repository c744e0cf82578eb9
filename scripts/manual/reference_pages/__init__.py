"""The pages of docs/reference/. Each has a module, which yields its paragraphs."""

from pathlib import Path

from . import commands, names, planes, rules, settings

FOLDER = Path(__file__).parents[3] / "docs" / "reference"
NOTICE = "<!-- Written by `make reference`. Change the source, and not this file. -->"
PAGES = {
    "settings": settings.settings,
    "commands": commands.commands,
    "python": names.python_names,
    "planes": planes.planes,
    "rules": rules.rules,
}


def pages() -> dict[Path, str]:
    return {
        FOLDER / f"{name}.md": "\n\n".join([NOTICE, *paragraphs()]) + "\n"
        for name, paragraphs in PAGES.items()
    }

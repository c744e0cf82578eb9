import re
from pathlib import Path

import pytest
import reference_pages

import gonnect
from gonnect.training import load_config

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def pages():
    return reference_pages.pages()


def page(pages, name):
    return next(text for path, text in pages.items() if path.stem == name)


def test_the_reference_is_what_the_source_says(pages):
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert not stale, "docs/reference/ is stale: run `make reference`, and commit the result"


def test_every_setting_is_there_with_its_meaning(pages):
    text = page(pages, "settings")
    explained = re.findall(r"^\| `([\w.]+)` \|.*\| [^|]+ \|$", text, re.MULTILINE)
    keys = [key for key in load_config().all if not key.endswith(("preset", "_target_"))]
    assert [key for key in keys if key not in explained] == []


def test_every_argument_has_help(pages):
    assert re.findall(r".*\|  \|$", page(pages, "commands"), re.MULTILINE) == []


def test_all_that_the_package_exports_is_there(pages):
    exported = *gonnect.__all__, *gonnect.training.__all__
    text = page(pages, "python")
    assert [name for name in exported if not re.search(rf"(?m)^#+ .*\b{name}$", text)] == []


def test_the_manuals_commands_use_options_and_settings_that_exist(pages):
    sections = dict(re.findall(r"(?ms)^## gonnect (\w+)(.*?)(?=^## |\Z)", page(pages, "commands")))
    unknown = []
    for path in *ROOT.glob("*.md"), *ROOT.glob("docs/*.md"):
        text = re.sub(r'"gtp[:,].*"', "", path.read_text("utf-8"))  # An engine's own options.
        for command, rest in re.findall(rf"gonnect ({'|'.join(sections)}) ([^`#\n]*)", text):
            known = re.findall(r"--[\w-]+", sections[command])
            known += re.findall(r"`([\w.]+)[`=]", page(pages, "settings"))
            used = re.findall(r"""(?:^| )"?(?:schedule\.)?(--[\w-]+|[\w.]+(?==))""", rest)
            unknown += [(path.name, w) for w in used if w not in known and "logger" not in w]
    assert unknown == []

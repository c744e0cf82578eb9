import doctest
import re
from pathlib import Path

import gonnect

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
TEXT = PAGE.read_text(encoding="utf-8")


def test_the_examples_give_what_the_page_shows():
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", TEXT, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, PAGE.name, str(PAGE), 0)
    outcome = doctest.DocTestRunner(verbose=False).run(test)
    assert (outcome.failed, outcome.attempted) == (0, TEXT.count(">>> "))


def test_the_page_names_all_that_the_package_exports():
    assert [name for name in gonnect.__all__ if name not in TEXT] == []


def test_the_attributes_that_the_page_lists_exist():
    owners = {"board": gonnect.Board(), "player": gonnect.load_player()}
    listed = re.findall(r"`(board|player)\.(\w+)", TEXT)
    assert len(listed) > 10
    assert [name for owner, name in listed if not hasattr(owners[owner], name)] == []

import doctest
from pathlib import Path

import pytest

import ticklife

ROOT = Path(__file__).parents[3]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page_run(page):
    # A closing fence would be taken for output.
    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert results.attempted > 0 and results.failed == 0


def test_the_examples_in_docstrings_run():
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for item in [ticklife, *(getattr(ticklife, name) for name in ticklife.__all__)]:
        runner.run(doctest.DocTestParser().get_doctest(item.__doc__, dict(vars(ticklife)), item.__name__, None, 0))
    assert runner.tries >= 7 and runner.failures == 0


def test_everything_public_is_documented():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert sorted(name for name in vars(ticklife) if not name.startswith("_")) == ticklife.__all__
    for name in ticklife.__all__:
        item = getattr(ticklife, name)
        assert item.__doc__ and name in manual, name
    for kind in [ticklife.Universe, ticklife.Tally, ticklife.Board, ticklife.GameOfLife]:
        for name in (name for name in vars(kind) if not name.startswith("_")):
            assert getattr(kind, name).__doc__ and name in manual, name

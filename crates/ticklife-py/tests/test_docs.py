import ast
import doctest
import inspect
from pathlib import Path

import pytest

import ticklife

ROOT = Path(__file__).parents[3]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def public_members(item):
    """Methods and properties."""
    members = {name: getattr(item, name) for name in getattr(item, "__dict__", ()) if not name.startswith("_")}
    return {name: member for name, member in members.items() if callable(member) or inspect.isdatadescriptor(member)}


@pytest.mark.parametrize("page", ["README.md", "docs/programming.md", "docs/python.md"])
def test_the_examples_of_a_page_run(page):
    # A closing fence would be taken for output.
    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert results.attempted > 0 and results.failed == 0


def test_the_examples_in_docstrings_run():
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    items = [getattr(ticklife, name) for name in ticklife.__all__]
    for item in [ticklife, *items, *(member for each in items for member in public_members(each).values())]:
        runner.run(doctest.DocTestParser().get_doctest(item.__doc__, dict(vars(ticklife)), str(item), None, 0))
    assert runner.tries >= 23 and runner.failures == 0


def test_everything_public_is_documented():
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("python.md", "sheets.md"))
    assert sorted(name for name in vars(ticklife) if not name.startswith("_")) == ticklife.__all__
    for name in ticklife.__all__:
        item = getattr(ticklife, name)
        assert item.__doc__ and name in manual, name
    for kind in [ticklife.Universe, ticklife.Tally, ticklife.Board, ticklife.GameOfLife]:
        for name, member in public_members(kind).items():
            assert member.__doc__ and name in manual, name


def test_editors_are_given_the_docstrings_of_compiled_classes():
    stub = ast.parse(Path(ticklife.__file__).with_name("_native.pyi").read_text(encoding="utf-8"))
    classes = {node.name: node for node in stub.body if isinstance(node, ast.ClassDef)}
    for kind in [ticklife.Board, ticklife.GameOfLife]:
        node = classes[kind.__name__]
        written = {each.name: ast.get_docstring(each) for each in node.body if isinstance(each, ast.FunctionDef)}
        assert kind.__doc__.startswith(ast.get_docstring(node))
        for name, member in public_members(kind).items():
            assert written[name] == member.__doc__

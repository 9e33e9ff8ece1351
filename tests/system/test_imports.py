"""import-linter holds the floors. This forbids circles among the modules of one floor too."""

import tomllib
from graphlib import CycleError, TopologicalSorter

import grimp

from tests.support.halls import ROOT


def import_circle(*packages):
    """The modules of one circle, or none. Imports inside functions and under `TYPE_CHECKING` count."""
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=False, cache_dir=None)
    importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_modules_import_one_another_in_a_circle():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    circle = import_circle("benchmarks", *project["tool"]["importlinter"]["root_packages"])
    assert not circle, " imports ".join(circle)


def test_a_disguised_circle_is_found(tmp_path, monkeypatch):
    package = tmp_path / "circular"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "a.py").write_text("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from circular import b\n")
    (package / "b.py").write_text("def later():\n    from circular import a\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert set(import_circle("circular")) == {"circular.a", "circular.b"}

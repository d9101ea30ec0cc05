"""Each page is followed from top to bottom, as its reader would."""

import doctest
import shutil
import sys

import pytest
from docs.pages import blocks
from worlds import ROOT

from questengine.tools.scenarios.runner import run_scenario
from questengine.tools.scenarios.stage import Content

STARTER = ROOT / "questengine" / "starter"


@pytest.mark.parametrize(("page", "on_starter"), [("rules.md", False), ("scripting.md", True)])
def test_the_scenarios_pass_on_the_files_above_them(page, on_starter, world):
    if on_starter:
        shutil.copytree(STARTER, world.path, dirs_exist_ok=True)
    results = []
    for block in blocks(page):
        assert block.file, f"{page}:{block.line} names no file, so nothing runs it"
        world.write(block.file, block.text)
        if block.language == "scenario":
            results.append(run_scenario(Content(world.path), world.path / block.file))
    assert results
    assert [result.failure.explain(result.file) for result in results if not result.ok] == []


def test_the_embedding_guide_prints_what_it_shows(world, tmp_path, monkeypatch):
    world.path = shutil.copytree(STARTER, tmp_path / "my-world")
    monkeypatch.chdir(tmp_path)
    runner, names, report = doctest.DocTestRunner(verbose=False), {}, []
    try:
        for block in blocks("embedding.md"):
            if block.file:
                world.write(block.file, block.text)
                continue
            assert block.language == "pycon"
            example = doctest.DocTestParser().get_doctest(
                block.text, names, "", "embedding.md", block.line - 1
            )
            runner.run(example, out=report.append, clear_globs=False)
            names = example.globs
    finally:
        sys.modules.pop("mygame", None)
    assert runner.tries and not runner.failures, "".join(report)

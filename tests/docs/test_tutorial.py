"""The tutorial's commands print what it shows."""

import doctest
import io
import re
import shlex
from pathlib import Path

from docs.pages import blocks

from questengine.cli import main

TYPED = re.compile(r"^Player 1> (.*\n)", re.M)


def edit(file, diff):
    old, new = ("".join(re.findall(rf"^[{sign}](.*\n)", diff, re.M)) for sign in "-+")
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


def test_the_tutorial_leads_from_init_to_a_recorded_scenario(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("QUESTENGINE_WORLD", "QUESTENGINE_DB", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(command, shown):
        program, *words = shlex.split(command)
        if program == "cd":
            monkeypatch.chdir(*words)
            return
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(TYPED.findall(shown))))
        main(words)
        printed = "".join(capsys.readouterr())
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
            f"$ {command}\n{printed}\nbut the tutorial shows:\n{shown}"
        )

    for block in blocks("tutorial.md"):
        if block.language == "console":
            for exchange in re.split(r"^\$ ", block.text, flags=re.M)[1:]:
                run(*exchange.split("\n", 1))
        elif block.language == "diff":
            edit(Path(block.file), block.text)
        else:
            Path(block.file).write_text(block.text, encoding="utf-8")
    assert Path("scenarios/fisher.scenario").is_file()

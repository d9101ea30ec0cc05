"""The reference half of docs/cli.md, made from the commands: `python -m questengine.cli.manual FILE`."""

import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import typer

from questengine.cli import declare
from questengine.cli.app import build
from questengine.tools.reference import table_row

MARK: Final = "<!-- `make docs` writes the rest of this page from the commands' own help. -->\n"


def refreshed(page: str) -> str:
    return page.partition(MARK)[0] + MARK + "".join(f"{line}\n" for line in _reference())


def _reference() -> Iterator[str]:
    root = typer.main.get_command(build())
    yield from ("", "## Global options", "", *_table(root.params))
    in_order = sorted(declare.declarations, key=declare.Declaration.position)
    for panel in declare.PANELS:
        yield from ("", f"## {panel}")
        for each in in_order:
            if each.panel == panel:
                found: Any = root
                for word in each.name.split():
                    found = found.commands[word]
                yield from _section(each, found)


def _section(declaration: declare.Declaration, command: Any) -> Iterator[str]:
    parameters = [each for each in command.params if not each.hidden and each.name != "json"]
    usage = [_label(each) for each in parameters if each.param_type_name == "argument"]
    yield from ("", f"### `{' '.join([declaration.name, *usage])}`", "", inspect.cleandoc(command.help), "")
    if parameters:
        yield from (*_table(parameters), "")
    yield from (f"    questengine {example}" for example in declaration.examples)


def _table(parameters: list[Any]) -> Iterator[str]:
    yield from ("| Parameter | Meaning |", "|---|---|")
    for each in parameters:
        default = f" Default: {each.default}." if each.default else ""
        variable = f" Also set by `{each.envvar}`." if each.envvar else ""
        yield table_row(f"`{_label(each)}`", f"{each.help or ''}{default}{variable}")


def _label(parameter: Any) -> str:
    word: str = parameter.metavar or parameter.name.strip("_").upper()
    if parameter.param_type_name == "argument":
        word += "..." * (parameter.nargs < 0)
        return word if parameter.required else f"[{word}]"
    return ", ".join(parameter.opts + parameter.secondary_opts) + ("" if parameter.is_flag else f" {word}")


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")

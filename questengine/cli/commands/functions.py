"""The reference of what scripts can call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from questengine.cli.declare import WORLD, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation
from questengine.problems import did_you_mean

if TYPE_CHECKING:
    from questengine.tools.reference import Family


@command(WORLD, example="functions\nfunctions items\nfunctions GiveItem\nfunctions --stubs")
def functions(
    cli: Invocation,
    name: Annotated[str | None, typer.Argument(help="Show only this function or family, in full.")] = None,
    stubs: Annotated[
        bool, typer.Option("--stubs", help="Write the files that give an editor completion and type checks.")
    ] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown page.")] = False,
) -> None:
    """List the functions that scripts can call, the world's plugins included."""
    from questengine.tools import reference
    from questengine.tools.stubs import write_editor_files

    if stubs and (name or markdown):
        raise Stop("usage", "--stubs writes every function, so it takes neither a name nor --markdown")
    if not cli.world.is_dir():
        raise Stop("no_world", f"there is no folder {cli.world}")
    registry = reference.registry_of(cli.world)
    if stubs:
        written = write_editor_files(cli.world, registry)
        cli.show({"ok": True, "files": written}, [f"Wrote {path}" for path in written])
        return
    families = reference.families(registry)
    if name is not None:
        families = reference.select(families, name) or _unknown(name, families)
    if not markdown:
        entries = [entry for family in families for entry in family.functions]
        cli.show(entries, _lines(families, in_full=name is not None))
    elif cli.json:
        cli.out.json({"markdown": "".join(f"{line}\n" for line in reference.markdown(families))})
    else:
        cli.out.lines(reference.markdown(families))


def _unknown(name: str, families: Sequence[Family]) -> list[Family]:
    names = [entry.name for family in families for entry in family.functions]
    if "_" not in name:
        names = [full.rpartition("_")[2] for full in names] + [family.name for family in families]
    advice = did_you_mean(name, names) or "`questengine functions` lists them"
    raise Stop("unknown_function", f"there is no function or family {name}; {advice}", FAILED)


def _lines(families: Sequence[Family], in_full: bool) -> Iterator[Text]:
    for number, family in enumerate(families):
        about = family.doc.partition("\n")[0]
        yield Text.assemble("\n" * bool(number), (family.name, "bold"), about and f": {about}")
        for entry in family.functions:
            yield Text.assemble("  ", (entry.signature, "cyan"), entry.returns and f" -> {entry.returns}")
            doc = entry.doc.splitlines()
            for line in [*doc, *(f"  {each}" for each in entry.parameters)] if in_full else doc[:1]:
                yield Text(f"      {line}".rstrip())

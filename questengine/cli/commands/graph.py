"""`graph`: draw the quest map."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import typer

from questengine.cli.declare import WORLD, command
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation

MERMAID_LINKS, MERMAID_CHARACTERS = 500, 50_000  # what it draws unless it is configured otherwise


class Format(StrEnum):
    MERMAID = "mermaid"
    DOT = "dot"
    HTML = "html"


SUFFIXES: Final = {
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".dot": Format.DOT,
    ".gv": Format.DOT,
    ".mmd": Format.MERMAID,
    ".mermaid": Format.MERMAID,
}


@command(WORLD, example="graph -o map.html\ngraph -o map.html --player 1\ngraph --format dot --quest 3")
def graph(
    cli: Invocation,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write to a .html, .mmd or .dot file."),
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="By default, what the file's name says, or else mermaid.")
    ] = None,
    player: Annotated[int | None, typer.Option(metavar="ID", help="Colour this player's progress.")] = None,
    quest: Annotated[int | None, typer.Option(metavar="ID", help="Draw only this quest's chain.")] = None,
) -> None:
    """Draw the quest map, as a web page, Mermaid or DOT."""
    from questengine.tools.check import World
    from questengine.tools.graph import as_dot, as_html, as_mermaid, chart
    from questengine.tools.graph.cards import add_progress

    chosen = format or _format_of(output)
    if output is None and chosen is Format.HTML and not cli.json and cli.out.file.isatty():
        raise Stop("usage", "a web page needs a file\n  help: add --output map.html")
    cli.log.muted = True  # what scripts print as they load
    quest_map = chart(World(cli.world), quest)
    if player is not None:
        with cli.open_to_read() as engine:
            quest_map.player = add_progress(quest_map.quests, engine, player)
    if output is None and cli.json and format is None:
        cli.out.json(quest_map)
        return
    if chosen is Format.HTML:
        text = as_html(quest_map)
    else:
        text = "".join(f"{line}\n" for line in (as_dot if chosen is Format.DOT else as_mermaid)(quest_map))
    if chosen is Format.MERMAID and (len(quest_map.links) > MERMAID_LINKS or len(text) > MERMAID_CHARACTERS):
        cli.warn("this is more than Mermaid draws by default; try --output map.html, or --quest ID")
    count = len(quest_map.quests)
    if output is not None:
        output.write_text(text, encoding="utf-8", newline="\n")
        done = f"Drew {count:,} quest{'s' * (count != 1)} in {output}."
        cli.show({"file": output, "format": chosen, "quests": count}, [done])
    elif cli.json:
        cli.out.json({"format": chosen, "quests": count, "text": text})
    elif cli.out.file.isatty():
        cli.out.lines(text.splitlines())
        cli.err.lines(["For a map to browse: questengine graph --output map.html"])
    else:
        # Mermaid and Graphviz read UTF-8, whatever the system's own encoding.
        getattr(cli.out.file, "reconfigure", lambda **_: None)(encoding="utf-8")
        cli.out.file.write(text)


def _format_of(output: Path | None) -> Format:
    if output is not None and output.suffix.lower() not in SUFFIXES:
        advice = "end its name in .html, .mmd or .dot, or give --format"
        raise Stop("usage", f"the format of {output} cannot be told from its name\n  help: {advice}")
    return SUFFIXES[output.suffix.lower()] if output else Format.MERMAID

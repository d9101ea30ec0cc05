"""The map as text for Mermaid and for Graphviz."""

import re
from collections.abc import Iterator
from typing import Final

from questengine.tools.graph.cards import Card
from questengine.tools.graph.chart import QuestMap
from questengine.tools.graph.links import Link

FILLS: Final = {
    "done": "#d3f2dc",
    "ready": "#ffe9a8",
    "active": "#d5e6ff",
    "failed": "#f3d9ee",
    "available": "#ffffff",
    "locked": "#e4e6ea",
}
STROKES: Final = {"unreachable": "#cf222e", "error": "#cf222e", "warning": "#bf8700"}
CONTROLS: Final = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# All ASCII punctuation that means something to Mermaid, to Markdown or to HTML.
MERMAID_SPECIAL: Final = re.compile(r"""["#$%&*:;<>@\[\\\]_`{|}~]""")


def as_mermaid(quest_map: QuestMap) -> Iterator[str]:
    def text(*lines: str) -> str:
        escaped = (MERMAID_SPECIAL.sub(lambda found: f"#{ord(found[0])};", _one_line(line)) for line in lines)
        return f'"{"<br>".join(escaped)}"'

    yield "flowchart LR"
    for card in quest_map.quests:
        label = text(*_label(card))
        yield f"    {card.key}[[{label}]]" if card.scripted else f"    {card.key}[{label}]"
    yield from (f"    {gate.key}(({gate.needs}))" for gate in quest_map.gates)
    for number, (name, members) in enumerate(quest_map.groups.items(), 1):
        yield f"    subgraph group{number} [{text(f'only one of {name}')}]"
        yield from (f"        {member}" for member in members)
        yield "    end"
    for link in quest_map.links:
        arrow = ("-.-" if link.optional else "--") + ("x" if _forbids(link) else ">")
        yield f"    {link.source} {arrow}{f'|{text(link.label)}|' * bool(link.label)} {link.target}"
    styles = {state: f"fill:{fill},color:#1f2328" for state, fill in FILLS.items()}
    styles |= {mark: f"stroke:{stroke},stroke-width:3px" for mark, stroke in STROKES.items()}
    for name, style in styles.items():
        if keys := [card.key for card in quest_map.quests if name in (card.state, card.mark)]:
            yield f"    classDef {name} {style}"
            yield f"    class {','.join(keys)} {name}"


def as_dot(quest_map: QuestMap) -> Iterator[str]:
    def text(*lines: str) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + "\\n".join(_one_line(line).translate(escapes) for line in lines) + '"'

    yield "digraph quests {"
    yield '    graph [rankdir=LR, pack=true, fontname="Helvetica"]'
    yield '    node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica"]'
    yield '    edge [fontname="Helvetica", fontsize=10]'
    for card in quest_map.quests:
        looks = [f"label={text(*_label(card))}", *["peripheries=2"] * card.scripted]
        looks += [f'fillcolor="{FILLS[card.state]}"'] if card.state else []
        looks += [f'color="{STROKES[card.mark]}", penwidth=3'] if card.mark else []
        yield f"    {card.key} [{', '.join(looks)}]"
    for gate in quest_map.gates:
        yield f"    {gate.key} [label={gate.needs}, shape=circle, fontsize=10, margin=0]"
    for number, (name, members) in enumerate(quest_map.groups.items(), 1):
        label = text(f"only one of {name}")
        yield f"    subgraph cluster_{number} {{ label={label}; style=dashed; {'; '.join(members)} }}"
    for link in quest_map.links:
        looks = [f"label={text(link.label)}"] * bool(link.label)
        looks += ["style=dashed"] * link.optional + ["arrowhead=tee"] * _forbids(link)
        yield f"    {link.source} -> {link.target}" + f" [{', '.join(looks)}]" * bool(looks)
    yield "}"


def _label(card: Card) -> tuple[str, str]:
    notes = [str(card.id), card.repeat * (card.repeat != "once"), card.state, card.mark]
    return card.name, ", ".join(filter(None, notes))


def _forbids(link: Link) -> bool:
    return link.kind in ("not done", "not active")


def _one_line(text: str) -> str:
    return CONTROLS.sub(" ", text)

"""The map as one page that needs nothing else."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Final

import msgspec

from questengine.tools.graph.chart import QuestMap

SCRIPTS: Final = ("dagre.min.js", "data.js", "layout.js", "camera.js", "canvas.js", "panel.js", "sidebar.js")


def as_html(quest_map: QuestMap) -> str:
    """All ASCII, so that no encoding along the way can spoil it."""
    data = msgspec.to_builtins(quest_map)
    for card in data["quests"]:
        card["id"] = str(card["id"])  # JavaScript would round one above 2^53
    script, style = "\n".join(map(_asset, SCRIPTS)), _asset("map.css")
    return Template(_asset("map.html")).substitute(
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        style=style,
        # The browser runs only this script and fetches nothing, whatever a name holds.
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:",
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="ascii")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode('ascii')).digest()).decode('ascii')}'"

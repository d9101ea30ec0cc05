"""The quest map: as data, Mermaid, DOT or a web page."""

from questengine.tools.graph.chart import QuestMap, chart
from questengine.tools.graph.diagrams import as_dot, as_mermaid
from questengine.tools.graph.web import as_html

__all__ = ["QuestMap", "as_dot", "as_html", "as_mermaid", "chart"]
